#include "common.cuh"

template <class T> static __device__ void convolve(T *to, const T *from, const T *taps, int width, size_t n) {
    FOR_EACH_INDEX(i, n) {
        float sum = 0;
#pragma unroll
        for (int tap = 0; tap < 49; tap++) sum += float(taps[tap]) * float(from[i + tap / 7 * width + tap % 7]);
        to[i] = T(sum);
    }
}

#define KERNELS(T, name) \
    extern "C" __global__ void convolve_##name(T *to, const T *from, const T *taps, int width, size_t n) { convolve(to, from, taps, width, n); }
FOR_EACH_TYPE(KERNELS)
