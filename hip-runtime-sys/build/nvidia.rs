//! HIP on NVIDIA: only inline functions over CUDA, which get compiled wrappers.

use crate::common;
use cuda_hip_generator::input::{Inline, PerThread, ToolkitHeader, Toolkits};
use cuda_hip_generator::module_path::ModulePath;
use cuda_hip_generator::names::{NameKind, Names};
use cuda_hip_generator::output::Loading;
use cuda_hip_generator::sys::{Build, SysBindings, unusable};
use cuda_hip_generator::upstream::UpstreamModule;
use cuda_hip_generator::wrappers::Wrappers;
use cuda_hip_toolkit::cargo::{export, feature};
use cuda_hip_toolkit::toolkit::RUNTIME;
use cuda_hip_toolkit::{Api, Result, Toolkit, locate};

const PER_THREAD: &str = "CUDA_API_PER_THREAD_DEFAULT_STREAM";
/// What ends the symbols of the compiled functions, in the usual stream mode and in the per-thread one.
const SUFFIXES: [&str; 2] = ["_hip_runtime_sys", "_hip_runtime_sys_per_thread"];

pub fn bind(build: &Build, mut toolkits: Toolkits) -> Result<()> {
    let cuda = Toolkit::cuda()?;
    export_cuda(&cuda)?;
    require_cuda_headers(&cuda)?;
    toolkits.cuda_under_hip = Some(cuda.clone());
    let driver = UpstreamModule::written_as("cuda_driver_sys", "cuda-driver")?;
    let cudart = UpstreamModule::written_as("cuda_runtime_sys", "cuda-runtime")?;

    let mut header = common::runtime(build, &toolkits)?;
    header.quirks.per_thread = Some(PerThread { define: PER_THREAD, inline: &[] });
    header.quirks.reexported = vector_names(&cudart);
    header.upstream = vec![cudart, driver.clone()];
    if cuda.version.major >= 12 {
        let removed = ["hipBindTexture*", "hipGetTextureAlignmentOffset"];
        header.skips.extend(removed.map(|name| (name, "it calls what CUDA 12 removed")));
    }
    let names = write_with_wrappers("hip", header)?;

    let mut exported = vec![common::exported(names.clone())];
    let reexport = ModulePath::new(&["hip_runtime_sys", "__cuda_runtime"]);
    for UpstreamModule { path, names } in UpstreamModule::exported_by(RUNTIME)? {
        exported.push(UpstreamModule { path: path.through(&reexport), names });
    }
    UpstreamModule::export(&exported)?;

    if feature("hiprtc") {
        let mut header = common::hiprtc(build, &toolkits)?;
        let nvrtc = UpstreamModule::written_as("cuda_driver_sys::nvrtc", "nvrtc")?;
        header.upstream = vec![UpstreamModule::at(&["crate"], names), nvrtc, driver];
        write_with_wrappers("hiprtc", header)?;
    }
    Ok(())
}

fn write_with_wrappers(name: &str, mut header: ToolkitHeader) -> Result<Names> {
    (header.inline, header.quirks.renames_enumerators) = (Inline::Wrapped(SUFFIXES), true);
    let bindings = SysBindings::of(name, &header)?;
    let SysBindings { context, includes, contents, .. } = &bindings;
    let forwards =
        Wrappers { name, toolkits: &header.toolkits, context, includes, contents, lazy_exports: None }
            .compile()?;
    bindings.write(Loading::Plain, forwards)
}

/// `dim3`, and each type that has a constructor, with the constructor. HIP has its own names for complex numbers.
fn vector_names(cudart: &UpstreamModule) -> Vec<String> {
    let constructors = cudart.names.0.iter().filter(|(_, kind)| **kind == NameKind::Constructor);
    let types = constructors
        .filter_map(|(name, _)| name.strip_prefix("make_"))
        .filter(|name| !name.ends_with("Complex"));
    types.flat_map(|name| [name.into(), format!("make_{name}")]).chain(["dim3".into()]).collect()
}

/// Passes on what cuda-runtime-sys exports, because metadata travels one hop.
fn export_cuda(cuda: &Toolkit) -> Result<()> {
    for key in ["CUDART", "RPATH"] {
        if let Ok(value) = std::env::var(format!("{RUNTIME}{key}")) {
            export(key, &value);
        }
    }
    cuda.export("CUDA_")
}

/// HIP's headers include these, which come in packages of their own.
fn require_cuda_headers(cuda: &Toolkit) -> Result<()> {
    let headers: &[&str] = match (&cuda.root, cuda.version.major) {
        (None, _) => &[],
        (_, 11) => &["cuda_profiler_api.h"],
        _ => &["cuda_profiler_api.h", "nv/target"],
    };
    locate::require_headers(cuda, headers).map_err(|fault| unusable(Api::Cuda, cuda, fault))
}
