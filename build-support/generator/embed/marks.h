/* Makes each execution-space mark an annotation that libclang reports. CUDA builds its marks, newer ones too, from
   `__location__`; HIP has no such macro. */
#undef __location__
#define __location__(space) __attribute__((annotate("cuda_hip_" #space)))
#undef __global__
#define __global__ __location__(global)
#undef __host__
#define __host__ __location__(host)
#undef __device__
#define __device__ __location__(device)
#undef __constant__
#define __constant__ __location__(constant)
#undef __managed__
#define __managed__ __location__(managed)
#undef __shared__
#define __shared__ __location__(shared)
#undef __launch_bounds__
#define __launch_bounds__(...)
