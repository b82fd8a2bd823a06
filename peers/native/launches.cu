// The baseline for typed launches: `<<<>>>`, and the driver's call with a list of pointers.
#include "fixture.h"
#include "launches.h"

__global__ void empty() {}
__global__ void eight(float *, const float *, size_t, int, int, float, double, char) {}

static CUresult eight_by_the_driver(const Fixture &it) {
    size_t len = 3;
    int rows = 4, columns = 5;
    float scale = 6;
    double bias = 7;
    char mode = 8;
    const void *arguments[] = {&it.destination, &it.source, &len, &rows, &columns, &scale, &bias, &mode};
    return cuLaunchKernel(it.eight, 1, 1, 1, 1, 1, 1, 0, it.stream, const_cast<void **>(arguments), nullptr);
}

// `<<<>>>` returns no status, so these loops ask for the last error once, at the end.
#define CHEVRONS(name, ...)                                          \
    extern "C" unsigned name(const Fixture *fixture, size_t times) { \
        const Fixture it = *fixture;                                 \
        for (size_t i = 0; i < times; i++) __VA_ARGS__;              \
        return cudaGetLastError();                                   \
    }

CHEVRONS(c_empty_chevrons, empty<<<1, 1, 0, it.stream>>>())
CHEVRONS(c_shared_chevrons, empty<<<1, 1, 1024, it.stream>>>())
CHEVRONS(c_eight_chevrons, eight<<<1, 1, 0, it.stream>>>((float *)it.destination, (float *)it.source, 3, 4, 5, 6, 7, 8))
WORK(c_eight_driver, eight_by_the_driver(it))
