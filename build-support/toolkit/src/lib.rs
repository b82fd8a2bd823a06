//! Finds a CUDA or HIP toolkit and its libraries, and talks to Cargo. It is the lowest floor of `cuda-hip-build`, which
//! re-exports the part that is stable.

#[macro_use]
mod error;

mod api;
pub mod cargo;
pub mod dependent;
#[cfg(feature = "cc")]
pub mod driver_stub;
mod environment;
pub mod files;
#[cfg(feature = "cc")]
pub mod host_compiler;
mod language;
pub mod libraries;
pub mod link;
pub mod locate;
pub mod programs;
mod target;
pub mod toolkit;
mod version;

pub use api::Api;
pub use environment::Environment;
pub use error::{Error, FailedProgram, Result};
pub use language::Language;
pub use target::Target;
pub use toolkit::{HipPlatform, Toolkit};
pub use version::Version;
