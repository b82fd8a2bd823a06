// A dependent's source. With CUDA 13.0, the released commit 2bce469 saved dependent.library.bindings and
// dependent.module.bindings of it.
struct Range { int start, end; };
__constant__ float weights[4];
namespace { __global__ void hidden(int *count) { *count = weights[0]; } }
/// Scales the values.
extern "C" __global__ void scale(float4 *values, Range range) { values[range.start].x *= BY; }
template <class T> __global__ void fill(T *values, T value) { *values = value; }
