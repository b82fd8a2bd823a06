//! Imports a device source from the text that one pass of its compiler sees.
//!
//! libclang cannot compile all that a vendor's compiler can, and after an error it goes on guessing. So what it reads is only
//! a proposal, which comes with the claims that the real compiler must confirm.

mod claims;
mod comments;
mod declarations;
mod instances;
mod preprocessed;
mod reading;

pub use super::clang::library_file as libclang_file;
pub use preprocessed::Preprocessed;
pub use reading::{Reading, import};
