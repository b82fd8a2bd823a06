#include "common.cuh"

template <class T> static __device__ void transpose(T *to, const T *from, int rows, int columns) {
    __shared__ float tile[32][33];
    int x = blockIdx.x * 32, y = blockIdx.y * 32;
    for (int r = threadIdx.y; r < 32; r += 8) tile[r][threadIdx.x] = from[(y + r) * columns + x + threadIdx.x];
    __syncthreads();
    for (int r = threadIdx.y; r < 32; r += 8) to[(x + r) * rows + y + threadIdx.x] = T(tile[threadIdx.x][r]);
}

#define KERNELS(T, name) \
    extern "C" __global__ void transpose_##name(T *to, const T *from, int rows, int columns) { transpose(to, from, rows, columns); }
FOR_EACH_TYPE(KERNELS)
