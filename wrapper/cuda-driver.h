#include <cuda.h>

#ifdef FEATURE_GL
#include <cudaGL.h>
#endif
#ifdef FEATURE_EGL
#include <cudaEGL.h>
#endif
#ifdef FEATURE_PROFILER
#include <cudaProfiler.h>
#endif

#ifdef FEATURE_TYPEDEFS
#include <cudaTypedefs.h>
#ifdef FEATURE_GL
#include <cudaGLTypedefs.h>
#endif
#ifdef FEATURE_EGL
#include <cudaEGLTypedefs.h>
#endif
#ifdef FEATURE_PROFILER
#include <cudaProfilerTypedefs.h>
#endif
#endif
