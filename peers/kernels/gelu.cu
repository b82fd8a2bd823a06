#include "common.cuh"

template <class T> static __device__ void gelu(T *x, size_t n) {
    FOR_EACH_INDEX(i, n) {
        float v = x[i];
        x[i] = T(0.5f * v * (1 + tanhf(0.79788456f * (v + 0.044715f * v * v * v))));
    }
}

#define KERNELS(T, name) \
    extern "C" __global__ void gelu_##name(T *x, size_t n) { gelu(x, n); }
FOR_EACH_TYPE(KERNELS)
