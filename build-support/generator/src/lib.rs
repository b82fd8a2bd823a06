//! Turns C and C++ declarations into Rust. It is the middle floor of `cuda-hip-build`, and has no stable interface.
//!
//! ```text
//! input -> import -> model -> emit -> contents -> output
//!                            saved <-> contents
//! ```

pub mod contents;
pub mod input;
pub mod module_path;
pub mod names;
pub mod output;
pub mod parameters;
pub mod patterns;
pub mod saved;
pub mod sys;
pub mod upstream;

#[cfg(feature = "libclang")]
pub mod emit;
#[cfg(feature = "libclang")]
pub mod import;
#[cfg(feature = "libclang")]
pub mod model;

#[cfg(feature = "wrappers")]
pub mod binaries;
#[cfg(feature = "wrappers")]
pub mod wrappers;

/// It changes whenever this package's code does. Cargo keeps a dependent's `OUT_DIR` then, and with a dependency by git or by
/// path the version need not change, so a stored model is only good with this.
pub const BUILD_ID: &str = env!("CUDA_HIP_GENERATOR_BUILD");
