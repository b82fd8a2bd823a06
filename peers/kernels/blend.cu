#include "common.cuh"

template <class T> static __device__ void blend(T *x, const T *y, float weight, size_t n) {
    FOR_EACH_INDEX(i, n) x[i] = T(powf(float(x[i]), 1 - weight) * powf(float(y[i]), weight));
}

#define KERNELS(T, name) \
    extern "C" __global__ void blend_##name(T *x, const T *y, float weight, size_t n) { blend(x, y, weight, n); }
FOR_EACH_TYPE(KERNELS)
