fn main() {
    let bindings = cuda_hip_build::Bindings::cuda()
        .header("cufftXt.h")
        .library("cufft")
        .status("cufftResult", "CUFFT_SETUP_FAILED", "CUFFT_NOT_SUPPORTED")
        .write("cufft");
    cuda_hip_build::Check::generated(&bindings, "crate").write("check");
}
