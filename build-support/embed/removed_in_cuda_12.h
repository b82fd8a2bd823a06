/* HIP 5.2 calls these in functions that nobody need use. Declared, they let its header compile as C++. */
#include <driver_types.h>

template <class... Arguments> cudaError_t cudaBindTexture(Arguments...);
template <class... Arguments> cudaError_t cudaBindTexture2D(Arguments...);
template <class... Arguments> cudaError_t cudaGetTextureAlignmentOffset(Arguments...);
