fn main() {
    let bindings = cuda_hip_build::Bindings::hip()
        .header("hiprand/hiprand.h")
        .library("hiprand")
        .status("hiprandStatus_t", "HIPRAND_STATUS_NOT_INITIALIZED", "HIPRAND_STATUS_NOT_IMPLEMENTED")
        .write("hiprand");
    cuda_hip_build::Check::generated(&bindings, "crate").write("check");
}
