//! Version gates and run-time paths for a dependent's build script.

use crate::cargo;
use crate::error::Result;
use crate::toolkit::{HIP, HipPlatform, RUNTIME, Toolkit};
use crate::version::Version;

/// Sets `cfg(cuda_at_least = "12.4")`, `cfg(hip_at_least = "6.0")` and `cfg(hip_platform = "amd")` or
/// `"nvidia"`, and declares them so that rustc does not warn.
///
/// The gates of an API that is not a direct dependency are all false.
pub fn emit_cfgs() {
    for (cfg, toolkit) in [("cuda_at_least", Toolkit::cuda()), ("hip_at_least", Toolkit::hip())] {
        let version = toolkit.map_or(Version::new(0, 0), |toolkit| toolkit.version);
        // Declaring each value, and not `any()`, lets rustc point out "12" or "12.4.1", which would never match.
        let gates = gates(version);
        let quoted: Vec<_> = gates.iter().map(|gate| format!("\"{gate}\"")).collect();
        println!("cargo::rustc-check-cfg=cfg({cfg}, values({}))", quoted.join(", "));
        for gate in gates.iter().filter(|gate| **gate <= version) {
            println!("cargo::rustc-cfg={cfg}=\"{gate}\"");
        }
    }
    println!("cargo::rustc-check-cfg=cfg(hip_platform, values(\"amd\", \"nvidia\"))");
    if let Ok(platform) = HipPlatform::of_dependency() {
        println!("cargo::rustc-cfg=hip_platform=\"{}\"", platform.name());
    }
}

/// Every version that source code may name, including those that are newer than `installed`.
fn gates(installed: Version) -> Vec<Version> {
    let (majors, minors) = (installed.major.max(13) + 10, Version::MOST_MINORS.max(installed.minor));
    (1..=majors).flat_map(|major| (0..=minors).map(move |minor| Version::new(major, minor))).collect()
}

/// Lets this package's executables, tests and shared libraries find a shared cudart, `libamdhip64` or a
/// sibling crate's linked library with no `LD_LIBRARY_PATH`.
///
/// Call it in the package that makes the final binary: Cargo does not pass it on. It does nothing when
/// those libraries are static or lazily bound, or on Windows. It never adds the driver stub.
pub fn emit_rpath() {
    cargo::or_exit(try_emit_rpath());
}

fn try_emit_rpath() -> Result<()> {
    let is_rpath = |name: &str| {
        [RUNTIME, HIP].iter().any(|prefix| name.strip_prefix(prefix) == Some("RPATH"))
            || (name.starts_with("DEP_") && name.contains("_CUDA_HIP_RPATH_"))
    };
    for (name, dir) in std::env::vars_os() {
        if name.to_str().is_some_and(is_rpath) {
            add_rpath(cargo::text(dir.as_ref())?)?;
        }
    }
    Ok(())
}

pub fn add_rpath(dir: &str) -> Result<()> {
    if dir.contains('$') {
        bail!("{dir} cannot be a run-time path: the loader gives `$` a meaning");
    }
    // `-Wl,` would split the path at a comma.
    for argument in ["-Xlinker", "-rpath", "-Xlinker", dir] {
        println!("cargo::rustc-link-arg={argument}");
    }
    Ok(())
}
