fn main() {
    let bindings = cuda_hip_build::Bindings::cuda()
        .header("cutensor.h")
        .library("cutensor")
        .status("cutensorStatus_t", "CUTENSOR_STATUS_NOT_INITIALIZED", "CUTENSOR_STATUS_NOT_SUPPORTED")
        .write("cutensor");
    cuda_hip_build::Check::generated(&bindings, "crate").write("check");
}
