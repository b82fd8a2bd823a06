use cuda_hip_build::{Kernels, Result, Toolkit};

fn main() -> Result<()> {
    cuda_hip_build::emit_rpath();
    println!("cargo::rerun-if-changed=build.rs");
    // Only `vector_sum` needs nvcc. A crate that always does needs just the `compile` line.
    println!("cargo::rustc-check-cfg=cfg(has_nvcc)");
    if Toolkit::cuda()?.compiler.is_some() {
        println!("cargo::rustc-cfg=has_nvcc");
        Kernels::cuda().file("vector_sum.cu").compile("vector_sum");
    }
    Ok(())
}
