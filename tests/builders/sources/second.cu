#include "common.cuh"

// These mean something else in the first source.
#define BLOCK 256
struct Options { float damping; };
static __global__ void clear(int *values) { values[0] = -1; }

namespace bwd {
__global__ void step(Shape shape, Options options, float *out) { *out = shape.rows * options.damping; }
}

extern "C" int launch_second(int *values) {
    clear<<<1, 1>>>(values);
    return BLOCK;
}
