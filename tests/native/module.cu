// Kernels that the driver API loads as a module.
#include <cuda.h>

extern "C" __global__ void add(int *values, int count, int amount) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < count) values[i] += amount;
}

// The small members put padding before each vector, so a wrong alignment moves it.
struct Mixed {
    char tag;
    float4 floats;
    short count;
    double2 doubles;
};

extern "C" __global__ void unpack(char before, Mixed mixed, double *out) {
    double members[] = {(double)before, (double)mixed.tag, mixed.floats.x, mixed.floats.y, mixed.floats.z,
                        mixed.floats.w, (double)mixed.count, mixed.doubles.x, mixed.doubles.y};
    for (double member : members) *out++ = member;
}

extern "C" __global__ void sample(cudaTextureObject_t texture, float *out) {
    out[threadIdx.y * blockDim.x + threadIdx.x] = tex2D<float>(texture, threadIdx.x + 1.0f, threadIdx.y + 0.5f);
}

extern "C" __global__ void cluster_rank(int *out) {
#if __CUDA_ARCH__ >= 900
    asm("mov.u32 %0, %%cluster_ctarank;" : "=r"(out[blockIdx.x]));
#endif
}

#if CUDA_VERSION >= 12000
// One thread copies the 8 x 8 tile at (x, y) with the tensor memory accelerator.
extern "C" __global__ void load_tile(int x, const __grid_constant__ CUtensorMap map, int y, int *out) {
#if __CUDA_ARCH__ >= 900
    __shared__ alignas(128) int tile[64];
    __shared__ unsigned long long barrier;
    unsigned tile_at = __cvta_generic_to_shared(tile), barrier_at = __cvta_generic_to_shared(&barrier), done = 0;
    asm volatile("mbarrier.init.shared::cta.b64 [%0], 1;" ::"r"(barrier_at) : "memory");
    asm volatile("fence.proxy.async.shared::cta;" ::: "memory");
    asm volatile("mbarrier.arrive.expect_tx.shared::cta.b64 _, [%0], %1;" ::"r"(barrier_at), "n"(sizeof tile) : "memory");
    asm volatile("cp.async.bulk.tensor.2d.shared::cluster.global.mbarrier::complete_tx::bytes [%0], [%1, {%2, %3}], [%4];"
                 ::"r"(tile_at), "l"(&map), "r"(x), "r"(y), "r"(barrier_at) : "memory");
    while (!done) {
        asm volatile("{ .reg .pred p; mbarrier.try_wait.parity.shared::cta.b64 p, [%1], 0; selp.u32 %0, 1, 0, p; }"
                     : "=r"(done) : "r"(barrier_at) : "memory");
    }
    for (int i = 0; i < 64; i++) out[i] = tile[i];
#endif
}
#endif
