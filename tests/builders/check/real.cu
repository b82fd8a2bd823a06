// C++ for `real/`, which declares it in the ways that published crates do.
#ifdef __HIPCC__
#include <hip/hip_runtime.h>
#endif
#include <atomic>
#include <cstdint>

#define NOTHING nullptr
typedef unsigned long long device_ptr_t;
typedef size_t index_t;
typedef int(query)(int);
struct Ctx;
struct Session;

struct Shared { union { int fd; struct { void *p; } win; } handle; };
struct After { int first; float second; };
enum Mode { Fast, Exact };
enum class Side { Left, Right };
struct Outer { struct Inner { short x; } inner; enum Kind { Plain = 3 } kind; };
namespace geo { struct Point { float x, y; }; }
struct Buffer { device_ptr_t start; size_t length; };
struct Span { size_t start; };
struct Bits { int dx : 4; unsigned dy : 4; };
struct Tag {};
struct Gap { float a; alignas(8) float b; };
struct Holder { Tag tag; float x; };
struct Mixed { char c; int n; };
struct Local { int n; };

#if __CUDA_ARCH__ >= 900 || defined __gfx90a__
typedef int scalar;
#else
typedef float scalar;
#endif
struct Varying { scalar value; };
struct Steady {
    int n;
#if defined __CUDA_ARCH__ || defined __HIP_DEVICE_COMPILE__
    __device__ int get() { return n; }
#endif
};
#if defined __CUDA_ARCH__ || defined __HIP_DEVICE_COMPILE__
#define ON_DEVICE(...) __VA_ARGS__
#else
#define ON_DEVICE(...)
#endif
struct Aligned { char c; ON_DEVICE(alignas(8)) int n; };
struct ON_DEVICE(__align__(16)) Whole { int n[4]; };
ON_DEVICE(_Pragma("pack(1)"))
struct Tight { char c; int n; };
#pragma pack()
struct Matrix { float m[3][2]; };
struct Rows { float m[3][2], cube[2][2][3]; };
struct Points { float3 each[4]; };
struct Flags { unsigned char on; };
struct Size { int width, height; };
struct Shape { int height, width; };
struct Extent { int width, height; };
template <class T> struct Area { T width, height; };
enum Level : int { Low, High };

extern "C" {
void set_flag(unsigned char on, const unsigned char *others, int level);
void get_flag(unsigned char *on);
unsigned char flag();
void told_flag(unsigned char on);
int get_level();
void resize(Size size);
void reshape(Area<int> area);
void extend(Size size, Area<int> area);
void copy(size_t count, float *values);
void copy_to(device_ptr_t to, device_ptr_t *next, float *from, uintptr_t tag);
void gather(index_t at);
void tile(int rows, int cols);
void fill(int rows, int cols);
void open_all(Ctx *context, Session *session);
__int128 wide(unsigned __int128);
void count_up(unsigned *plain, std::atomic<unsigned> *atomic);
void ask(query *question);
int defined_later(int);
inline int defined_later(int n) { return n; }
inline int only_inline(int n) { return n; }
__device__ int on_device(int n) { return n; }
__host__ __device__ int on_both(int n) { return n; }
auto trailing(int n) -> float;
extern __constant__ float weights[4];
void take_tag(Tag, int n);
void take_gap(Gap gap);
void take_holder(Holder holder);
void take_mixed(Mixed mixed);
void take_point(geo::Point point);
void take_local(Local *local);
void take_steady(Steady *steady);
void real_name(int n);
void exported(int n);
void method(After *self, float x);
void released(int n);
void nested(int n);
}
