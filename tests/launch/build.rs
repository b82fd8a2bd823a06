//! Compiles the kernels as a library and as modules, and the fake driver.

fn main() {
    println!("cargo::rerun-if-changed=native");
    #[cfg(feature = "cases")]
    cases::build().unwrap();
}

#[cfg(feature = "cases")]
mod cases {
    use cuda_hip_build::{Bindings, HipPlatform, Kernels, Output, Toolkit};
    use std::error::Error;

    pub fn build() -> Result<(), Box<dyn Error>> {
        cuda_hip_build::emit_cfgs();
        cuda_hip_build::emit_rpath();
        println!("cargo::rustc-check-cfg=cfg(has_hip_library)");
        if cfg!(feature = "cuda") {
            compile("cuda", || for_nvidia(Kernels::cuda()), true);
            fake_driver()?;
        }
        if cfg!(feature = "hip") {
            let is_nvidia = HipPlatform::of_dependency()? == HipPlatform::Nvidia;
            let has_library = is_nvidia || cfg!(feature = "link");
            compile(
                "hip",
                || if is_nvidia { for_nvidia(Kernels::hip()) } else { Kernels::hip() },
                has_library,
            );
            if has_library {
                println!("cargo::rustc-cfg=has_hip_library");
            }
        }
        Ok(())
    }

    /// The oldest GPUs, and those with clusters; later ones compile the PTX.
    fn for_nvidia(mut kernels: Kernels) -> Kernels {
        kernels.architectures("75;90");
        kernels
    }

    fn compile(api: &str, new: impl Fn() -> Kernels, has_library: bool) {
        let of = |source: &str| {
            let mut kernels = new();
            // Both APIs' libraries are linked into each test, so their kernels must have different names.
            kernels.file(format!("native/{source}.cu")).define("API", format!("for_{api}").as_str());
            kernels.output(Output::Fatbin).bindings(true);
            kernels
        };
        of("kernels").compile(&format!("{api}_module"));
        if has_library {
            of("kernels").output(Output::Library).compile(&format!("{api}_library"));
        }
        if api == "cuda" || cfg!(feature = "nvidia") {
            of("changing").compile(&format!("{api}_old"));
            of("changing").define("CHANGED", None).bindings(false).compile(&format!("{api}_changed"));
            of("elsewhere")
                .output(Output::Library)
                .architectures("75-real")
                .compile(&format!("{api}_elsewhere"));
        }
    }

    /// The file is not called libcuda, because Cargo puts its folder on the loader's path.
    fn fake_driver() -> Result<(), Box<dyn Error>> {
        Bindings::cuda().header("native/fake_gpu.h").write("fake_gpu");
        let compiler =
            cc::Build::new().cpp(true).includes(Toolkit::cuda()?.include_dirs).try_get_compiler()?;
        let library = format!("{}/fake_gpu.so", std::env::var("OUT_DIR")?);
        let status =
            compiler.to_command().args(["-shared", "native/fake_gpu.cpp", "-o", &library]).status()?;
        if status.success() { Ok(()) } else { Err(format!("compiling the fake driver: {status}").into()) }
    }
}
