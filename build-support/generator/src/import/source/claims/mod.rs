//! Writes down every number and every choice of type in a model of a source, for the source's compiler to confirm.
//!
//! The claims are made from the model and not from libclang's types, so they cover the lowering's mistakes too. libclang only
//! says what C++ calls each item.

mod constants;
mod equality;
mod patterns;
mod records;
mod writer;

pub use writer::of;
