//! HIP on NVIDIA: only inline functions over CUDA, which `Bindings` compiles.

use cuda_hip_build::sys::quirks::{Foundation, Inline, PerThread, Quirks};
use cuda_hip_build::sys::{Api, Build, NameKind, Upstream, export, feature, locate, unusable};
use cuda_hip_build::{Result, Toolkit};

const PER_THREAD: &str = "CUDA_API_PER_THREAD_DEFAULT_STREAM";
/// What ends the symbols of the compiled functions, in the usual stream mode and in the per-thread one.
const SUFFIXES: [&str; 2] = ["_hip_runtime_sys", "_hip_runtime_sys_per_thread"];

pub fn bind(build: &Build, foundation: Foundation) -> Result<()> {
    let cuda = Toolkit::cuda()?;
    export_cuda(&cuda)?;
    require_cuda_headers(&cuda)?;
    let driver = Upstream::written_as("cuda_driver_sys", "cuda-driver")?;
    let cudart = Upstream::written_as("cuda_runtime_sys", "cuda-runtime")?;
    let foundation = Foundation {
        cuda_under_hip: Some(cuda.clone()),
        upstream: vec![cudart.clone(), driver.clone()],
        ..foundation
    };
    let on_nvidia =
        Quirks { inline: Inline::Wrapped(SUFFIXES), renames_enumerators: true, ..crate::quirks() };

    let per_thread = Some(PerThread { define: PER_THREAD, inline: &[] });
    let mut runtime = crate::runtime(
        build,
        foundation.clone(),
        Quirks { per_thread, reexported: vector_names(&cudart), ..on_nvidia.clone() },
    )?;
    if cuda.version.major >= 12 {
        for name in ["hipBindTexture*", "hipGetTextureAlignmentOffset"] {
            runtime.skip(name, "it calls what CUDA 12 removed");
        }
    }
    let contents = runtime.try_write("hip")?.contents;

    let mut offered = vec![crate::offered(contents.names.clone())];
    for Upstream { path, names } in Upstream::offered_by("DEP_CUDA_RUNTIME_SYS_")? {
        offered.push(Upstream {
            path: path.replacen("::cuda_runtime_sys", "::hip_runtime_sys::__cuda_runtime", 1),
            names,
        });
    }
    Upstream::offer(&offered)?;

    if feature("hiprtc") {
        let nvrtc = Upstream::written_as("cuda_driver_sys::nvrtc", "nvrtc")?;
        let upstream = vec![Upstream { path: "crate".into(), names: contents.names }, nvrtc, driver];
        crate::hiprtc(build, Foundation { upstream, ..foundation }, on_nvidia)?.try_write("hiprtc")?;
    }
    Ok(())
}

/// `dim3`, and each type that has a constructor, with the constructor. HIP has its own names for complex numbers.
fn vector_names(cudart: &Upstream) -> Vec<String> {
    let constructors = cudart.names.0.iter().filter(|(_, kind)| **kind == NameKind::Constructor);
    let types = constructors
        .filter_map(|(name, _)| name.strip_prefix("make_"))
        .filter(|name| !name.ends_with("Complex"));
    types.flat_map(|name| [name.into(), format!("make_{name}")]).chain(["dim3".into()]).collect()
}

/// Passes on what cuda-runtime-sys exports, because metadata travels one hop.
fn export_cuda(cuda: &Toolkit) -> Result<()> {
    for key in ["CUDART", "RPATH"] {
        if let Ok(value) = std::env::var(format!("DEP_CUDA_RUNTIME_SYS_{key}")) {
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
