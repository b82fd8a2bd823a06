fn main() {
    let bindings = cuda_hip_build::Bindings::cuda()
        .builds_on("cublas_sys", "cublas")
        .header("cublasLt.h")
        .library("cublasLt")
        .status("cublasStatus_t", "CUBLAS_STATUS_NOT_INITIALIZED", "CUBLAS_STATUS_NOT_SUPPORTED")
        .inline("cublasLt*")
        .write("cublaslt");
    cuda_hip_build::Check::generated(&bindings, "crate").write("check");
}
