//! What generated bindings use at run time: the lazy loader, the macros that they are written in, and typed launches.
//!
//! The -sys crates re-export it, hidden, for generated code. It is released in step with them and, apart from
//! `Status`, `Kernel` and what they export of `launch`, is no part of the stable interface. Saved bindings use the macros, so a change of syntax
//! needs a new saved format and a step in the generator's `saved/migrate.rs`.

#![no_std]

mod arguments;
mod bit_fields;
mod enums;
mod family;
pub mod field_types;
mod functions;
mod halves;
mod kernel;
pub mod launch;
mod library;
pub mod loader;
mod occupancy;
mod plain_data;
mod records;
mod vectors;

pub use arguments::{HasOneLayout, Identity};
pub use bit_fields::Bits;
pub use enums::{Status, name_of, name_or_number};
pub use kernel::{Description, Kernel};
pub use library::{Library, Missing, Slot, Variadic, load};
pub use records::assert_layout;
