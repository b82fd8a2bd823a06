//! The C++ side of a check: what the user's source declares, and its compiler's answers to questions about that.

mod answers;
mod asking;
mod candidates;
pub mod compilation;
mod device_layouts;
mod devices;
pub mod inventory;
mod keeping;
mod nvcc;
mod objections;
pub mod plan;
pub mod question;
mod records;
mod spellings;
mod tokens;
pub mod vendor_header;
