/* What CUDA's headers use of OpenGL, so that the check needs no OpenGL package. */
#pragma once
#define GL_VERSION 0x1F02
typedef unsigned int GLuint;
typedef unsigned int GLenum;
