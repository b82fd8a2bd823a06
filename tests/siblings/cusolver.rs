fn main() {
    let bindings = cuda_hip_build::Bindings::cuda()
        .builds_on("cublas_sys", "cublas")
        .header("cusolverDn.h")
        .library("cusolver")
        .status("cusolverStatus_t", "CUSOLVER_STATUS_NOT_INITIALIZED", "CUSOLVER_STATUS_NOT_SUPPORTED")
        .write("cusolver");
    cuda_hip_build::Check::generated(&bindings, "crate").write("check");
}
