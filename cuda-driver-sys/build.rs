//! Chooses the CUDA toolkit for the whole build, and binds the driver API and NVRTC.

use cuda_hip_build::sys::quirks::{Foundation, Language, Loading, PerThread, Quirks};
use cuda_hip_build::sys::{Build, Parts, Upstream, feature, libraries};
use cuda_hip_build::{Bindings, Result};

const PARTS: Parts = Parts(&[
    ("gl", "cudaGL.h"),
    ("egl", "cudaEGL.h"),
    ("profiler", "cudaProfiler.h"),
    ("typedefs", "cudaTypedefs.h"),
]);
const NVRTC: Parts = Parts(&[("nvrtc", "nvrtc.h")]);

fn main() {
    Build::run(policy);
}

fn policy(build: &Build) -> Result<()> {
    let cuda = build.locate_cuda([PARTS.headers(), NVRTC.headers()].concat())?;
    cuda.export("")?;
    let foundation = Foundation::on(cuda.clone());
    let in_c = Quirks { language: Language::C, bound_folder: Some(""), ..Quirks::default() };

    let quirks = Quirks {
        features: PARTS.features(),
        loading: if feature("link") {
            Loading::Linked
        } else {
            Loading::Lazy(vec![libraries::lazy_driver(build.target())])
        },
        per_thread: Some(PerThread {
            define: "CUDA_API_PER_THREAD_DEFAULT_STREAM",
            inline: &[("cuGetProcAddress", "let flags = crate::prefer_per_thread(flags);")],
        }),
        // These lists are kept by hand: a header does not say which records can be compared, nor which fields another
        // release has in a union.
        comparable: &["CUuuid_st"],
        in_a_union_elsewhere: &[("CUmemLocation_st", "id")],
        ..in_c.clone()
    };
    let driver = Bindings::cuda()
        .for_sys_crate(foundation.clone(), quirks)
        .header(build.wrapper("cuda-driver.h")?)
        .status("CUresult", "CUDA_ERROR_NOT_INITIALIZED", "CUDA_ERROR_NOT_FOUND")
        .skip("RESOURCE_ABI_*", "it only builds the names of a struct's versions")
        .try_write("cuda-driver")?;
    #[cfg(feature = "link")]
    cuda_hip_build::sys::driver_stub::link(&cuda, build.target(), driver.contents.names.symbols())?;

    if feature("nvrtc") {
        Bindings::cuda()
            .for_sys_crate(
                foundation,
                Quirks {
                    loading: Loading::Lazy(vec![libraries::lazy_nvrtc(&cuda, build.target())?]),
                    ..in_c
                },
            )
            .header(build.wrapper("nvrtc.h")?)
            .status("nvrtcResult", "NVRTC_ERROR_INTERNAL_ERROR", "NVRTC_ERROR_INTERNAL_ERROR")
            .try_write("nvrtc")?;
    }
    Upstream::offer(&[Upstream { path: "::cuda_driver_sys".into(), names: driver.contents.names }])
}
