//! The APIs under check, and the few names that are deliberately not in Rust.

use crate::Result;
use cuda_hip_build::VendorHeader;
use cuda_hip_build::{Check, HipPlatform, Toolkit};
use std::path::PathBuf;

/// Names, each with the reason why Rust lacks it.
const EXCLUSIONS: [(&str, &str); 3] = [
    (
        "RESOURCE_ABI_* DEPRECATED_MSG HIP_DEPRECATED_MSG GENERIC_GRID_LAUNCH USE_PEER_NON_UNIFIED",
        "serves the header itself",
    ),
    ("hipBindTexture* hipGetTextureAlignmentOffset", "on NVIDIA, calls what CUDA 12 removed"),
    (
        "cuCreal* cuCimag* cuConj* cuCadd* cuCsub* cuCmul* cuCdiv* cuCabs* cuCfma* cuComplexFloatToDouble cuComplexDoubleToFloat",
        "inline arithmetic",
    ),
];

#[derive(Clone, Copy, PartialEq)]
pub enum Binding {
    Lazy,
    Linked,
    /// Linked to a library that this machine may lack, so the test defines its symbols.
    LinkedToDriver,
    /// Its signatures are wrong on purpose, so a call would not compile.
    Uncalled,
}

#[derive(Clone)]
pub struct Subject {
    pub name: String,
    pub rust_path: String,
    pub rust_file: PathBuf,
    /// What a C or C++ program would include to use it.
    pub headers: Vec<&'static str>,
    pub include_dirs: Vec<PathBuf>,
    pub is_hip: bool,
    pub vendor_header: VendorHeader,
    pub binding: Binding,
}

impl Subject {
    pub fn check(&self) -> Check {
        let mut check = if self.is_hip { Check::hip() } else { Check::cuda() };
        self.headers.iter().fold(&mut check, Check::header).include("abi/include").include("abi/sample");
        check.rust(&self.rust_file, &self.rust_path).vendor_header(self.vendor_header.clone());
        check
    }

    pub fn source(&self) -> Result<String> {
        let mut source = String::new();
        if self.is_hip {
            let platform = HipPlatform::of_dependency()?;
            source = format!("#define {}\n", platform.define());
            if platform == HipPlatform::Nvidia && Toolkit::cuda()?.version.major >= 12 {
                source += include_str!("../../../build-support/embed/removed_in_cuda_12.h");
            }
        }
        Ok(self.headers.iter().fold(source, |source, header| format!("{source}#include <{header}>\n")))
    }
}

fn feature(name: &str) -> bool {
    std::env::var_os(format!("CARGO_FEATURE_{name}")).is_some()
}

fn generated(links: &str, api: &str) -> Result<PathBuf> {
    Ok(PathBuf::from(std::env::var(format!("DEP_{links}_GENERATED"))?).join(format!("{api}.items.rs")))
}

