/* Not cuda_runtime_api.h, which lacks cudaDataType and the constructors. */
#include <cuda_runtime.h>
/* So that every library which takes complex numbers takes the same type. */
#include <cuComplex.h>

#ifdef FEATURE_GL
/* On Arm the header expects this of its user. */
#include <GL/gl.h>
#include <cuda_gl_interop.h>
#endif
#ifdef FEATURE_EGL
#include <cuda_egl_interop.h>
#endif
#ifdef FEATURE_PROFILER
#include <cuda_profiler_api.h>
#endif
