//! HIP on AMD: a library, lazily bound or linked.

use cuda_hip_build::Result;
use cuda_hip_build::sys::quirks::{Foundation, Inline, Loading, PerThread, Quirks};
use cuda_hip_build::sys::{
    Api, Build, Upstream, bit_patterns, export, feature, libraries, link, locate, unusable, warn,
};

/// AMD's C declarations of `float4` and its kind lack the alignment that C++ and kernels give them.
fn is_aligned_to_size(name: &str, fields: &[&str]) -> bool {
    (fields == ["x", "y"] && name.ends_with('2')) || (fields == ["x", "y", "z", "w"] && name.ends_with('4'))
}

pub fn bind(build: &Build, foundation: Foundation) -> Result<()> {
    let (hip, target) = (&foundation.toolkit, build.target());
    let on_amd = Quirks {
        inline: Inline::Constructors,
        is_aligned_to_size: Some(is_aligned_to_size),
        ..crate::quirks()
    };
    let quirks = Quirks {
        loading: if feature("link") {
            Loading::Linked
        } else {
            Loading::Lazy(vec![libraries::lazy_hip(hip, target)])
        },
        per_thread: Some(PerThread { define: "HIP_API_PER_THREAD_DEFAULT_STREAM", inline: &[] }),
        ..on_amd.clone()
    };
    let names = crate::runtime(build, foundation.clone(), quirks)?.try_write("hip")?.contents.names;
    Upstream::offer(&[crate::offered(names.clone()).with_types(include!("../src/halves.rs"))])?;

    if feature("link") && hip.root.is_none() {
        link::impossible(Api::Hip, hip)?;
    } else if feature("link") {
        warn(&locate::older_than_bindings(Api::Hip, hip).unwrap_or_default());
        export("LINKED", "amdhip64");
        link::library(
            &libraries::amdhip64(hip, target).map_err(|fault| unusable(Api::Hip, hip, fault))?,
            target,
            "RPATH",
        )?;
    }
    if feature("hiprtc") {
        let quirks = Quirks { loading: Loading::Lazy(vec![libraries::lazy_hiprtc(hip, target)]), ..on_amd };
        let upstream = vec![Upstream { path: "crate".into(), names }];
        crate::hiprtc(build, Foundation { upstream, ..foundation }, quirks)?.try_write("hiprtc")?;
    }
    Ok(())
}
