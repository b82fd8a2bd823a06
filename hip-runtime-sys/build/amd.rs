//! HIP on AMD: a library, lazily bound or linked.

use crate::common;
use cuda_hip_generator::bit_patterns;
use cuda_hip_generator::input::{Inline, PerThread, ToolkitHeader, Toolkits};
use cuda_hip_generator::output::Loading;
use cuda_hip_generator::sys::{Build, SysBindings, unusable, write_plain_vectors};
use cuda_hip_generator::upstream::UpstreamModule;
use cuda_hip_toolkit::cargo::{export, feature, warn};
use cuda_hip_toolkit::{Api, Result, libraries, link, locate};

/// AMD's C declarations of `float4` and its kind lack the alignment that C++ and kernels give them.
fn is_aligned_to_size(name: &str, fields: &[&str]) -> bool {
    (fields == ["x", "y"] && name.ends_with('2')) || (fields == ["x", "y", "z", "w"] && name.ends_with('4'))
}

fn on_amd(mut header: ToolkitHeader) -> ToolkitHeader {
    header.inline = Inline::Constructors;
    header.quirks.is_aligned_to_size = Some(is_aligned_to_size);
    header
}

pub fn bind(build: &Build, toolkits: Toolkits) -> Result<()> {
    let (hip, target) = (&toolkits.main, build.target());
    let mut header = on_amd(common::runtime(build, &toolkits)?);
    header.quirks.per_thread = Some(PerThread { define: "HIP_API_PER_THREAD_DEFAULT_STREAM", inline: &[] });
    let loading =
        if feature("link") { Loading::Linked } else { Loading::Lazy(vec![libraries::lazy_hip(hip, target)]) };
    let names = SysBindings::of("hip", &header)?.write(loading, vec![])?;
    write_plain_vectors(&names)?;
    names.emit_cfgs(&["hipModuleLaunchCooperativeKernel"]);
    UpstreamModule::export(&[common::exported(names.clone()).with_types(include!("../src/halves.rs"))])?;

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
        let mut header = on_amd(common::hiprtc(build, &toolkits)?);
        header.upstream = vec![UpstreamModule::at(&["crate"], names)];
        SysBindings::of("hiprtc", &header)?
            .write(Loading::Lazy(vec![libraries::lazy_hiprtc(hip, target)]), vec![])?;
    }
    Ok(())
}
