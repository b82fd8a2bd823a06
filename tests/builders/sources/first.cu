#include "common.cuh"

#define BLOCK 128
constexpr float EPSILON = 0.5f;
enum { TILE = 16 };
#ifndef REPEATS
#define REPEATS int
#endif
struct Options { REPEATS repeats; };

/// One weight for each lane.
__constant__ float weights[4];
__device__ unsigned counter;
static __device__ Shape last_shape;
namespace tuning { __device__ double gain = 1.5; }

#define SCALE(TYPE, NAME) \
    extern "C" __global__ void __launch_bounds__(BLOCK) NAME(TYPE *__restrict__ values, const TYPE by) { \
        _Pragma("unroll") for (int i = 0; i < 2; i++) values[LANE + i] = by; \
    }
SCALE(float, scale_f32)
SCALE(__half, scale_f16)
SCALE(uint8_t, scale_u8)

// Moves a shape forward.
namespace fwd {
/// One step forward.
__global__ void step(Shape shape, Options options) {
    last_shape = shape;
    counter += options.repeats + last_shape.rows * weights[LANE] * tuning::gain;
}
}

static __global__ void clear(int *values) { values[0] = 0; }
namespace { __global__ void hidden(bool on, __half2 pair, int *out) { *out = on; } }

__global__ void pick(float *values) { values[0] = twice(1); }
__global__ void pick(int *values, int count) { values[0] = count; }

// Named as one of the C library's functions, and as a struct.
__global__ void sqrt(View<float> view) { view[0] = 1; }
struct blend { float share; };
__global__ void blend(struct blend by, float *out) { *out = by.share; }

namespace ops {
template <class T, int N> __global__ void sum(View<const T> in, T *out) { *out = in[N]; }
template <class T> __global__ void unnamed(T *out) { *out = 1; }
}

#if !defined(__CUDA_ARCH__) || __CUDA_ARCH__ >= 900
extern "C" __global__ void newer(float *out) { *out = 9; }
#endif

extern "C" __global__ void nothing() {}

extern "C" void launch_first(const Shape *shape, int *values, stream_t stream) {
    clear<<<1, 1, 0, stream>>>(values);
    hidden<<<1, 1, 0, stream>>>(true, __half2(), values);
    ops::unnamed<<<1, 1, 0, stream>>>(values);
}
