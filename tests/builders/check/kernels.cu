// A user's kernels, for ffi.rs to declare rightly and wrongly.
#ifdef __HIPCC__
#include <hip/hip_runtime.h>
#else
#include <cuda_fp16.h>
#endif
#include <cstdint>

#define BLOCK 256
constexpr float EPSILON = 1e-3f;
static const double LIMIT = 2.5;
enum class Mode : uint8_t { Fast, Exact = 7 };
enum Rounding { ROUND_UP, ROUND_DOWN };

template <class T, int N> struct Array { T values[N]; };
typedef Array<float, 3> Triple;
struct Params { int count; float4 scale; };
struct Loose { float3 position; unsigned type; const char *name; Triple triple; };
struct Tail { double wide; int count; int forgotten; };
struct Built { double wide; int count; Built() : wide(0), count(0) {} };
struct Owning { int *data; Owning(const Owning &); };
struct Context;
union Either { int whole; float real; };

template <class T> __global__ void scale(T *values, T factor) { values[threadIdx.x] *= factor; }

extern "C" int launch_scale(float *values, float factor, int count) {
    scale<<<1, count>>>(values, factor);
    return 0;
}
void launch_scale(double *, double) {}

extern "C" {
int level;
void loose(const float *values, Context *context, unsigned count, Rounding rounding, Loose *all) {}
void by_pointer(float *values, float4 *vectors) {}
void with_callback(void (*callback)(int, float)) {}
void takes_owning(Owning) {}
void too_few(int, int) {}
static void hidden() {}
void not_in_rust() {}
}
void mangled() {}

namespace inner {
extern "C" void in_namespace(Mode) {}
}
