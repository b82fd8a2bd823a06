// What build.rs compiles and links. The other examples compile the same kernel at run time.
#include "sum.cuh"
