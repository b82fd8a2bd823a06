//! What an input declares, as Rust will have it. The importers make it and the emitter writes it. It knows no vendor.

mod claims;
mod edits;
pub mod identifiers;
mod items;
mod primitive;

pub use claims::{Claim, ClaimKind};
pub use items::*;
pub use primitive::Primitive;
