use cuda_hip_build::{Bindings, Kernels, Result, Toolkit};

fn main() -> Result<()> {
    cuda_hip_build::emit_rpath();
    println!("cargo::rerun-if-changed=build.rs");
    // For the examples that compile the kernel at run time, or choose between two modules, the Rust comes from a header.
    Bindings::cuda().header("sum.cuh").write("sum");
    #[cfg(feature = "hip")]
    Bindings::hip().header("sum.cuh").write("hip_sum");
    // Not every example needs nvcc. A crate that always does needs just the `compile` line.
    println!("cargo::rustc-check-cfg=cfg(has_nvcc)");
    if Toolkit::cuda()?.compiler.is_some() {
        println!("cargo::rustc-cfg=has_nvcc");
        Kernels::cuda().file("vector_sum.cu").bindings(true).compile("vector_sum");
    }
    #[cfg(feature = "hip")]
    modules_for_any_machine()?;
    Ok(())
}

/// One source, compiled by both vendors' compilers. A vendor whose compiler is missing gets no code.
#[cfg(feature = "hip")]
fn modules_for_any_machine() -> Result<()> {
    use cuda_hip_build::{HipPlatform, Output};

    let has_amd_compiler =
        HipPlatform::of_dependency()? == HipPlatform::Amd && Toolkit::hip()?.compiler.is_some();
    let vendors = [
        ("nvidia", Kernels::cuda(), Toolkit::cuda()?.compiler.is_some()),
        ("amd", Kernels::hip(), has_amd_compiler),
    ];
    for (name, mut kernels, has_compiler) in vendors {
        if has_compiler {
            kernels.file("vector_sum.cu").output(Output::Fatbin).compile(name);
        } else {
            let out_dir = std::env::var("OUT_DIR").expect("Cargo sets it");
            std::fs::write(format!("{out_dir}/{name}.fatbin.rs"), "&[]").expect("OUT_DIR is writable");
        }
    }
    Ok(())
}
