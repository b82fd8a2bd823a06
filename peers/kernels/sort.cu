#include "common.cuh"

template <class T> static __device__ void sort(T *x, int n) {
    for (int run = 2; run <= n; run *= 2)
        for (int gap = run / 2; gap; gap /= 2) {
            int i = threadIdx.x, j = i ^ gap;
            T a = x[i], b = x[j];
            __syncthreads();
            if (j > i && (float(a) > float(b)) == !(i & run)) x[i] = b, x[j] = a;
            __syncthreads();
        }
}

#define KERNELS(T, name) \
    extern "C" __global__ void sort_##name(T *x, int n) { sort(x, n); }
FOR_EACH_TYPE(KERNELS)
