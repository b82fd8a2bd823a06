//! What the three -sys crates' build scripts share.

mod bindings;
mod build;
mod vectors;

pub use bindings::SysBindings;
pub use build::{Build, OptionalHeaders, unusable};

/// The names of the types that `cuda_hip_support::bit_patterns!` defines from the same text.
#[macro_export]
macro_rules! bit_patterns {
    ($($name:ident$(($alignment:literal))? { $($fields:tt)* })*) => { &[$(stringify!($name)),*] };
}
pub use vectors::write_plain_vectors;
