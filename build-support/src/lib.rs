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

mod bindings;
#[cfg(feature = "check")]
#[allow(missing_docs)]
mod check;
#[cfg(feature = "kernels")]
mod jobs;
#[cfg(feature = "kernels")]
mod kernels;
mod sources;
#[doc(hidden)]
pub mod sys;

pub use bindings::{Bindings, Generated};
#[cfg(feature = "check")]
pub use check::Check;
pub use cuda_hip_toolkit::dependent::{emit_cfgs, emit_rpath};
pub use cuda_hip_toolkit::{Error, HipPlatform, Result, Toolkit, Version};
#[cfg(feature = "kernels")]
pub use kernels::{Kernels, Output};
