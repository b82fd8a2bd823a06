//! What the three -sys crates' build scripts, their tests and `cuda-hip-doctor` need beyond the public builders.
//!
//! It is released in step with them and is no part of the stable interface.

#![allow(missing_docs)]

mod build;

pub use crate::bindings::names::{NameKind, Names, Upstream};
pub use crate::bindings::{cannot_compile_over, quirks, saved};
#[cfg(feature = "check")]
pub use crate::check::vendor_header::{Observed, ObservedFunction, VendorHeader};
pub use build::{Build, Parts, refuse, unusable};
pub use cuda_hip_toolkit::Environment;
pub use cuda_hip_toolkit::Target;
pub use cuda_hip_toolkit::cargo::{export, feature, out_dir, warn};
pub use cuda_hip_toolkit::files::{read, write};
pub use cuda_hip_toolkit::{libraries, link, locate};

pub use crate::__names_of_bit_patterns as bit_patterns;

/// The names of the types that `cuda_hip_support::bit_patterns!` defines from the same text.
#[doc(hidden)]
#[macro_export]
macro_rules! __names_of_bit_patterns {
    ($($name:ident$(($alignment:literal))? { $($fields:tt)* })*) => { &[$(stringify!($name)),*] };
}
pub use cuda_hip_toolkit::Api;
#[cfg(feature = "cc")]
pub use cuda_hip_toolkit::driver_stub;
