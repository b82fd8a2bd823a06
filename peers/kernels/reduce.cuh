// What only the sources that reduce over a row include.
#pragma once
#include "common.cuh"

template <class Combine> __device__ float over_block(float value, Combine combine) {
    __shared__ float warps[32];
    for (int lanes = 16; lanes; lanes /= 2) value = combine(value, __shfl_xor_sync(~0u, value, lanes));
    __syncthreads();
    if (threadIdx.x % 32 == 0) warps[threadIdx.x / 32] = value;
    __syncthreads();
    value = warps[0];
    for (int warp = 1; warp < blockDim.x / 32; warp++) value = combine(value, warps[warp]);
    return value;
}

static __device__ float block_sum(float value) { return over_block(value, [](float a, float b) { return a + b; }); }
static __device__ float block_max(float value) { return over_block(value, [](float a, float b) { return fmaxf(a, b); }); }
