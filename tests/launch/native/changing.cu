// A source whose module may be compiled otherwise than its Rust was generated.

#if defined(__CUDACC_RTC__) || defined(CHANGED)
typedef long long Index;
struct Pair { long long both; };
#define MORE , int
#define FEWER
#else
typedef int Index;
struct Pair { int first, second; };
#define MORE
#define FEWER , int
#endif

struct Range { Index start, end; };

extern "C" {
__device__ Range range;
__global__ void wider(int *, Range) {}
__global__ void moved(int, Pair) {}
__global__ void more(int * MORE) {}
__global__ void fewer(int * FEWER) {}
__global__ void same(int *, int) {}
#ifndef CHANGED
__global__ void gone() {}
#endif
}
