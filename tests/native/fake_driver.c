/* A driver that lacks most functions, and returns a status that no header has. */
#include <unistd.h>

/* Slow to load, so that other threads arrive while the first is still in the loader. */
__attribute__((constructor)) static void load(void) { usleep(20000); }

int cuInit(unsigned flags) { return flags == 0 ? 0 : 123456; }

int cuDeviceGet(int *device, int ordinal) {
    *device = ordinal + 100;
    return 0;
}

/* The arguments past the sixth travel on the stack. */
int cuLaunchKernel(void *function, unsigned grid_x, unsigned grid_y, unsigned grid_z, unsigned block_x, unsigned block_y,
                   unsigned block_z, unsigned shared, void *stream, void **parameters, void **extra) {
    (void)function, (void)stream, (void)extra;
    unsigned *seen = (unsigned *)parameters, sizes[] = {grid_x, grid_y, grid_z, block_x, block_y, block_z, shared};
    for (int i = 0; i < 7; i++) seen[i] = sizes[i];
    return 0;
}

/* Each returns the flags as its status. */
int cuGetProcAddress(const char *name, void **address, int version, unsigned long long flags) {
    (void)name, (void)address, (void)version;
    return (int)flags;
}
int cuGetProcAddress_v2(const char *name, void **address, int version, unsigned long long flags) {
    return cuGetProcAddress(name, address, version, flags);
}
