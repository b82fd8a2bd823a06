//! Binds and links the CUDA runtime of the toolkit that cuda-driver-sys chose.

use cuda_hip_build::sys::{Api, Build, Parts, Upstream, export, feature, libraries, link, locate, unusable};
use cuda_hip_build::{Result, Toolkit};

const PARTS: Parts = Parts(&[("gl", "cuda_gl_interop.h"), ("profiler", "cuda_profiler_api.h")]);

fn main() {
    Build::run(policy);
}

fn policy(build: &Build) -> Result<()> {
    let cuda = Toolkit::cuda()?;
    cuda.export("")?;
    let in_toolkit = |fault| unusable("CUDA", &cuda, fault);

    if build.generates() {
        locate::check_runtime(&cuda, build.target()).map_err(in_toolkit)?;
        locate::require_headers(&cuda, &PARTS.headers()).map_err(in_toolkit)?;
    }
    let driver = Upstream::of_dependency("cuda_driver_sys", "cuda-driver")?;
    build.bindings(&Api {
        features: PARTS.features(),
        per_thread_define: Some("CUDA_API_PER_THREAD_DEFAULT_STREAM"),
        upstream: vec![&driver],
        // These only build the names of a struct's versions.
        excluded: &["RESOURCE_ABI_.*"],
        ..Api::new("cuda-runtime", &cuda, "cudaError_t")
    })?;

    if cuda.root.is_none() {
        return link::impossible("CUDA", &cuda);
    }
    let cudart = libraries::cudart(&cuda, build.target(), feature("shared")).map_err(in_toolkit)?;
    export("CUDART", if cudart.is_static { "static" } else { "shared" });
    link::library(&cudart, build.target())
}
