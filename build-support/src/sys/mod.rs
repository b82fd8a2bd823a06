//! What the three -sys crates' build scripts, their tests and `cuda-hip-doctor` need beyond the public builders.
//!
//! It is released in step with them and is no part of the stable interface.

#![allow(missing_docs)]

mod build;

pub use crate::bindings::names::{Kind, Names, Upstream};
pub use crate::bindings::{cannot_compile_over, quirks, saved};
pub use crate::cargo::{export, feature, out_dir, warn};
#[cfg(feature = "check")]
pub use crate::check::vendor_header::{Observed, ObservedFunction, VendorHeader};
pub use crate::environment::Environment;
pub use crate::files::{read, run, write};
pub use crate::target::Target;
pub use crate::toolkit::{libraries, link, locate};
pub use build::{Build, Parts, refuse, unusable};
