//! The mechanism behind the three -sys crates' build scripts and `cuda-hip-doctor`.
//!
//! It is released in step with them and is no part of the stable interface.

#![allow(missing_docs)]

mod api;
mod build;
#[cfg(feature = "bindgen")]
pub mod generate;
#[cfg(feature = "cc")]
pub mod hip_nvidia;
pub mod libraries;
pub mod link;
pub mod locate;
mod names;
pub mod saved;

pub use crate::cargo::{export, feature};
#[cfg(feature = "check")]
pub use crate::check::whole::{Observed, ObservedFunction, Whole};
pub use crate::environment::Environment;
pub use crate::target::Target;
pub use api::{Api, Bindings, Upstream};
pub use build::{Build, Parts, refuse, unusable};
pub use names::{Kind, Names};
