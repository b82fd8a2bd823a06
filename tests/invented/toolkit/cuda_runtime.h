/* Vectors and halves of the kinds that toolkits have, with no system header behind them, so that any target can read them. */
#pragma once
typedef __SIZE_TYPE__ size_t;
struct char3 { signed char x, y, z; };
struct alignas(4) short2 { short x, y; };
struct alignas(8) float2 { float x, y; };
struct float3 { float x, y, z; };
struct alignas(16) float4 { float x, y, z, w; };
struct alignas(16) int4 { int x, y, z, w; };
struct alignas(16) double2 { double x, y; };
struct alignas(2) __half { unsigned short x; __half() = default; __half(int bits) : x(bits) {} };
struct alignas(4) __half2 { __half x, y; __half2() = default; __half2(int bits) : x(bits), y(bits) {} };
