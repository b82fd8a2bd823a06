//! Chooses the CUDA toolkit for the whole build, and binds the driver API and NVRTC.

use cuda_hip_build::Result;
use cuda_hip_build::sys::{Api, Build, Parts, feature, libraries, link};

const PARTS: Parts = Parts(&[("gl", "cudaGL.h"), ("profiler", "cudaProfiler.h")]);
const NVRTC: Parts = Parts(&[("nvrtc", "nvrtc.h")]);

fn main() {
    Build::run(policy);
}

fn policy(build: &Build) -> Result<()> {
    let cuda = build.locate_cuda([PARTS.headers(), NVRTC.headers()].concat())?;
    cuda.export("")?;

    let _driver = build.bindings(&Api {
        features: PARTS.features(),
        per_thread_define: Some("CUDA_API_PER_THREAD_DEFAULT_STREAM"),
        per_thread_inline: &[("cuGetProcAddress", "let flags = crate::prefer_per_thread(flags);")],
        // These only build the names of a struct's versions.
        excluded: &["RESOURCE_ABI_.*"],
        ..Api::new("cuda-driver", &cuda, "CUresult")
    })?;
    #[cfg(feature = "link")]
    link::driver(&cuda, build.target(), &_driver.names)?;
    link::lazily("cuda-driver", &libraries::lazy_driver(build.target()))?;

    if feature("nvrtc") {
        build.bindings(&Api::new("nvrtc", &cuda, "nvrtcResult"))?;
        link::lazily("nvrtc", &libraries::lazy_nvrtc(&cuda, build.target())?)?;
    }
    Ok(())
}
