use cuda_hip_build::{Kernels, Output};

fn main() {
    Kernels::cuda()
        .folder("kernels")
        .map_type("__half", "half::f16")
        .map_type("__nv_bfloat16", "half::bf16")
        .family("affine", "affine_*")
        .output(Output::Fatbin)
        .compile_each_into("kernels");
}
