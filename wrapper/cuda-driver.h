#include <cuda.h>

#ifdef FEATURE_GL
#include <cudaGL.h>
#endif
#ifdef FEATURE_PROFILER
#include <cudaProfiler.h>
#endif
