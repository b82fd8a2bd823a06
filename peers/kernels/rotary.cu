#include "common.cuh"

template <class T> static __device__ void rotary(T *x, int width, size_t pairs) {
    FOR_EACH_INDEX(i, pairs) {
        float angle = float(i / width) * powf(10000, -float(i % width) / width), a = x[2 * i], b = x[2 * i + 1];
        x[2 * i] = T(a * cosf(angle) - b * sinf(angle));
        x[2 * i + 1] = T(a * sinf(angle) + b * cosf(angle));
    }
}

#define KERNELS(T, name) \
    extern "C" __global__ void rotary_##name(T *x, int width, size_t pairs) { rotary(x, width, pairs); }
FOR_EACH_TYPE(KERNELS)
