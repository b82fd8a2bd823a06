#include "reduce.cuh"

template <class T> static __device__ void quantise(int8_t *to, float *scales, const T *from, int n) {
    size_t start = size_t(blockIdx.x) * n;
    float most = 0;
    for (int i = threadIdx.x; i < n; i += blockDim.x) most = fmaxf(most, fabsf(from[start + i]));
    float scale = scales[blockIdx.x] = block_max(most) / 127;
    for (int i = threadIdx.x; i < n; i += blockDim.x) to[start + i] = rintf(float(from[start + i]) / scale);
}

#define KERNELS(T, name) \
    extern "C" __global__ void quantise_##name(int8_t *to, float *scales, const T *from, int n) { quantise(to, scales, from, n); }
FOR_EACH_TYPE(KERNELS)
