//! The Rust side of a check: what the user's files declare for C, read from their syntax.

mod bodies;
mod conditions;
mod copies;
pub mod crate_paths;
pub mod declarations;
pub mod dialect;
mod forms;
pub mod generated;
pub mod hand_written;
mod items;
pub mod reader;
mod syntax;
mod types;
