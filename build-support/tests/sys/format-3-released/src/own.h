/* A dependent's header. The released commit 2bce469 saved dependent.own.bindings of it. */
#define BLOCK 128
enum class Mode : unsigned char { Fast, Exact = 7 };
struct Params { float factor; unsigned flags : 3; union { int count; float share; }; };
extern "C" __global__ void scale(float *values, Params params);
extern "C" CUresult launch_scale(CUstream stream, Mode mode);
