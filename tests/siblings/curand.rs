fn main() {
    let bindings = cuda_hip_build::Bindings::cuda()
        .header("curand.h")
        .library("curand")
        .status("curandStatus_t", "CURAND_STATUS_NOT_INITIALIZED", "CURAND_STATUS_VERSION_MISMATCH")
        .write("curand");
    cuda_hip_build::Check::generated(&bindings, "crate").write("check");
}
