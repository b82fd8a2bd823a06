/* What CUDA's headers use of EGL, so that the check needs no EGL package. */
#pragma once
#include <stdint.h>
typedef int32_t EGLint;
