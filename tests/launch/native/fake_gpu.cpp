// A driver with the limits of an H100, which records each launch and runs nothing.
#include <cstring>
#define __global__
#include "fake_gpu.h"

static Fake &fake(void *handle) { return *static_cast<Fake *>(handle); }

// A test gives `cuInit` the driver's version, which holds for its own thread.
static thread_local int version = 13000;
CUresult cuInit(unsigned wanted) { return version = wanted, CUDA_SUCCESS; }
CUresult cuDriverGetVersion(int *out) { return *out = version, CUDA_SUCCESS; }

static CUresult get_name(const char **name, CUfunction function) { return *name = fake(function).name, CUDA_SUCCESS; }

static CUresult get_parameter(CUfunction function, size_t index, size_t *offset, size_t *size) {
    if (index >= fake(function).parameters) return CUDA_ERROR_INVALID_VALUE;
    return *offset = fake(function).offsets[index], *size = fake(function).sizes[index], CUDA_SUCCESS;
}

CUresult cuGetProcAddress(const char *name, void **address, int wanted, cuuint64_t, CUdriverProcAddressQueryResult *) {
    if (wanted > version) return CUDA_ERROR_INVALID_VALUE;
    return *address = strcmp(name, "cuFuncGetName") ? (void *)get_parameter : (void *)get_name, CUDA_SUCCESS;
}

CUresult cuModuleGetFunction(CUfunction *function, CUmodule module, const char *name) {
    return *function = (CUfunction)module, strcmp(name, fake(module).name) ? CUDA_ERROR_NOT_FOUND : CUDA_SUCCESS;
}

CUresult cuCtxGetDevice(CUdevice *device) { return *device = 0, CUDA_SUCCESS; }

CUresult cuDeviceGetAttribute(int *value, CUdevice_attribute attribute, CUdevice) {
    switch (attribute) {
    case CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_X: *value = 2147483647; break;
    case CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_Y:
    case CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_Z: *value = 65535; break;
    case CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_X:
    case CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Y:
    case CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK: *value = 1024; break;
    case CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Z: *value = 64; break;
    case CU_DEVICE_ATTRIBUTE_MAX_REGISTERS_PER_BLOCK: *value = 65536; break;
    case CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN: *value = 232448; break;
    case CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT: *value = 132; break;
    case CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR: *value = 9; break;
    case CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR: *value = 0; break;
    case CU_DEVICE_ATTRIBUTE_CLUSTER_LAUNCH: return *value = 1, version < 11080 ? CUDA_ERROR_INVALID_VALUE : CUDA_SUCCESS;
    default: return CUDA_ERROR_INVALID_VALUE;
    }
    return CUDA_SUCCESS;
}

CUresult cuFuncGetAttribute(int *value, CUfunction_attribute attribute, CUfunction function) {
    const Fake &it = fake(function);
    switch (attribute) {
    case CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK: *value = it.threads; break;
    case CU_FUNC_ATTRIBUTE_NUM_REGS: *value = it.registers; break;
    case CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES: *value = it.static_shared_memory; break;
    case CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES: *value = it.allowed_shared_memory; break;
    case CU_FUNC_ATTRIBUTE_REQUIRED_CLUSTER_WIDTH: *value = it.required_cluster; break;
    case CU_FUNC_ATTRIBUTE_REQUIRED_CLUSTER_HEIGHT:
    case CU_FUNC_ATTRIBUTE_REQUIRED_CLUSTER_DEPTH: *value = it.required_cluster != 0; break;
    default: return CUDA_ERROR_INVALID_VALUE;
    }
    return CUDA_SUCCESS;
}

CUresult cuFuncSetAttribute(CUfunction function, CUfunction_attribute attribute, int value) {
    if (attribute != CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES) return CUDA_ERROR_INVALID_VALUE;
    return fake(function).allowed_shared_memory = value, CUDA_SUCCESS;
}

CUresult cuOccupancyMaxActiveBlocksPerMultiprocessor(int *blocks, CUfunction, int threads, size_t) {
    return *blocks = 2048 / threads, CUDA_SUCCESS;
}

CUresult cuOccupancyMaxPotentialClusterSize(int *blocks, CUfunction, const CUlaunchConfig *) { return *blocks = 8, CUDA_SUCCESS; }

CUresult cuLaunchKernelEx(const CUlaunchConfig *configuration, CUfunction function, void **arguments, void **) {
    Fake &it = fake(function);
    it.launches++, it.last = *configuration, it.second_argument = *static_cast<int *>(arguments[1]);
    for (unsigned i = 0; i < configuration->numAttrs; i++) it.attributes[i] = configuration->attrs[i];
    return it.status;
}

CUresult cuLaunchKernel(CUfunction function, unsigned a, unsigned b, unsigned c, unsigned x, unsigned y, unsigned z,
                        unsigned shared_memory, CUstream stream, void **arguments, void **extra) {
    CUlaunchConfig configuration = {a, b, c, x, y, z, shared_memory, stream, nullptr, 0};
    return cuLaunchKernelEx(&configuration, function, arguments, extra);
}
