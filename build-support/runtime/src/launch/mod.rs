//! The Rust for C++'s `<<<>>>`, which each -sys crate exports as its module `launch`.
//!
//! What is the same for every API is here. `vendor.rs` has the traits through which a crate supplies its calls.

mod builder;
mod error;
mod explain;
mod function;
mod graph;
mod linked;
mod request;
mod shape;
mod variable;
pub mod vendor;

pub use crate::kernel::{DeviceVariable, LinkedKernel, LinkedVariable};
pub use builder::Launch;
pub use error::Error;
pub use function::Function;
pub use shape::Size;
pub use variable::Variable;
