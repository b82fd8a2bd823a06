//! Binds HIP and hiprtc for the platform that `HIP_PLATFORM` names.

mod amd;
mod common;
#[cfg(feature = "nvidia")]
mod nvidia;

use cuda_hip_generator::input::Toolkits;
use cuda_hip_generator::sys::{Build, OptionalHeaders};
use cuda_hip_toolkit::cargo::export;
use cuda_hip_toolkit::{HipPlatform, Result, locate};

const HIPRTC: OptionalHeaders = OptionalHeaders(&[("hiprtc", "hip/hiprtc.h")]);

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
    let toolkits = Toolkits { main: hip, platform: Some(platform), cuda_under_hip: None };
    match platform {
        HipPlatform::Amd => amd::bind(build, toolkits),
        #[cfg(feature = "nvidia")]
        HipPlatform::Nvidia => nvidia::bind(build, toolkits),
        #[cfg(not(feature = "nvidia"))]
        HipPlatform::Nvidia => cuda_hip_toolkit::bail!(
            "HIP_PLATFORM=nvidia needs the feature `nvidia` of hip-runtime-sys. Turn it on, or unset the variable."
        ),
    }
}
