//! Rust as people write it: among other code, partly private, and with slips in names.

use super::declarations::{Construct, Module};
use super::dialect::Dialect;
use syn::{Attribute, Item};

#[derive(Debug)]
pub struct HandWritten;

impl Dialect for HandWritten {
    fn start(&self, module: &mut Module, items: &[&Item]) {
        module.copy_what_is_hidden(items.iter().copied());
    }

    fn add(&self, _: &mut Module, _: &Item, _: &[Attribute]) -> bool {
        false
    }

    fn finish(&self, module: &mut Module) {
        module.drop_what_is_unused();
        mark(module);
    }
}

fn mark(module: &mut Module) {
    for declaration in &mut module.declarations {
        declaration.may_be_mistyped = true;
        // A `#[doc(alias)]` only helps a search here, and says nothing of C++.
        declaration.cpp_name = None;
        if let Construct::Record { fields, .. } = &mut declaration.kind {
            fields.iter_mut().for_each(|field| field.cpp_name = None);
        }
    }
    module.children.iter_mut().for_each(mark);
}
