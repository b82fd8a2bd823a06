#include "common.cuh"

template <class T> static __device__ void gather(T *to, const T *from, const uint32_t *rows, size_t width, size_t n) {
    FOR_EACH_INDEX(i, n) to[i] = from[rows[i / width] * width + i % width];
}

#define KERNELS(T, name) \
    extern "C" __global__ void gather_##name(T *to, const T *from, const uint32_t *rows, size_t width, size_t n) { gather(to, from, rows, width, n); }
FOR_EACH_TYPE(KERNELS)
