//! Chooses the CUDA toolkit for the whole build, and binds the driver API and NVRTC.

use cuda_hip_generator::input::{PerThread, Quirks, Status, ToolkitHeader, Toolkits};
use cuda_hip_generator::output::Loading;
use cuda_hip_generator::sys::{Build, OptionalHeaders, SysBindings};
use cuda_hip_generator::upstream::UpstreamModule;
use cuda_hip_toolkit::cargo::feature;
use cuda_hip_toolkit::{Result, libraries};

const OPTIONAL: OptionalHeaders = OptionalHeaders(&[
    ("gl", "cudaGL.h"),
    ("egl", "cudaEGL.h"),
    ("profiler", "cudaProfiler.h"),
    ("typedefs", "cudaTypedefs.h"),
]);
const NVRTC: OptionalHeaders = OptionalHeaders(&[("nvrtc", "nvrtc.h")]);

fn main() {
    Build::run(policy);
}

fn quirks() -> Quirks {
    Quirks {
        per_thread: Some(PerThread {
            define: "CUDA_API_PER_THREAD_DEFAULT_STREAM",
            inline: &[("cuGetProcAddress", "let flags = crate::prefer_per_thread(flags);")],
        }),
        // These lists are kept by hand: a header does not say which records can be compared, nor which fields another
        // release has in a union.
        comparable: &["CUuuid_st"],
        in_a_union_elsewhere: &[("CUmemLocation_st", "id")],
        ..Quirks::default()
    }
}

fn policy(build: &Build) -> Result<()> {
    let cuda = build.locate_cuda([OPTIONAL.headers(), NVRTC.headers()].concat())?;
    cuda.export("")?;
    let toolkits = Toolkits::cuda(cuda.clone());

    let header = ToolkitHeader {
        features: OPTIONAL.features(),
        statuses: vec![Status::new("CUresult", "CUDA_ERROR_NOT_INITIALIZED", "CUDA_ERROR_NOT_FOUND")],
        skips: vec![("RESOURCE_ABI_*", "it only builds the names of a struct's versions")],
        quirks: quirks(),
        ..ToolkitHeader::new(build.wrapper("cuda-driver.h")?, toolkits.clone())
    };
    let loading = match feature("link") {
        true => Loading::Linked,
        false => Loading::Lazy(vec![libraries::lazy_driver(build.target())]),
    };
    let names = SysBindings::of("cuda-driver", &header)?.write(loading, vec![])?;
    names.emit_cfgs(&["cuLaunchKernelEx", "cuGetProcAddress_v2"]);
    #[cfg(feature = "link")]
    cuda_hip_toolkit::driver_stub::link(&cuda, build.target(), names.symbols())?;

    if feature("nvrtc") {
        let header = ToolkitHeader {
            statuses: vec![Status::new(
                "nvrtcResult",
                "NVRTC_ERROR_INTERNAL_ERROR",
                "NVRTC_ERROR_INTERNAL_ERROR",
            )],
            ..ToolkitHeader::new(build.wrapper("nvrtc.h")?, toolkits)
        };
        let loading = Loading::Lazy(vec![libraries::lazy_nvrtc(&cuda, build.target())?]);
        SysBindings::of("nvrtc", &header)?.write(loading, vec![])?;
    }
    UpstreamModule::export(&[UpstreamModule::at(&["cuda_driver_sys"], names)])
}
