/* In C, the headers expect these of their user. */
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#include <hip/hip_runtime_api.h>
#include <hip/hip_vector_types.h>

#ifdef __HIP_PLATFORM_NVIDIA__
/* The CUDA types and constructors that HIP's aliases name. */
#include <cuda_runtime.h>
#endif
#include <hip/library_types.h>
