//! Binds HIP and hiprtc for the platform that `HIP_PLATFORM` names.

mod amd;
#[cfg(feature = "nvidia")]
mod nvidia;

use cuda_hip_build::sys::quirks::{Foundation, Language, Quirks};
use cuda_hip_build::sys::{Build, Names, Parts, Upstream, export, locate};
use cuda_hip_build::{Bindings, HipPlatform, Result};

const HIPRTC: Parts = Parts(&[("hiprtc", "hip/hiprtc.h")]);

/// Macros that serve the headers themselves, and look like constants. Nothing else marks them.
const INTERNAL: [&str; 4] =
    ["DEPRECATED_MSG", "HIP_DEPRECATED_MSG", "GENERIC_GRID_LAUNCH", "USE_PEER_NON_UNIFIED"];

fn main() {
    Build::run(policy);
}

fn policy(build: &Build) -> Result<()> {
    let platform = locate::hip_platform(&build.environment)?;
    export("PLATFORM", platform.name());
    println!("cargo::rustc-check-cfg=cfg(hip_platform, values(\"amd\", \"nvidia\"))");
    println!("cargo::rustc-cfg=hip_platform=\"{}\"", platform.name());

    let hip = build.locate_hip(platform, HIPRTC.headers())?;
    hip.export("")?;
    let foundation = Foundation { platform: Some(platform), ..Foundation::on(hip) };
    match platform {
        HipPlatform::Amd => amd::bind(build, foundation),
        #[cfg(feature = "nvidia")]
        HipPlatform::Nvidia => nvidia::bind(build, foundation),
        #[cfg(not(feature = "nvidia"))]
        HipPlatform::Nvidia => cuda_hip_build::sys::refuse(
            "HIP_PLATFORM=nvidia needs the feature `nvidia` of hip-runtime-sys. Turn it on, or unset the variable.",
        ),
    }
}

/// What both platforms have.
fn quirks() -> Quirks {
    Quirks {
        language: Language::C,
        bound_folder: Some("hip/"),
        // These lists are kept by hand: a header does not say which records can be compared or have a default, nor
        // which fields another release has in a union.
        comparable: &["dim3", "hipUUID_t", "hipChannelFormatDesc"],
        own_default: &["dim3"],
        in_a_union_elsewhere: &[
            ("hipMemLocation", "id"),
            ("hipPointerAttribute_t", "memoryType"),
            ("hipPointerAttribute_t", "type_"),
        ],
        ..Quirks::default()
    }
}

/// This crate's own names, as siblings build on them.
fn offered(names: Names) -> Upstream {
    // src/complex.rs defines these, and siblings would otherwise define their own.
    Upstream { path: "::hip_runtime_sys".into(), names }.with_types(&[
        "hipComplex",
        "hipFloatComplex",
        "hipDoubleComplex",
    ])
}

fn api(build: &Build, header: &str, foundation: Foundation, quirks: Quirks) -> Result<Bindings> {
    let mut bindings = Bindings::hip();
    bindings.for_sys_crate(foundation, quirks).header(build.wrapper(header)?);
    for name in INTERNAL {
        bindings.skip(name, "it serves the header itself");
    }
    Ok(bindings)
}

fn runtime(build: &Build, foundation: Foundation, quirks: Quirks) -> Result<Bindings> {
    let mut bindings = api(build, "hip.h", foundation, quirks)?;
    bindings.status("hipError_t", "hipErrorNotInitialized", "hipErrorNotFound");
    Ok(bindings)
}

fn hiprtc(build: &Build, foundation: Foundation, quirks: Quirks) -> Result<Bindings> {
    let mut bindings = api(build, "hiprtc.h", foundation, quirks)?;
    bindings.status("hiprtcResult", "HIPRTC_ERROR_INTERNAL_ERROR", "HIPRTC_ERROR_INTERNAL_ERROR");
    Ok(bindings)
}
