#include "reduce.cuh"

template <class T> static __device__ void softmax(T *x, int n) {
    x += size_t(blockIdx.x) * n;
    float most = -INFINITY, sum = 0;
    for (int i = threadIdx.x; i < n; i += blockDim.x) most = fmaxf(most, x[i]);
    most = block_max(most);
    for (int i = threadIdx.x; i < n; i += blockDim.x) sum += expf(float(x[i]) - most);
    sum = block_sum(sum);
    for (int i = threadIdx.x; i < n; i += blockDim.x) x[i] = T(expf(float(x[i]) - most) / sum);
}

#define KERNELS(T, name) \
    extern "C" __global__ void softmax_##name(T *x, int n) { softmax(x, n); }
FOR_EACH_TYPE(KERNELS)