/// The headers of every build, of the feature `extras`, and of `every-part`.
fn by_feature(always: &[&'static str], extras: &[&'static str], rest: &[&'static str]) -> Vec<&'static str> {
    [always, if feature("EXTRAS") { extras } else { &[] }, if feature("EVERY_PART") { rest } else { &[] }]
        .concat()
}

pub fn all(cuda: &Toolkit) -> Result<Vec<Subject>> {
    let here = std::env::current_dir()?;
    let driver = Subject {
        name: "driver".into(),
        rust_path: "cuda_driver_sys".into(),
        rust_file: generated("CUDA_DRIVER_SYS", "cuda-driver")?,
        headers: by_feature(
            &["cuda.h"],
            &["cudaGL.h", "cudaProfiler.h"],
            &[
                "cudaEGL.h",
                "cudaTypedefs.h",
                "cudaGLTypedefs.h",
                "cudaEGLTypedefs.h",
                "cudaProfilerTypedefs.h",
            ],
        ),
        include_dirs: [&[here.join("abi/include"), here.join("abi/sample")], &cuda.include_dirs[..]].concat(),
        is_hip: false,
        vendor_header: VendorHeader {
            own: cuda.include_dirs.clone(),
            is_c: true,
            per_thread_define: Some("CUDA_API_PER_THREAD_DEFAULT_STREAM"),
            wrapper_suffixes: None,
            exclusions: EXCLUSIONS
                .iter()
                .flat_map(|(names, reason)| names.split(' ').map(|name| (name.into(), reason.to_string())))
                .collect(),
            is_for_nvcc: cuda.compiler.is_some(),
        },
        binding: if feature("LINK") { Binding::LinkedToDriver } else { Binding::Lazy },
    };
    let runtime = Subject {
        name: "runtime".into(),
        rust_path: "cuda_runtime_sys".into(),
        rust_file: generated("CUDA_RUNTIME_SYS", "cuda-runtime")?,
        headers: by_feature(
            &["cuda_runtime.h", "cuComplex.h"],
            &["GL/gl.h", "cuda_gl_interop.h", "cuda_profiler_api.h"],
            &["cuda_egl_interop.h"],
        ),
        binding: Binding::Linked,
        ..driver.clone()
    };
    let on_host = VendorHeader { is_for_nvcc: false, ..driver.vendor_header.clone() };
    let sample = Subject {
        name: "sample".into(),
        rust_path: "crate::sample".into(),
        rust_file: here.join("abi/sample/faulty.rs"),
        headers: vec!["sample.h"],
        vendor_header: VendorHeader {
            own: vec![here.join("abi/sample")],
            per_thread_define: Some("SAMPLE_PER_THREAD"),
            ..on_host.clone()
        },
        ..runtime.clone()
    };
    let nvrtc = Subject {
        name: "nvrtc".into(),
        rust_path: "cuda_driver_sys::nvrtc".into(),
        rust_file: generated("CUDA_DRIVER_SYS", "nvrtc")?,
        headers: vec!["nvrtc.h"],
        vendor_header: VendorHeader { per_thread_define: None, ..on_host },
        binding: Binding::Lazy,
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
    let hip = Toolkit::hip()?;
    let on_nvidia = HipPlatform::of_dependency()? == HipPlatform::Nvidia;
    // The CUDA types and constructors that HIP's aliases name.
    let under_hip: &[&str] = if on_nvidia { &["cuda_runtime.h"] } else { &[] };
    let runtime = Subject {
        name: "hip".into(),
        rust_path: "hip_runtime_sys".into(),
        rust_file: generated("HIP_RUNTIME_SYS", "hip")?,
        headers: [
            &["hip_in_c.h", "hip/hip_runtime_api.h", "hip/hip_vector_types.h"][..],
            under_hip,
            &["hip/library_types.h"],
        ]
        .concat(),
        include_dirs: [
            &driver.include_dirs[..if on_nvidia { driver.include_dirs.len() } else { 2 }],
            &hip.include_dirs,
        ]
        .concat(),
        is_hip: true,
        vendor_header: VendorHeader {
            own: hip.include_dirs.iter().map(|dir| dir.join("hip/")).collect(),
            per_thread_define: if on_nvidia {
                driver.vendor_header.per_thread_define
            } else {
                Some("HIP_API_PER_THREAD_DEFAULT_STREAM")
            },
            wrapper_suffixes: on_nvidia.then_some(["_hip_runtime_sys", "_hip_runtime_sys_per_thread"]),
            is_for_nvcc: false,
            ..driver.vendor_header.clone()
        },
        binding: if on_nvidia { Binding::Linked } else { driver.binding },
    };
    let hiprtc = Subject {
        name: "hiprtc".into(),
        rust_path: "hip_runtime_sys::hiprtc".into(),
        rust_file: generated("HIP_RUNTIME_SYS", "hiprtc")?,
        headers: vec!["hip_in_c.h", "hip/hiprtc.h"],
        vendor_header: VendorHeader { per_thread_define: None, ..runtime.vendor_header.clone() },
        binding: if on_nvidia { Binding::Linked } else { Binding::Lazy },
        ..runtime.clone()
    };
    Ok([runtime].into_iter().chain(feature("EXTRAS").then_some(hiprtc)).collect())
}
