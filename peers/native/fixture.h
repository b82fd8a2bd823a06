#include <cuda.h>
#include <cuda_runtime.h>

// The twin of `Fixture` in src/benchmark/fixture.rs.
struct Fixture {
    CUstream stream;
    void *source, *destination, *pinned;
    size_t bytes;
    const void *kernel;
    CUfunction function, eight;
    CUgraphExec graph;
};

// Does the work `times` times, and returns non-zero if any call failed.
#define WORK(name, ...)                                             \
    extern "C" unsigned name(const Fixture *fixture, size_t times) { \
        const Fixture it = *fixture;                                \
        unsigned failed = 0;                                        \
        [[maybe_unused]] CUcontext context;                         \
        [[maybe_unused]] int device;                                \
        for (size_t i = 0; i < times; i++) failed |= (__VA_ARGS__); \
        return failed;                                              \
    }
