fn main() {
    let bindings = cuda_hip_build::Bindings::cuda()
        .header("cupti.h")
        .library("cupti")
        .status("CUptiResult", "CUPTI_ERROR_NOT_INITIALIZED", "CUPTI_ERROR_NOT_SUPPORTED")
        .write("cupti");
    cuda_hip_build::Check::generated(&bindings, "crate").write("check");
}
