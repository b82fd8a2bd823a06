use cuda_hip_build::{Bindings, Kernels, Result, Toolkit};

fn main() -> Result<()> {
    cuda_hip_build::emit_rpath();
    println!("cargo::rerun-if-changed=build.rs");
    // The kernel's `Arguments`, `NAME` and `address()`.
    Bindings::cuda().header("sum.cuh").write("sum");
    #[cfg(feature = "hip")]
    Bindings::hip().header("sum.cuh").write("hip_sum");
    // Only `vector_sum` needs nvcc. A crate that always does needs just the `compile` line.
    println!("cargo::rustc-check-cfg=cfg(has_nvcc)");
    if Toolkit::cuda()?.compiler.is_some() {
        println!("cargo::rustc-cfg=has_nvcc");
        Kernels::cuda().file("vector_sum.cu").compile("vector_sum");
    }
    Ok(())
}
