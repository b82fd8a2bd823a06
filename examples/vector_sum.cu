#include "sum.cuh"

extern "C" cudaError_t launch_sum(float *total, const float *addend, int count, cudaStream_t stream) {
    sum<<<(count + 255) / 256, 256, 0, stream>>>(total, addend, count);
    return cudaGetLastError();
}
