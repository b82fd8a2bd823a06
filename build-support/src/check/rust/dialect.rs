//! The ways in which hand-written Rust and generated bindings are read differently.

use super::declarations::Module;
use std::fmt::Debug;
use syn::{Attribute, Item};

pub trait Dialect: Debug + Send + Sync {
    /// Is given a module's items before they are read.
    fn start(&self, module: &mut Module, items: &[&Item]);

    /// Reads an item that only this dialect gives a meaning, and returns whether it was one.
    fn add(&self, module: &mut Module, item: &Item, attributes: &[Attribute]) -> bool;

    /// Is given a file's module once all of it has been read.
    fn finish(&self, module: &mut Module);
}
