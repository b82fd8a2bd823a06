//! Builds the tests' C++ and kernels, through the interface that any dependent has.

#[path = "abi/generate/mod.rs"]
mod abi;

use cuda_hip_build::{Bindings, HipPlatform, Kernels, Output, Toolkit};
use std::ffi::OsStr;
use std::path::PathBuf;

type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

/// The oldest GPUs, and those with clusters; later ones compile the PTX. The examples build the default list.
const ARCHITECTURES: &str = "75;90";

fn main() -> Result {
    cuda_hip_build::emit_cfgs();
    cuda_hip_build::emit_rpath();
    println!("cargo::rerun-if-changed=native");
    let cuda = Toolkit::cuda()?;

    cc::Build::new()
        .cpp(true)
        .includes(&cuda.include_dirs)
        .file("native/interop.cpp")
        .try_compile("interop")?;
    fake_driver()?;
    abi::generate(&cuda)?;

    tell_tests_of("CUDA", &cuda);
    if let Ok(hip) = Toolkit::hip() {
        tell_tests_of("HIP", &hip);
    }

    println!("cargo::rustc-check-cfg=cfg(has_nvcc, is_cross_build)");
    println!("cargo::rustc-env=TARGET={}", std::env::var("TARGET")?);
    if std::env::var("HOST")? != std::env::var("TARGET")? {
        println!("cargo::rustc-cfg=is_cross_build");
    }
    if cuda.compiler.is_some() {
        println!("cargo::rustc-cfg=has_nvcc");
        Kernels::cuda().file("native/add_one.cu").architectures(ARCHITECTURES).compile("add_one");
        let mut module = Kernels::cuda();
        module.file("native/module.cu").architectures(ARCHITECTURES);
        module.output(Output::Ptx).compile("module");
        module.output(Output::Fatbin).compile("module");
        module.output(Output::Cubin).architectures("90").compile("module");

        let mut nested = Kernels::cuda();
        nested.file("native/nested.cu").relocatable_device_code(true).architectures("90-real");
        nested.output(Output::Cubin).compile("nested");
        nested.output(Output::Fatbin).compile("nested");

        let mut typed = Kernels::cuda();
        typed.file("native/typed.cu").architectures(ARCHITECTURES).compile("typed");
        typed.output(Output::Fatbin).compile("typed");
        Bindings::cuda().header("native/typed.h").write("typed");
    }
    #[cfg(feature = "sources")]
    typed_from_sources()?;
    typed_for_hip(&cuda)
}

#[cfg(feature = "sources")]
fn typed_from_sources() -> Result {
    let mut own = Kernels::cuda();
    own.file("sources/own.cu").architectures("80;90").bindings(true);
    own.instance("sum_f32", "ops::sum<float, 4>").instance("sum_i64", "ops::sum<long long, 4>");
    own.compile("library");
    own.output(Output::Fatbin).compile("fatbin");
    own.relocatable_device_code(true).compile("linked");

    println!("cargo::rerun-if-env-changed=CANDLE_KERNELS");
    let folder =
        PathBuf::from(std::env::var_os("CANDLE_KERNELS").ok_or("set CANDLE_KERNELS to that crate's src")?);
    // The ones that its own build script makes PTX of, with its flags.
    let names = "affine binary cast conv fill indexing quantized reduce sort ternary unary".split(' ');
    let mut candle = Kernels::cuda();
    candle.files(names.map(|name| folder.join(format!("{name}.cu"))));
    candle.flag("--expt-relaxed-constexpr").flag("-std=c++17");
    // nvcc finds two unused variables in them.
    candle.flag("-diag-suppress=177");
    candle.map_type("__half", "half::f16").map_type("__nv_bfloat16", "half::bf16");
    for family in ["affine", "badd", "cast", "fill", "uneg"] {
        candle.family(family, &format!("{family}_*"));
    }
    candle.architectures("75;90").output(Output::Fatbin).try_compile_each_into("candle")?;
    Ok(())
}

fn typed_for_hip(cuda: &Toolkit) -> Result {
    println!("cargo::rustc-check-cfg=cfg(has_hip_compiler)");
    let mut module = Kernels::hip();
    match HipPlatform::of_dependency() {
        Ok(HipPlatform::Nvidia) if cuda.compiler.is_some() => module.architectures(ARCHITECTURES),
        Ok(HipPlatform::Amd) if Toolkit::hip()?.compiler.is_some() => &mut module,
        _ => return Ok(()),
    };
    println!("cargo::rustc-cfg=has_hip_compiler");
    module.file("native/typed.cu").output(Output::Fatbin).bindings(true).compile("hip_typed");
    Ok(())
}

/// Passes a toolkit's paths to the tests, so that the crates which they build use the same one.
fn tell_tests_of(product: &str, toolkit: &Toolkit) {
    let all = std::env::join_paths(&toolkit.include_dirs).ok().map(PathBuf::from);
    let first_include_dir = toolkit.include_dirs.first().cloned();
    for (part, path) in [
        ("ROOT", &toolkit.root),
        ("INCLUDE", &first_include_dir),
        ("INCLUDES", &all),
        ("COMPILER", &toolkit.compiler),
    ] {
        println!("cargo::rustc-env=TESTED_{product}_{part}={}", path.clone().unwrap_or_default().display());
    }
}

fn out_dir() -> PathBuf {
    std::env::var_os("OUT_DIR").expect("Cargo sets OUT_DIR").into()
}

fn is_for_windows() -> bool {
    std::env::var_os("CARGO_CFG_WINDOWS").is_some()
}

/// The file is not called libcuda, because Cargo puts its folder on the loader's path. Only its soname is.
fn fake_driver() -> Result {
    let library = |name: &str, arguments: &[&OsStr]| -> Result {
        let mut compiler = cc::Build::new().try_get_compiler()?.to_command();
        let status = compiler.arg("-shared").args(arguments).arg("-o").arg(out_dir().join(name)).status()?;
        if status.success() { Ok(()) } else { Err(format!("compiling {name}: {status}").into()) }
    };
    library("fake_driver.so", &["-Wl,-soname,libcuda.so.1", "native/fake_driver.c"].map(OsStr::new))?;
    if is_for_windows() {
        library("importer.dll", &["windows/importer.c".as_ref(), out_dir().join("fake_driver.so").as_ref()])?;
    }
    Ok(())
}
