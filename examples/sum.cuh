// The kernel of every vector sum. It is valid CUDA and valid HIP.
extern "C" __global__ void sum(float *total, const float *addend, size_t count) {
    size_t i = size_t(blockIdx.x) * blockDim.x + threadIdx.x;
    if (i < count) total[i] += addend[i];
}
