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

struct Shared {
    size_t fixed, per_thread;
    __host__ __device__ size_t operator()(int block) const { return fixed + per_thread * block; }
};

// What C++'s own search for a block size finds.
extern "C" cudaError_t add_one_occupancy(int *sizes, size_t fixed, size_t per_thread, int limit, unsigned flags) {
    Shared shared = {fixed, per_thread};
    return cudaOccupancyMaxPotentialBlockSizeVariableSMemWithFlags(sizes, sizes + 1, add_one, shared, limit, flags);
}
