//! Lowers libclang's declarations and types into the model. Each gives its part of the model, or the reason why Rust
//! cannot have it.

mod classes;
mod constants;
mod declarations;
mod device;
mod enums;
mod functions;
mod layout;
mod lowering;
mod mapping;
mod measuring;
mod naming;
mod passing;
mod records;
mod registers;
mod shape;
mod types;

pub use declarations::sized_integer;
pub use enums::{members_of, path_of_member};
pub use lowering::{Lowered, Lowering, skip_reason};
pub use naming::{Naming, cpp_name};
