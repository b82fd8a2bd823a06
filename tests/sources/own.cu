// Kernels and variables that no header declares.
#include <cuda.h>

template <class T> struct View {
    T *data;
    int stride;
    __device__ T &operator[](int index) const { return data[index * stride]; }
};

namespace ops {
template <class T, int N> __global__ void sum(char skew, View<const T> in, T *out) {
    T total = skew;
#pragma unroll
    for (int i = 0; i < N; i++) total += in[i];
    *out = total;
}
}

// `shift` follows the padding at the end of `Buffer`, and `last` lies in that of `Shifted`.
struct Buffer { int *out; char count; };
struct Shifted : Buffer { short shift; };
struct Ramp : Shifted { char last; int step; };
__global__ void fill_ramp(char first, Ramp ramp) {
    for (int i = 0; i < ramp.count; i++) ramp.out[i] = first + ramp.shift + i * ramp.step;
    ramp.out[ramp.count] = ramp.last;
}

__constant__ float weights[4];
static __device__ int calls;
// A library never frees such a variable, which compute-sanitizer reports as a leak, so only a module has one.
#ifdef __CUDACC_RDC__
__managed__ int answer;
#endif

static __global__ void weigh(float *values) {
    values[threadIdx.x] *= weights[threadIdx.x];
    atomicAdd(&calls, 1);
#ifdef __CUDACC_RDC__
    answer = 42;
#endif
}

// Its map lies at another offset for each architecture.
extern "C" __global__ void load_tile(int row, const __grid_constant__ CUtensorMap map, int *out) {
#if __CUDA_ARCH__ >= 900
    __shared__ alignas(128) int tile[4];
    __shared__ alignas(8) unsigned long long barrier;
    unsigned at = __cvta_generic_to_shared(&barrier), to = __cvta_generic_to_shared(tile);
    asm volatile("mbarrier.init.shared::cta.b64 [%0], 1; fence.proxy.async;" ::"r"(at) : "memory");
    asm volatile("mbarrier.arrive.expect_tx.shared::cta.b64 _, [%0], 16;" ::"r"(at) : "memory");
    asm volatile("cp.async.bulk.tensor.2d.shared::cluster.global.mbarrier::complete_tx::bytes [%0], [%1, {%2, %3}], [%4];"
                 ::"r"(to), "l"(&map), "r"(0), "r"(row), "r"(at) : "memory");
    asm volatile("{ .reg .pred p; wait: mbarrier.try_wait.parity.shared::cta.b64 p, [%0], 0; @!p bra wait; }"
                 ::"r"(at) : "memory");
    for (int i = 0; i < 4; i++) out[i] = tile[i];
#endif
}

extern "C" cudaError_t launch_weigh(float *values) {
    weigh<<<1, 4>>>(values);
    return cudaGetLastError();
}
