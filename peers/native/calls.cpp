// The baseline: each piece of work as a C++ program does it.
#include "fixture.h"

WORK(c_get_context, cuCtxGetCurrent(&context))
WORK(c_get_device, cudaGetDevice(&device))
WORK(c_driver_launch, cuLaunchKernel(it.function, 1, 1, 1, 1, 1, 1, 0, it.stream, nullptr, nullptr))
WORK(c_runtime_launch, cudaLaunchKernel(it.kernel, dim3(), dim3(), nullptr, 0, it.stream))
WORK(c_graph_launch, cuGraphLaunch(it.graph, it.stream))
WORK(c_memset, cuMemsetD32Async((CUdeviceptr)it.destination, 1, it.bytes / 4, it.stream))
WORK(c_pinned_copy, cuMemcpyHtoDAsync((CUdeviceptr)it.destination, it.pinned, it.bytes, it.stream))
WORK(c_device_copy, cuMemcpyDtoDAsync((CUdeviceptr)it.destination, (CUdeviceptr)it.source, it.bytes, it.stream))
