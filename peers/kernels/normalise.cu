#include "reduce.cuh"

template <class T> static __device__ void normalise(T *x, const T *gain, int n) {
    x += size_t(blockIdx.x) * n;
    float squares = 0;
    for (int i = threadIdx.x; i < n; i += blockDim.x) squares += float(x[i]) * float(x[i]);
    float scale = rsqrtf(block_sum(squares) / n + 1e-6f);
    for (int i = threadIdx.x; i < n; i += blockDim.x) x[i] = T(float(x[i]) * scale * float(gain[i]));
}

#define KERNELS(T, name) \
    extern "C" __global__ void normalise_##name(T *x, const T *gain, int n) { normalise(x, gain, n); }
FOR_EACH_TYPE(KERNELS)
