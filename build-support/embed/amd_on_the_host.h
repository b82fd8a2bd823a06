/* For a compiler other than hipcc, AMD's hip_fp16.h has a `__half2` that lacks the alignment which kernels give it. */
#ifdef __cplusplus
struct __attribute__((aligned(4))) __half2;
#endif
