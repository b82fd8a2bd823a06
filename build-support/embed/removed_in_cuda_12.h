/* HIP 5.2 names these in functions that nobody need use. Declared, they let its header compile as C++. */
#ifdef __cplusplus
#include <cuda_runtime.h>

template <class Element, int dimensions, cudaTextureReadMode mode> struct texture;
template <class... Arguments> cudaError_t cudaBindTexture(Arguments...);
template <class... Arguments> cudaError_t cudaBindTexture2D(Arguments...);
template <class... Arguments> cudaError_t cudaGetTextureAlignmentOffset(Arguments...);
#endif
