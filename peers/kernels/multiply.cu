#include "common.cuh"

template <class T> static __device__ void multiply(T *c, const T *a, const T *b, int n) {
    float sums[8][8] = {};
    int row = (blockIdx.y * blockDim.y + threadIdx.y) * 8, column = (blockIdx.x * blockDim.x + threadIdx.x) * 8;
    for (int k = 0; k < n; k++)
#pragma unroll
        for (int at = 0; at < 64; at++) sums[at / 8][at % 8] += float(a[(row + at / 8) * n + k]) * float(b[k * n + column + at % 8]);
#pragma unroll
    for (int at = 0; at < 64; at++) c[(row + at / 8) * n + column + at % 8] = T(sums[at / 8][at % 8]);
}

#define KERNELS(T, name) \
    extern "C" __global__ void multiply_##name(T *c, const T *a, const T *b, int n) { multiply(c, a, b, n); }
FOR_EACH_TYPE(KERNELS)
