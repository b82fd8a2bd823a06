//! Turns a Doxygen comment into Markdown that rustdoc takes literally: no text becomes markup, or a test.

mod page;
mod words;

pub use page::markdown_of_raw;
