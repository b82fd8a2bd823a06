//! Build-script support for crates that depend on `cuda-driver-sys`, `cuda-runtime-sys` or
//! `hip-runtime-sys`.
//!
//! Nothing here searches for a toolkit. It reads the one that those crates chose, so the version gates,
//! the kernels and the bindings cannot disagree. Cargo passes that choice to direct dependents only.
//!
//! ```no_run
//! // build.rs
//! cuda_hip_build::emit_cfgs(); // #[cfg(cuda_at_least = "12.4")]
//! cuda_hip_build::emit_rpath(); // for the features `shared` and `link`
//! cuda_hip_build::Kernels::cuda().file("src/scale.cu").compile("scale");
//! cuda_hip_build::Bindings::cuda().header("src/scale.h").write("scale");
//! ```

#![warn(missing_docs)]

#[cfg(feature = "siblings")]
mod bindings;
#[cfg(feature = "siblings")]
mod cpp_settings;
#[cfg(feature = "siblings")]
mod headers;
#[cfg(feature = "siblings")]
mod sys_crate;
#[cfg(feature = "siblings")]
pub use {bindings::Bindings, headers::Generated};

#[cfg(feature = "kernels")]
mod compile;
#[cfg(feature = "kernels")]
mod kernels;
#[cfg(feature = "kernels")]
mod outputs;
#[cfg(feature = "kernels")]
mod saved_modules;
#[cfg(feature = "kernels")]
mod typed;
#[cfg(feature = "kernels")]
pub use {compile::file_options::FileOptions, compile::settings::Output, kernels::Kernels};

#[cfg(feature = "check")]
mod check;
#[cfg(feature = "check")]
pub use check::Check;
/// For the tests of the three -sys crates.
#[cfg(feature = "check")]
#[doc(hidden)]
pub use check::cpp::vendor_header::{Observed, ObservedFunction, VendorHeader};

pub use cuda_hip_toolkit::dependent::{emit_cfgs, emit_rpath};
pub use cuda_hip_toolkit::{Error, HipPlatform, Result, Toolkit, Version};
