fn main() {
    let bindings =
        cuda_hip_build::Bindings::cuda().header("nvtx3/nvToolsExt.h").inline("nvtx*").write("nvtx");
    cuda_hip_build::Check::generated(&bindings, "crate").write("check");
}
