// The kernels of the cases that every API runs. It is valid CUDA and valid HIP.
#ifdef __HIP__
#include <hip/hip_runtime.h>
#include <hip/hip_cooperative_groups.h>
#else
#include <cooperative_groups.h>
#endif

namespace API {

__device__ inline size_t index() { return size_t(blockIdx.x) * blockDim.x + threadIdx.x; }

__global__ void add(int *values, size_t len, char amount) {
    if (index() < len) values[index()] += amount;
}

__global__ void nothing() {}

__global__ void report_sizes(unsigned *sizes) {
    sizes[0] = gridDim.x, sizes[1] = gridDim.y, sizes[2] = gridDim.z;
    sizes[3] = blockDim.x, sizes[4] = blockDim.y, sizes[5] = blockDim.z;
}

__global__ void report_last(size_t *last, size_t len) {
    if (index() == len - 1) *last = index();
}

constexpr int STATIC_INTS = 4096;

// Reverses the values through dynamic shared memory, and keeps the first of them in static shared memory on the way.
__global__ void reverse(int *values, int len) {
    extern __shared__ int rest[];
    __shared__ int first[STATIC_INTS];
    for (int i = threadIdx.x; i < len; i += blockDim.x) (i < STATIC_INTS ? first[i] : rest[i - STATIC_INTS]) = values[i];
    __syncthreads();
    for (int i = threadIdx.x; i < len; i += blockDim.x) values[len - 1 - i] = i < STATIC_INTS ? first[i] : rest[i - STATIC_INTS];
}

// Each block takes the next one's value, which is right only if the whole grid waits in between.
__global__ void rotate(int *values) {
    auto grid = cooperative_groups::this_grid();
    if (!grid.is_valid()) return;
    int next = values[(blockIdx.x + 1) % gridDim.x];
    grid.sync();
    values[blockIdx.x] = next;
}

__global__ void __launch_bounds__(128) bounded() {}

struct Affine {
    short scale;
    double offset;
};
__constant__ Affine affine;
__device__ double results[3];

__global__ void apply() { results[threadIdx.x] = affine.scale * double(threadIdx.x) + affine.offset; }

#ifndef __HIP__
__global__ void report_cluster(unsigned *sizes) {
#if __CUDA_ARCH__ >= 900
    sizes[0] = __clusterDim().x, sizes[1] = __clusterDim().y, sizes[2] = __clusterDim().z;
#endif
}

#if __CUDA_ARCH__ >= 900
#define IN_PAIRS __cluster_dims__(2, 1, 1)
#else
#define IN_PAIRS
#endif
__global__ void IN_PAIRS in_pairs() {}

__global__ void double_afterwards(int *values) {
#if __CUDA_ARCH__ >= 900
    cudaGridDependencySynchronize();
#endif
    values[index()] *= 2;
}

// All its values are live at the barrier, so each thread needs more than 64 registers.
__global__ void greedy(volatile float *values) {
    float kept[96];
#pragma unroll
    for (int i = 0; i < 96; i++) kept[i] = values[i];
    __syncthreads();
#pragma unroll
    for (int i = 0; i < 96; i++) values[95 - i] = kept[i];
}
#endif

}
