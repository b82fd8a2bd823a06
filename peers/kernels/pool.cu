#include "common.cuh"

template <class T> static __device__ void pool(T *to, const T *from, int width, size_t n) {
    FOR_EACH_INDEX(i, n) {
        float most = -INFINITY;
        for (int at = 0; at < 9; at++) most = fmaxf(most, from[(i / width * 3 + at / 3) * width * 3 + i % width * 3 + at % 3]);
        to[i] = T(most);
    }
}

#define KERNELS(T, name) \
    extern "C" __global__ void pool_##name(T *to, const T *from, int width, size_t n) { pool(to, from, width, n); }
FOR_EACH_TYPE(KERNELS)
