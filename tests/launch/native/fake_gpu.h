// What a test and the fake driver tell each other. A pointer to a `Fake` serves as the module and as its function.
#pragma once
#include <cuda.h>

struct Fake {
    // The kernel.
    const char *name;
    size_t parameters, offsets[4], sizes[4];
    int threads, registers, static_shared_memory, allowed_shared_memory, required_cluster;
    // What a launch returns.
    CUresult status;
    // The launches so far, and the last of them.
    int launches;
    CUlaunchConfig last;
    CUlaunchAttribute attributes[12];
    int second_argument;
};

extern "C" __global__ void sample(float *values, int count);
