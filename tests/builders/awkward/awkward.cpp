#ifdef __HIP_PLATFORM_AMD__
#include <hip/hip_runtime.h>
#else
#include <cuda_runtime.h>
#endif
#include "awkward.h"

int version() { return 12; }
float gap(Gap value) { return value.a - value.b; }
int dx(Bits bits) { return bits.dx; }
long seconds(const Timed *timed, const address_t *address) { return timed->when.tv_sec + address->sa_family; }
int match(int first, int second) { return first - second; }
int match_() { return 1; }
int größe(int first, int second) { return first - second; }
int geo::step(int value) { return value + 1; }
int text::step(int value) { return value - 1; }
