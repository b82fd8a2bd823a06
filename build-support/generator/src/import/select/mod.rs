//! Makes each declaration and macro of the bound files an item or an omission, and adds the types that those use.

mod macros;
mod requested;
mod selection;
mod values;

pub use selection::{Declared, Selection};
