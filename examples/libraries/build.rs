use cuda_hip_build::Bindings;

fn main() {
    Bindings::cuda()
        .header("curand.h")
        .library("curand")
        .status("curandStatus_t", "CURAND_STATUS_NOT_INITIALIZED", "CURAND_STATUS_INTERNAL_ERROR")
        .write("curand");
    Bindings::cuda()
        .header("cublasLt.h")
        .library("cublasLt")
        .status("cublasStatus_t", "CUBLAS_STATUS_NOT_INITIALIZED", "CUBLAS_STATUS_NOT_SUPPORTED")
        .inline("cublasLt*")
        .write("cublaslt");
    Bindings::cuda()
        .header("nccl.h")
        .library("nccl")
        .status("ncclResult_t", "ncclSystemError", "ncclInvalidUsage")
        .constant("NCCL_CONFIG_INITIALIZER", "ncclConfig_t NCCL_CONFIG_INITIALIZER")
        .write("nccl");
    Bindings::cuda().header("nvtx3/nvToolsExt.h").inline("nvtx*").write("nvtx");
    Bindings::cuda()
        .header("nvml.h")
        .library("libnvidia-ml.so.1")
        .status("nvmlReturn_t", "NVML_ERROR_LIBRARY_NOT_FOUND", "NVML_ERROR_FUNCTION_NOT_FOUND")
        .write("nvml");
}
