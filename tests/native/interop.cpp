// C++ functions that take and return the toolkit's types by value.
#include <cstring>
#include <cuda.h>
#include <cuda_runtime.h>

extern "C" {

dim3 interop_grow(dim3 size) {
    size.x += 1; // changes this function's copy, and must not change the caller's
    return dim3(size.x, size.y + 1, size.z + 1);
}

// The name of the enumerator that arrived.
const char *interop_handle_type_name(cudaMemAllocationHandleType type) {
#define NAME(enumerator) case enumerator: return #enumerator
    switch (type) {
        NAME(cudaMemHandleTypeNone);
        NAME(cudaMemHandleTypePosixFileDescriptor);
        NAME(cudaMemHandleTypeWin32);
        NAME(cudaMemHandleTypeWin32Kmt);
#if CUDART_VERSION >= 12040
        NAME(cudaMemHandleTypeFabric);
#endif
    default: return "";
    }
}

bool interop_same_uuid(CUuuid driver, cudaUUID_t runtime) {
    return memcmp(driver.bytes, runtime.bytes, sizeof driver.bytes) == 0;
}

// In the order of `channel_descriptions_are_those_of_cpp`.
void interop_channel_descriptions(cudaChannelFormatDesc *out) {
#define FAMILY(scalar, vector)                      \
    *out++ = cudaCreateChannelDesc<scalar>();       \
    *out++ = cudaCreateChannelDesc<vector##1>();    \
    *out++ = cudaCreateChannelDesc<vector##2>();    \
    *out++ = cudaCreateChannelDesc<vector##4>()
    FAMILY(signed char, char);
    FAMILY(unsigned char, uchar);
    FAMILY(short, short);
    FAMILY(unsigned short, ushort);
    FAMILY(int, int);
    FAMILY(unsigned, uint);
    FAMILY(float, float);
}
}
