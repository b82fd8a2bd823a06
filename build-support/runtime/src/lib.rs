//! What generated bindings use at run time: the lazy loader, and the macros that they are written in.
//!
//! The -sys crates re-export it, hidden, for generated code. It is released in step with them and, apart from
//! `Status` and `Kernel`, is no part of the stable interface. Saved bindings use the macros, so a change of syntax
//! needs a new saved format and a step in the generator's `saved/migrate.rs`.

#![no_std]

mod bit_fields;
mod enums;
pub mod field_types;
mod functions;
mod halves;
mod kernel;
mod library;
pub mod loader;
mod occupancy;
mod records;
mod vectors;

pub use bit_fields::Bits;
pub use enums::{Status, name_of, name_or_number};
pub use kernel::{HasOneLayout, Kernel};
pub use library::{Library, Missing, Slot, Variadic, load};
pub use records::assert_layout;
