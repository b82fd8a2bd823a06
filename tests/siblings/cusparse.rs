fn main() {
    let bindings = cuda_hip_build::Bindings::cuda()
        .header("cusparse.h")
        .library("cusparse")
        .status("cusparseStatus_t", "CUSPARSE_STATUS_NOT_INITIALIZED", "CUSPARSE_STATUS_NOT_SUPPORTED")
        .write("cusparse");
    cuda_hip_build::Check::generated(&bindings, "crate").write("check");
}
