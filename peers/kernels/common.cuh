// What every source of the build benchmark includes.
#pragma once
#include <cstdint>
#include <cuda_bf16.h>
#include <cuda_fp16.h>

#define FOR_EACH_TYPE(KERNELS) KERNELS(float, f32) KERNELS(__half, f16) KERNELS(__nv_bfloat16, bf16)
#define FOR_EACH_INDEX(i, count) \
    for (size_t i = blockIdx.x * size_t(blockDim.x) + threadIdx.x; i < (count); i += size_t(gridDim.x) * blockDim.x)
