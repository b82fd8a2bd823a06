// The scenarios' kernel, with one entry for each way of launching it.

__global__ void add_one(int *values, int count) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < count) values[i] += 1;
}

extern "C" void launch_add_one(int *values, int count, unsigned blocks, unsigned threads) {
    add_one<<<blocks, threads>>>(values, count);
}

// What cudaLaunchKernel knows the kernel by.
extern "C" const void *add_one_address() { return reinterpret_cast<const void *>(add_one); }
