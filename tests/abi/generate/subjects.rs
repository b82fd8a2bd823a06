//! The APIs under check, and the few names that are deliberately not in Rust.

use crate::Result;
use cuda_hip_build::{HipPlatform, Toolkit};
use std::path::PathBuf;

/// Name prefixes, each with the reason why Rust has no such name.
pub const EXCLUSIONS: [(&[&str], &str); 4] = [
    (&["_"], "reserved for the implementation"),
    (
        &[
            "RESOURCE_ABI_",
            "DEPRECATED_MSG",
            "HIP_DEPRECATED_MSG",
            "GENERIC_GRID_LAUNCH",
            "USE_PEER_NON_UNIFIED",
        ],
        "serves the header itself",
    ),
    (&["cudaDevicePropDontCare"], "a C initialiser list, not a value"),
    (&["hipBindTexture", "hipGetTextureAlignmentOffset"], "on NVIDIA, calls what CUDA 12 removed"),
];

#[derive(Clone, Copy, PartialEq)]
pub enum Binding {
    Lazy,
    Linked,
    /// Linked to a library that this machine may lack, so the check cannot refer to its functions.
    LinkedToDriver,
    /// Inline in C, and compiled into wrappers.
    Wrapped,
}

#[derive(Clone)]
pub struct Subject {
    pub name: &'static str,
    pub rust_path: &'static str,
    /// The file that lists the names in Rust.
    pub names: PathBuf,
    /// What a C or C++ program would write to use it.
    pub source: String,
    pub include_dirs: Vec<PathBuf>,
    /// The files below these are the API.
    pub own_dirs: Vec<PathBuf>,
    pub per_thread_define: Option<&'static str>,
    pub binding: Binding,
    pub is_for_nvcc: bool,
}

fn feature(name: &str) -> bool {
    std::env::var_os(format!("CARGO_FEATURE_{name}")).is_some()
}

fn names(links: &str, api: &str) -> Result<PathBuf> {
    Ok(PathBuf::from(std::env::var(format!("DEP_{links}_GENERATED"))?).join(format!("{api}.names")))
}

fn includes(headers: &[&str], extras: &[&str]) -> String {
    let extras = if feature("EXTRAS") { extras } else { &[] };
    headers.iter().chain(extras).map(|header| format!("#include <{header}>\n")).collect()
}

pub fn all(cuda: &Toolkit) -> Result<Vec<Subject>> {
    let here = std::env::current_dir()?;
    let driver = Subject {
        name: "driver",
        rust_path: "cuda_driver_sys",
        names: names("CUDA_DRIVER_SYS", "cuda-driver")?,
        source: includes(&["cuda.h"], &["cudaGL.h", "cudaProfiler.h"]),
        include_dirs: [&[here.join("abi/opengl")], &cuda.include_dirs[..]].concat(),
        own_dirs: cuda.include_dirs.clone(),
        per_thread_define: Some("CUDA_API_PER_THREAD_DEFAULT_STREAM"),
        binding: if feature("LINK") { Binding::LinkedToDriver } else { Binding::Lazy },
        is_for_nvcc: cuda.compiler.is_some(),
    };
    let runtime = Subject {
        name: "runtime",
        rust_path: "cuda_runtime_sys",
        names: names("CUDA_RUNTIME_SYS", "cuda-runtime")?,
        source: includes(&["cuda_runtime.h"], &["GL/gl.h", "cuda_gl_interop.h", "cuda_profiler_api.h"]),
        binding: Binding::Linked,
        ..driver.clone()
    };
    let sample = Subject {
        name: "sample",
        rust_path: "crate::sample",
        names: here.join("abi/sample/faulty.names"),
        source: includes(&["sample.h"], &[]),
        include_dirs: vec![here.join("abi/sample")],
        own_dirs: vec![here.join("abi/sample")],
        per_thread_define: Some("SAMPLE_PER_THREAD"),
        is_for_nvcc: false,
        ..runtime.clone()
    };
    let nvrtc = Subject {
        name: "nvrtc",
        rust_path: "cuda_driver_sys::nvrtc",
        names: names("CUDA_DRIVER_SYS", "nvrtc")?,
        source: includes(&["nvrtc.h"], &[]),
        per_thread_define: None,
        binding: Binding::Lazy,
        is_for_nvcc: false,
        ..driver.clone()
    };
    let hip = if feature("HIP") { hip(&driver)? } else { vec![] };
    Ok([driver, runtime]
        .into_iter()
        .chain(feature("EXTRAS").then_some(nvrtc))
        .chain(hip)
        .chain([sample])
        .collect())
}

fn hip(driver: &Subject) -> Result<Vec<Subject>> {
    let (hip, platform) = (Toolkit::hip()?, HipPlatform::of_dependency()?);
    let on_nvidia = platform == HipPlatform::Nvidia;
    let prelude = format!(
        "#define {}\n#include <stdbool.h>\n#include <stdlib.h>\n#include <string.h>\n",
        platform.define()
    );
    // HIP 5.2 is not valid C++ on CUDA 12 without these.
    let removed = concat!(
        "#include <cuda_runtime.h>\n#if defined(__cplusplus) && CUDART_VERSION >= 12000\n",
        include_str!("../../../build-support/embed/removed_in_cuda_12.h"),
        "#endif\n"
    );
    let headers = ["hip/hip_runtime_api.h", "hip/hip_vector_types.h", "hip/library_types.h"];
    let runtime = Subject {
        name: "hip",
        rust_path: "hip_runtime_sys",
        names: names("HIP_RUNTIME_SYS", "hip")?,
        source: [&*prelude, if on_nvidia { removed } else { "" }, &includes(&headers, &[])].concat(),
        include_dirs: [if on_nvidia { &driver.own_dirs[..] } else { &[] }, &hip.include_dirs].concat(),
        own_dirs: hip.include_dirs.iter().map(|dir| dir.join("hip")).collect(),
        per_thread_define: if on_nvidia {
            driver.per_thread_define
        } else {
            Some("HIP_API_PER_THREAD_DEFAULT_STREAM")
        },
        binding: match driver.binding {
            Binding::Lazy if on_nvidia => Binding::Wrapped,
            binding => binding,
        },
        is_for_nvcc: false,
    };
    let hiprtc = Subject {
        name: "hiprtc",
        rust_path: "hip_runtime_sys::hiprtc",
        names: names("HIP_RUNTIME_SYS", "hiprtc")?,
        source: prelude + &includes(&["hip/hiprtc.h"], &[]),
        per_thread_define: None,
        binding: if on_nvidia { runtime.binding } else { Binding::Lazy },
        ..runtime.clone()
    };
    Ok([runtime].into_iter().chain(feature("EXTRAS").then_some(hiprtc)).collect())
}
