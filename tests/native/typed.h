// A user's own header, from which build.rs generates the Rust. It is valid CUDA and valid HIP.
#pragma once
#include <cstdint>
#if defined(__HIP__) || defined(__HIP_PLATFORM_AMD__) || defined(__HIP_PLATFORM_NVIDIA__)
#include <hip/hip_fp16.h>
#else
#include <cuda_fp16.h>
#endif

enum class Sign : int8_t { Minus = -1, Plus = 1 };

// The small members put padding before the vector and after the last, so any wrong layout moves a value.
struct Affine {
    Sign sign;
    float4 scale;
    __half offset;
};

constexpr int LANES = 4;

// values[i] = sign * scale[i] * values[i] + offset + last
extern "C" __global__ void affine(float *values, Affine by, uint8_t last);

namespace typed {
__global__ void mangled_affine(float *values, Affine by, uint8_t last);
}
