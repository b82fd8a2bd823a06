/* The least that a user's header needs of a toolkit. */
#include <cuda.h>
#define __global__
#define __device__
#define __host__
