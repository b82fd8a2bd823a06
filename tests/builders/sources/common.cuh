// Both sources include it. It is valid CUDA and valid HIP.
#pragma once
#if defined(__HIP__) || defined(__HIP_PLATFORM_NVIDIA__)
#include <hip/hip_runtime.h>
#include <hip/hip_fp16.h>
typedef hipStream_t stream_t;
#else
#include <cuda_fp16.h>
typedef cudaStream_t stream_t;
#endif
#include <cstdint>

#define WARP 32
#define LANE (threadIdx.x % WARP)
#define SQUARE(x) ((x) * (x))

enum class Mode : uint8_t { Add, Multiply };

template <class T> struct View {
    T *data;
    size_t count;
    __device__ T &operator[](size_t index) const { return data[index]; }
};

struct Shape {
    int rows, columns;
    Mode mode;
    float4 bias;
};

__device__ inline float twice(float value) { return 2 * value; }

template <class T> __global__ void fill(View<T> view, T value) { view[threadIdx.x] = value; }
