/* What the invented headers use of a toolkit, so that they parse for any target. */
#pragma once
#define __global__
#define __device__
#define __host__
typedef __SIZE_TYPE__ size_t;
struct __attribute__((aligned(16))) float4 { float x, y, z, w; };
