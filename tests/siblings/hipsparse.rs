fn main() {
    let bindings = cuda_hip_build::Bindings::hip()
        .header("hipsparse/hipsparse.h")
        .library("hipsparse")
        .status("hipsparseStatus_t", "HIPSPARSE_STATUS_NOT_INITIALIZED", "HIPSPARSE_STATUS_NOT_SUPPORTED")
        .write("hipsparse");
    cuda_hip_build::Check::generated(&bindings, "crate").write("check");
}
