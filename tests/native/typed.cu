#if defined(__HIP__) || defined(__HIP_PLATFORM_AMD__) || defined(__HIP_PLATFORM_NVIDIA__)
#include <hip/hip_runtime.h>
#endif
#include "typed.h"

static __device__ void apply(float *values, Affine by, uint8_t last) {
    float scale[LANES] = {by.scale.x, by.scale.y, by.scale.z, by.scale.w};
    int i = threadIdx.x;
    values[i] = (int)by.sign * scale[i] * values[i] + __half2float(by.offset) + last;
}

extern "C" __global__ void affine(float *values, Affine by, uint8_t last) { apply(values, by, last); }

__global__ void typed::mangled_affine(float *values, Affine by, uint8_t last) { apply(values, by, last); }
