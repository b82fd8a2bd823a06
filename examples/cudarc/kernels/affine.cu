#include <cuda_bf16.h>
#include <cuda_fp16.h>

#define AFFINE(NAME, T)                                                                      \
    extern "C" __global__ void NAME(size_t len, const T *input, T *output, T mul, T add) {   \
        size_t i = size_t(blockIdx.x) * blockDim.x + threadIdx.x;                            \
        if (i < len) output[i] = float(input[i]) * float(mul) + float(add);                  \
    }

AFFINE(affine_f32, float)
AFFINE(affine_f16, __half)
AFFINE(affine_bf16, __nv_bfloat16)
