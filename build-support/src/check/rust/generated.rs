//! Bindings as the generator writes them: public, in macros, and with each item's name in C++.

use super::declarations::{Construct, Module};
use super::dialect::Dialect;
use super::forms;
use super::syntax::{pointer_to, uses};
use syn::visit::Visit;
use syn::{Attribute, Item};

#[derive(Debug)]
pub struct Generated;

impl Dialect for Generated {
    fn start(&self, _: &mut Module, _: &[&Item]) {}

    fn add(&self, module: &mut Module, item: &Item, attributes: &[Attribute]) -> bool {
        match item {
            Item::Fn(syn::ItemFn { sig, .. }) => {
                let kind = Construct::Function {
                    is_exported: false,
                    signature: pointer_to(sig, &quote::quote!(extern "C")),
                    parameter_names: vec![],
                    symbol: None,
                    is_variadic: false,
                    is_constructor: sig.constness.is_some(),
                };
                module.declare(&sig.ident, attributes, kind, uses(|uses| uses.visit_signature(sig)).types);
                true
            }
            Item::Macro(call) => forms::add(module, &call.mac).is_ok(),
            _ => false,
        }
    }

    fn finish(&self, module: &mut Module) {
        let package = std::env::var("CARGO_PKG_NAME").unwrap_or_default().replace('-', "_");
        module.flattens_nested_types = true;
        for declaration in &mut module.declarations {
            // The only generic types here are the generator's helpers and Rust's own.
            declaration.mentions.retain(|path| !path.contains('<'));
            match &mut declaration.kind {
                Construct::Function { symbol, is_variadic, .. } => {
                    declaration.is_macro_input = symbol.is_some() && !*is_variadic;
                    // The symbol of a wrapper that `Bindings::inline` has compiled is none of the header's.
                    symbol.take_if(|symbol| symbol.starts_with(&format!("{}_{package}_", declaration.name)));
                }
                // The modules for namespaces and for `per_thread` import from the file's own.
                Construct::Import(path) => *path = path.trim_start_matches("super::").into(),
                _ => {}
            }
        }
        for child in &mut module.children {
            child.has_only_aliases = true;
            self.finish(child);
        }
    }
}
