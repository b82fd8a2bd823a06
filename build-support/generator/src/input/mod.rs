//! What the generator is given. There are three kinds of input, and each comes with a [`Context`], which is all that the stages
//! they share get to see.

mod choices;
mod context;
mod header;
mod includes;
mod quirks;
mod rules;
mod source;
mod toolkit_header;
mod toolkits;

pub use choices::Choices;
pub use context::{Context, FileOwners, Owner, Status};
pub use header::Header;
pub use includes::{Includes, include_line};
pub use quirks::{PerThread, Quirks};
pub use rules::{INLINE_C_FLAGS, Inline, Rules, WRAPPER_MARK};
pub use source::{OwnInstance, Source};
pub use toolkit_header::ToolkitHeader;
pub use toolkits::Toolkits;
