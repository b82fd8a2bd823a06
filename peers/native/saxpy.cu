// A memory-bound kernel, compiled once by nvcc -O3 and once by Kernels, under the name NAME.
#include "fixture.h"

static __global__ void saxpy(float4 *y, const float4 *x) {
    size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    float4 a = x[i], b = y[i];
    y[i] = make_float4(2 * a.x + b.x, 2 * a.y + b.y, 2 * a.z + b.z, 2 * a.w + b.w);
}

static cudaError_t launch(const Fixture &it) {
    saxpy<<<it.bytes / sizeof(float4) / 256, 256, 0, it.stream>>>((float4 *)it.destination, (float4 *)it.source);
    return cudaGetLastError();
}

WORK(NAME, launch(it))
