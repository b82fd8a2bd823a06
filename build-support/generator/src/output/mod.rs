//! Leaves bindings in `OUT_DIR` for a crate to include, whether they were generated or saved.

mod frame;
mod writer;

pub use frame::{Forward, Frame, Loading, Support};
pub use writer::Writer;
