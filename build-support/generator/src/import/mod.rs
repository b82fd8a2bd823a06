//! Turns an input into the model.
//!
//! Each kind of input has a module that runs the stages: libclang parses it, `survey` lists what it declares, and `select` has
//! `lower` turn each declaration into an item or a reason.

pub mod header;
pub mod source;
#[cfg(feature = "bindgen")]
pub mod toolkit_header;

mod aggregates;
mod bases;
#[cfg(feature = "bindgen")]
mod bindgen;
mod clang;
mod comments;
mod doxygen;
pub mod exported;
pub mod header_parser;
mod lower;
mod macros;
mod marks;
mod owners;
mod parser;
pub mod paths;
mod probes;
mod select;
mod spelling;
#[cfg(feature = "bindgen")]
mod stand_ins;
mod survey;
