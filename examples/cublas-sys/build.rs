fn main() {
    let _cublas = cuda_hip_build::Bindings::cuda()
        .header("cublas_v2.h")
        .library(if cfg!(feature = "static") { "cublas_static" } else { "cublas" })
        .status("cublasStatus_t", "CUBLAS_STATUS_NOT_INITIALIZED", "CUBLAS_STATUS_NOT_SUPPORTED")
        .link(cfg!(feature = "link"))
        .write("cublas");
    #[cfg(feature = "check")]
    cuda_hip_build::Check::generated(&_cublas, "crate").write("check");
}
