//! Saved bindings: one self-checking text file for each API.

mod document;
mod file;
mod folder;
mod migrate;
mod sources;

pub use file::{Configuration, Saved, setting_for, write};
pub use folder::{FOR_DOCS, file_in, folder_for, is_on_docs_rs, name_for};
pub use sources::{checksums, source_named};
