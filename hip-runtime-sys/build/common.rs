//! What both platforms have.

use cuda_hip_generator::input::{Quirks, Status, ToolkitHeader, Toolkits};
use cuda_hip_generator::names::Names;
use cuda_hip_generator::sys::Build;
use cuda_hip_generator::upstream::UpstreamModule;
use cuda_hip_toolkit::Result;

/// Macros that serve the headers themselves, and look like constants. Nothing else marks them.
const INTERNAL: [&str; 4] =
    ["DEPRECATED_MSG", "HIP_DEPRECATED_MSG", "GENERIC_GRID_LAUNCH", "USE_PEER_NON_UNIFIED"];

fn quirks() -> Quirks {
    Quirks {
        // These lists are kept by hand: a header does not say which records can be compared or have a default, nor
        // which fields another release has in a union.
        comparable: &["dim3", "hipUUID_t", "hipChannelFormatDesc"],
        own_default: &["dim3"],
        in_a_union_elsewhere: &[
            ("hipMemLocation", "id"),
            ("hipPointerAttribute_t", "memoryType"),
            ("hipPointerAttribute_t", "type_"),
        ],
        ..Quirks::default()
    }
}

/// This crate's own names, as siblings build on them.
pub fn exported(names: Names) -> UpstreamModule {
    // src/complex.rs defines these, and siblings would otherwise define their own.
    UpstreamModule::at(&["hip_runtime_sys"], names).with_types(&[
        "hipComplex",
        "hipFloatComplex",
        "hipDoubleComplex",
    ])
}

fn header(build: &Build, name: &str, toolkits: &Toolkits, status: Status) -> Result<ToolkitHeader> {
    Ok(ToolkitHeader {
        folder: "hip/",
        statuses: vec![status],
        skips: INTERNAL.map(|name| (name, "it serves the header itself")).into(),
        quirks: quirks(),
        ..ToolkitHeader::new(build.wrapper(name)?, toolkits.clone())
    })
}

pub fn runtime(build: &Build, toolkits: &Toolkits) -> Result<ToolkitHeader> {
    header(build, "hip.h", toolkits, Status::new("hipError_t", "hipErrorNotInitialized", "hipErrorNotFound"))
}

pub fn hiprtc(build: &Build, toolkits: &Toolkits) -> Result<ToolkitHeader> {
    let status = Status::new("hiprtcResult", "HIPRTC_ERROR_INTERNAL_ERROR", "HIPRTC_ERROR_INTERNAL_ERROR");
    header(build, "hiprtc.h", toolkits, status)
}
