fn main() {
    let bindings = cuda_hip_build::Bindings::cuda()
        .define("NVJITLINK_NO_INLINE", None)
        .header("nvJitLink.h")
        .library("nvJitLink")
        .status("nvJitLinkResult", "NVJITLINK_ERROR_INTERNAL", "NVJITLINK_ERROR_INTERNAL")
        .write("nvjitlink");
    cuda_hip_build::Check::generated(&bindings, "crate").write("check");
}
