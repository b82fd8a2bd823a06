//! Binds HIP and hiprtc for the platform that `HIP_PLATFORM` names.

use cuda_hip_build::sys::{Api, Build, Parts, Upstream, export, feature, libraries, link, locate, unusable};
use cuda_hip_build::{HipPlatform, Result, Toolkit};

const HIPRTC: Parts = Parts(&[("hiprtc", "hip/hiprtc.h")]);

/// Macros that serve the headers themselves, and look like constants. Nothing else marks them.
const INTERNAL: &str = "(HIP_)?DEPRECATED_MSG|GENERIC_GRID_LAUNCH|USE_PEER_NON_UNIFIED";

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
    let api =
        |name, status| Api { hip: Some(platform), excluded: &[INTERNAL], ..Api::new(name, &hip, status) };
    let (runtime, hiprtc) = (api("hip", "hipError_t"), api("hiprtc", "hiprtcResult"));
    match platform {
        HipPlatform::Amd => on_amd(build, &hip, runtime, hiprtc),
        HipPlatform::Nvidia => on_nvidia(build, runtime, hiprtc),
    }
}

fn on_amd(build: &Build, hip: &Toolkit, runtime: Api, hiprtc: Api) -> Result<()> {
    let target = build.target();
    let runtime =
        build.bindings(&Api { per_thread_define: Some("HIP_API_PER_THREAD_DEFAULT_STREAM"), ..runtime })?;
    if !feature("link") {
        link::lazily("hip", &libraries::lazy_hip(hip, target))?;
    } else if hip.root.is_none() {
        link::impossible("HIP", hip)?;
    } else {
        export("LINKED", "amdhip64");
        link::library(
            &libraries::amdhip64(hip, target).map_err(|fault| unusable("HIP", hip, fault))?,
            target,
        )?;
    }
    if feature("hiprtc") {
        build
            .bindings(&Api { upstream: vec![&Upstream { path: "crate", names: runtime.names }], ..hiprtc })?;
        link::lazily("hiprtc", &libraries::lazy_hiprtc(hip, target))?;
    }
    Ok(())
}

#[cfg(not(feature = "nvidia"))]
fn on_nvidia(_: &Build, _: Api, _: Api) -> Result<()> {
    cuda_hip_build::sys::refuse(
        "HIP_PLATFORM=nvidia needs the feature `nvidia` of hip-runtime-sys. Turn it on, or unset the variable.",
    )
}

#[cfg(feature = "nvidia")]
fn on_nvidia(build: &Build, runtime: Api, hiprtc: Api) -> Result<()> {
    use cuda_hip_build::sys::hip_nvidia;

    let cuda = Toolkit::cuda()?;
    hip_nvidia::export_cuda(&cuda)?;
    let driver = Upstream::of_dependency("cuda_driver_sys", "cuda-driver")?;
    let cudart = Upstream::of_dependency("cuda_runtime_sys", "cuda-runtime")?;
    let runtime = Api {
        cuda: Some(&cuda),
        per_thread_define: Some("CUDA_API_PER_THREAD_DEFAULT_STREAM"),
        upstream: vec![&cudart, &driver],
        reexported: cudart.vector_names(),
        // HIP 5.2 wraps texture references, which CUDA 12 removed.
        excluded: if cuda.version.major < 12 {
            &[INTERNAL]
        } else {
            &[INTERNAL, "hipBindTexture.*|hipGetTextureAlignmentOffset"]
        },
        ..runtime
    };
    hip_nvidia::require_cuda_headers(&cuda)?;
    let bindings = build.bindings(&runtime)?;
    hip_nvidia::compile(
        &runtime,
        &bindings,
        "hip/nvidia_detail/nvidia_hip_runtime_api.h",
        (&driver, "cuda.h"),
    )?;

    if feature("hiprtc") {
        let nvrtc = Upstream::of_dependency("cuda_driver_sys::nvrtc", "nvrtc")?;
        let own = Upstream { path: "crate", names: bindings.names };
        let hiprtc = Api { cuda: Some(&cuda), upstream: vec![&own, &nvrtc, &driver], ..hiprtc };
        hip_nvidia::compile(
            &hiprtc,
            &build.bindings(&hiprtc)?,
            "hip/nvidia_detail/nvidia_hiprtc.h",
            (&nvrtc, "nvrtc.h"),
        )?;
    }
    Ok(())
}
