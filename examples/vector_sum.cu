// What build.rs compiles. Two of the examples compile the same kernel at run time instead.
#ifdef __HIP__
#include <hip/hip_runtime.h>
#endif
#include "sum.cuh"
