/* What real headers have and a simple translation gets wrong. uses.rs holds the Rust that must work with it. */
#pragma once
#include <stdint.h>
#include <sys/socket.h>
#include <time.h>
#ifdef __HIP_PLATFORM_AMD__
#include <hip/hip_fp16.h>
/* GCC cannot read these two, and the test's library is compiled with it. */
#if HIP_VERSION_MAJOR >= 7 && defined(__clang__)
#include <hip/hip_bf16.h>
#include <hip/hip_fp8.h>
__global__ void narrow(__hip_bfloat16 one, __hip_bfloat162 two, __hip_fp8_e4m3 eight);
#endif
#else
#include <cuda_fp16.h>
#endif
#if !defined(__CUDACC__) && !defined(__HIPCC__)
#undef __global__
#define __global__
#endif

extern "C" int version();
#define VERSION version()
#define SAME_VERSION (version)
#define LATIN "caf\xe9"
#define WITH_ZERO "a\0b"
static const char *const POINTS_TO_ZERO = "a\0b";
static const char ESCAPED[] = "tab\t\xe9\"";
enum Wide : __int128 { WIDE = (__int128)1 << 100 };

enum Flags : unsigned { LOW = 1, HIGH = 0x80000000 };
enum Inferred { INFERRED = 0x80000000 };
enum class Signed { One = 1 };

struct Params { float scale = 1.0f; int window = -1; const char *name = "p"; unsigned bits : 3; Signed sign = Signed::One; };
struct Launch { dim3 grid; Params params[2]; };
struct Constructed { int count; constexpr Constructed() : count(7) {} };
struct Running { int count; Running() : count(version()) {} };
struct Demanding { int count; Demanding(int); };
struct Referring { int &count; };
struct Fixed { const int count; };

struct Bits { int dx : 4; unsigned type : 3; int set_dx : 2; };
union Overlaid { int low : 4; char byte; };
struct Tag {};
struct alignas(16) AlignedTag {};
struct Gap { float a; alignas(8) float b; };
struct Keywords { int match, match_; };
struct Timed { wchar_t *name; timespec when; long double *precise; };
typedef struct sockaddr address_t;
struct __attribute__((packed, aligned(4))) PackedAligned { char tag; int value; };
#pragma pack(push, 1)
struct PackedVector { char tag; float4 vector; __int128 wide; union { int whole; float real; }; };
struct PackedHalves { char tag; __half one; __half2 two; };
#pragma pack(pop)
struct Nested { enum Sign { Minus = -1 }; enum { LENGTH = 3 }; struct Inner { int value; }; };
constexpr Nested::Sign MINUS = Nested::Minus;
struct Pointers : Tag { float *values; unsigned char flags : 3; };
struct Forward : Pointers { char order; float scale; };
template <class T> struct View { T *data; int length; };

namespace geo {
enum Side { Left, Right };
struct float3 { double x; };
struct cuComplex { char only; };
int step(int);
}
namespace text {
enum Align { Right, Left };
int step(int);
}

/** A mark that turns text around: ‮. */
struct scale { float by; };
__global__ void scale(struct scale factor, View<float4> view, __half2 pair);

extern "C" {
__global__ void unnamed(int, int arg1, int None);
__global__ void forward(Forward params);
int after(Tag, int n);
float gap(Gap);
int dx(Bits);
long seconds(const Timed *, const address_t *);
int match(int, int arg1);
int match_();
int größe(int Ok, int Ok_);
}
