//! Binds and links the CUDA runtime of the toolkit that cuda-driver-sys chose.

use cuda_hip_generator::bit_patterns;
use cuda_hip_generator::input::{Inline, PerThread, Quirks, Status, ToolkitHeader, Toolkits};
use cuda_hip_generator::output::Loading;
use cuda_hip_generator::sys::{Build, OptionalHeaders, SysBindings, unusable, write_plain_vectors};
use cuda_hip_generator::upstream::UpstreamModule;
use cuda_hip_toolkit::cargo::{export, feature, warn};
use cuda_hip_toolkit::{Api, Result, Toolkit, libraries, link, locate};

const OPTIONAL: OptionalHeaders = OptionalHeaders(&[
    ("gl", "cuda_gl_interop.h"),
    ("egl", "cuda_egl_interop.h"),
    ("profiler", "cuda_profiler_api.h"),
]);

fn main() {
    Build::run(policy);
}

fn quirks() -> Quirks {
    Quirks {
        per_thread: Some(PerThread { define: "CUDA_API_PER_THREAD_DEFAULT_STREAM", inline: &[] }),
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
        locate::require_headers(&cuda, &OPTIONAL.headers()).map_err(in_toolkit)?;
    }
    let driver = UpstreamModule::written_as("cuda_driver_sys", "cuda-driver")?;
    let header = ToolkitHeader {
        features: OPTIONAL.features(),
        upstream: vec![driver.clone()],
        // cudart is always linked, so nothing ever stands in for it.
        statuses: vec![Status::new(
            "cudaError_t",
            "cudaErrorInsufficientDriver",
            "cudaErrorInsufficientDriver",
        )],
        skips: vec![("RESOURCE_ABI_*", "it only builds the names of a struct's versions")],
        inline: Inline::Constructors,
        quirks: quirks(),
        ..ToolkitHeader::new(build.wrapper("cuda-runtime.h")?, Toolkits::cuda(cuda.clone()))
    };
    let names = SysBindings::of("cuda-runtime", &header)?.write(Loading::Plain, vec![])?;
    write_plain_vectors(&names)?;
    names.emit_cfgs(&["cudaLaunchKernelExC"]);
    UpstreamModule::export(&[
        UpstreamModule::at(&["cuda_runtime_sys"], names).with_types(include!("src/halves.rs")),
        UpstreamModule::at(&["cuda_runtime_sys", "__driver"], driver.names),
    ])?;

    if cuda.root.is_none() {
        return link::impossible(Api::Cuda, &cuda);
    }
    let cudart = libraries::cudart(&cuda, build.target(), feature("shared")).map_err(in_toolkit)?;
    warn(&locate::older_than_bindings(Api::Cuda, &cuda).unwrap_or_default());
    export("CUDART", if cudart.is_static { "static" } else { "shared" });
    link::library(&cudart, build.target(), "RPATH").map(drop)
}
