//! The test that a check writes: a question for C++ and a row for rustc about each declaration, and the code that compares them.

mod items;
mod mentions;
pub mod mirror;
mod records;
#[path = "../../../embed/check/skips.rs"]
pub mod skips;
pub mod table;
pub mod text;
