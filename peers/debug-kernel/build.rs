fn main() {
    let profile = ["OPT_LEVEL", "DEBUG"].map(|name| std::env::var(name).unwrap_or_default());
    assert_eq!(profile, ["0", "true"], "the benchmark is about a debug profile");
    cuda_hip_build::Kernels::cuda()
        .file("../native/saxpy.cu")
        .define("NAME", "debug_saxpy")
        .compile("debug_saxpy");
}
