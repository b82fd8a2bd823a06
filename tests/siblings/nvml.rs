fn main() {
    let bindings = cuda_hip_build::Bindings::cuda()
        .header("nvml.h")
        .library("libnvidia-ml.so.1")
        .status("nvmlReturn_t", "NVML_ERROR_LIBRARY_NOT_FOUND", "NVML_ERROR_FUNCTION_NOT_FOUND")
        .write("nvml");
    cuda_hip_build::Check::generated(&bindings, "crate").write("check");
}
