// The kernels whose launches are timed. They do nothing, so only the launch counts.
#pragma once
#include <cstddef>

extern "C" __global__ void empty();
extern "C" __global__ void eight(float *out, const float *in, size_t len, int rows, int columns, float scale, double bias, char mode);
