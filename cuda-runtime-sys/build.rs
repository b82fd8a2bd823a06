//! Binds and links the CUDA runtime of the toolkit that cuda-driver-sys chose.

use cuda_hip_build::sys::quirks::{Foundation, Inline, Language, PerThread, Quirks};
use cuda_hip_build::sys::{
    Api, Build, Parts, Upstream, bit_patterns, export, feature, libraries, link, locate, unusable, warn,
};
use cuda_hip_build::{Bindings, Result, Toolkit};

const PARTS: Parts =
    Parts(&[("gl", "cuda_gl_interop.h"), ("egl", "cuda_egl_interop.h"), ("profiler", "cuda_profiler_api.h")]);

fn main() {
    Build::run(policy);
}

fn quirks() -> Quirks {
    Quirks {
        language: Language::C,
        bound_folder: Some(""),
        features: PARTS.features(),
        per_thread: Some(PerThread { define: "CUDA_API_PER_THREAD_DEFAULT_STREAM", inline: &[] }),
        inline: Inline::Constructors,
        // These lists are kept by hand: a header does not say which records can be compared or have a default, nor
        // which fields another release has in a union.
        comparable: &["dim3", "cudaChannelFormatDesc"],
        own_default: &["dim3"],
        in_a_union_elsewhere: &[("cudaMemLocation", "id"), ("cudaKernelNodeParamsV2", "func")],
        ..Quirks::default()
    }
}

fn policy(build: &Build) -> Result<()> {
    let cuda = Toolkit::cuda()?;
    cuda.export("")?;
    let in_toolkit = |fault| unusable(Api::Cuda, &cuda, fault);

    if build.generates_cuda()? {
        locate::check_runtime(&cuda, build.target()).map_err(in_toolkit)?;
        locate::require_headers(&cuda, &PARTS.headers()).map_err(in_toolkit)?;
    }
    let driver = Upstream::written_as("cuda_driver_sys", "cuda-driver")?;
    let runtime = Bindings::cuda()
        .for_sys_crate(
            Foundation { upstream: vec![driver.clone()], ..Foundation::on(cuda.clone()) },
            quirks(),
        )
        .header(build.wrapper("cuda-runtime.h")?)
        // cudart is always linked, so nothing ever stands in for it.
        .status("cudaError_t", "cudaErrorInsufficientDriver", "cudaErrorInsufficientDriver")
        .skip("RESOURCE_ABI_*", "it only builds the names of a struct's versions")
        .try_write("cuda-runtime")?;
    let runtime = Upstream { path: "::cuda_runtime_sys".into(), names: runtime.contents.names };
    Upstream::offer(&[
        runtime.with_types(include!("src/halves.rs")),
        Upstream { path: "::cuda_runtime_sys::__driver".into(), ..driver },
    ])?;

    if cuda.root.is_none() {
        return link::impossible(Api::Cuda, &cuda);
    }
    let cudart = libraries::cudart(&cuda, build.target(), feature("shared")).map_err(in_toolkit)?;
    warn(&locate::older_than_bindings(Api::Cuda, &cuda).unwrap_or_default());
    export("CUDART", if cudart.is_static { "static" } else { "shared" });
    link::library(&cudart, build.target(), "RPATH").map(drop)
}
