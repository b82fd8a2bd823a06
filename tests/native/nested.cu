// A kernel that launches a kernel, which works only once its module is linked with the device runtime.
__global__ void child(int *values) { values[threadIdx.x] += 1; }

extern "C" __global__ void parent(int *values, int count) { child<<<1, count>>>(values); }
