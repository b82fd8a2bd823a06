//! Builds the C++ baseline by calling the compilers directly, so that it owes nothing to `Kernels`.

use cuda_hip_build::{Bindings, Kernels, Output, Toolkit};
use std::path::PathBuf;
use std::process::Command;

/// What the baseline imports from the driver, which it links as any C program does.
const DRIVER_SYMBOLS: &str =
    "cuCtxGetCurrent cuLaunchKernel cuGraphLaunch cuMemsetD32Async cuMemcpyHtoDAsync_v2 cuMemcpyDtoDAsync_v2";

fn run(command: &mut Command) {
    assert!(command.status().is_ok_and(|status| status.success()), "{command:?} failed");
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    println!("cargo::rerun-if-changed=native");
    cuda_hip_build::emit_rpath();
    let (cuda, out_dir) = (Toolkit::cuda()?, PathBuf::from(std::env::var("OUT_DIR")?));

    let mut sources = vec![("calls.cpp", "-O2")];
    if cfg!(feature = "cuda") {
        sources.extend([("launches.cu", "-O2"), ("saxpy.cu", "-O3")]);
        // Rust launches the baseline's own kernels, and cudarc the same ones from a module.
        Bindings::cuda().header("native/launches.h").write("launches");
        Kernels::cuda().file("native/launches.cu").output(Output::Fatbin).compile("launches");
    }
    let mut baseline = cc::Build::new();
    for (source, optimisation) in sources {
        let mut compiler = Command::new(cuda.compiler.as_deref().unwrap_or("c++".as_ref()));
        // With no nvcc, the host compiler that it would hand a .cpp file to.
        compiler.args(if cuda.compiler.is_some() {
            &["-arch=all-major", "-Xcompiler", "-fPIC"][..]
        } else {
            &["-fPIC"]
        });
        for dir in &cuda.include_dirs {
            compiler.arg("-I").arg(dir);
        }
        let object = out_dir.join(format!("{source}.o"));
        run(compiler
            .args([optimisation, "-DNAME=c_saxpy", "-c", &format!("native/{source}"), "-o"])
            .arg(&object));
        baseline.object(object);
    }
    baseline.cpp(true).try_compile("baseline")?;

    let stub = out_dir.join("stub.c");
    std::fs::write(
        &stub,
        DRIVER_SYMBOLS.split(' ').map(|name| format!("void {name}(void) {{}}\n")).collect::<String>(),
    )?;
    let mut compiler = cc::Build::new().try_get_compiler()?.to_command();
    run(compiler
        .args(["-shared", "-Wl,-soname,libcuda.so.1", "-o"])
        .arg(out_dir.join("libbaseline_driver.so"))
        .arg(stub));
    println!("cargo::rustc-link-lib=dylib=baseline_driver");
    Ok(())
}
