//! What a Rust file declares for C. Types stay text, for rustc to resolve.

use super::syntax::{cfg, cpp_name, parameter_names, pointer_to, symbol, text, uses};
use quote::ToTokens;
use std::collections::BTreeMap;
use syn::visit::Visit;
use syn::{Attribute, Signature, Type};

#[derive(Default)]
pub struct Module {
    pub name: String,
    pub cfg: String,
    /// Whether the test can import from it. What it cannot reach is declared again in `copies`.
    pub is_reachable: bool,
    /// It is a block in some body, and no module.
    pub is_block: bool,
    /// It only gives other names to its parent's items, so the test has no table of it.
    pub has_only_aliases: bool,
    /// Whether `Outer_Inner` may be a type that C++ declares inside the record `Outer`.
    pub flattens_nested_types: bool,
    pub copies: Vec<Copied>,
    /// The structs and unions among the copies, each with whether the test can name the original too.
    pub copied_records: BTreeMap<String, bool>,
    pub declarations: Vec<Declaration>,
    pub children: Vec<Module>,
}

/// An item that the test declares again.
pub struct Copied {
    /// The name that makes the test need it. A glob import has none, and is always needed.
    pub name: Option<String>,
    pub source: String,
    /// The names that it uses.
    pub needs: Vec<String>,
}

#[derive(Clone)]
pub struct Declaration {
    pub name: String,
    /// What generated bindings say that C++ calls it.
    pub cpp_name: Option<String>,
    /// Its `#[cfg]` attributes.
    pub cfg: String,
    pub kind: Construct,
    /// The paths of the types that it uses.
    pub mentions: Vec<String>,
    /// It is no declaration for C, unless one of those uses it.
    pub is_incidental: bool,
    /// A person typed it, so its symbol, its parameters' names and the number of its members are compared too.
    pub may_be_mistyped: bool,
    /// Its syntax is a macro's input, so rustc must confirm that the macro made this of it.
    pub is_macro_input: bool,
}

#[derive(Clone)]
pub enum Construct {
    /// The type of a pointer to it, and its symbol unless Rust has its body.
    Function {
        signature: String,
        parameter_names: Vec<String>,
        symbol: Option<String>,
        is_variadic: bool,
        /// Rust defines it, for C++ to call.
        is_exported: bool,
        /// It is a `const fn` of generated bindings, which builds a record from its fields.
        is_constructor: bool,
    },
    Kernel {
        signature: String,
        symbol: String,
    },
    Variable {
        of_type: String,
        symbol: String,
        is_mutable: bool,
    },
    /// Its name may be a path, as in `Mode::Fast`.
    Constant,
    /// A constant that is a `&[u8; N]`, as bindgen writes a string.
    Bytes,
    /// A constant that is a struct or an array.
    Aggregate,
    Alias,
    Record {
        fields: Vec<Field>,
        is_union: bool,
    },
    /// A struct or union with type or `const` parameters. Each of its instances is compared where it is used.
    Generic {
        /// As in `impl<T: Copy> … View<T> where …`.
        parameters: String,
        arguments: String,
        bounds: String,
        fields: Vec<Field>,
        /// The generic types in those fields that depend on the parameters.
        instances: Vec<String>,
    },
    Opaque,
    /// Each variant's name and `#[cfg]` attributes.
    Enum(Vec<(String, String)>),
    Newtype {
        inner: String,
    },
    /// A bit field of this record, named as its setter is after `set_`.
    BitField {
        record: String,
        of_type: String,
        getter: Option<String>,
        /// With this, the getter is raw too. They take a pointer, which alone can reach into a packed record.
        raw_setter: Option<String>,
    },
    /// The methods that reach a member of an anonymous union.
    Accessor {
        record: String,
        path: String,
        of_type: String,
    },
    /// `pub use` of this path.
    Import(String),
    RustOnly(&'static str),
    Unchecked(&'static str),
}

#[derive(Clone)]
pub struct Field {
    pub name: String,
    pub cpp_name: Option<String>,
    pub cfg: String,
    pub of_type: String,
    /// Its type stands inside generated bindings' `__Unaligned`.
    pub is_unaligned: bool,
}

const COMPUTED_SYMBOL: Construct = Construct::Unchecked("its symbol is not a plain string");

impl Module {
    pub fn declare(
        &mut self,
        name: impl ToString,
        attributes: &[Attribute],
        kind: Construct,
        mentions: Vec<String>,
    ) {
        self.declarations.push(Declaration {
            name: name.to_string(),
            cpp_name: cpp_name(attributes),
            cfg: cfg(attributes),
            is_incidental: matches!(kind, Construct::RustOnly(_)),
            may_be_mistyped: false,
            is_macro_input: false,
            kind,
            mentions,
        });
    }

    /// `key` is the attribute that would give it another symbol.
    pub fn add_signature(
        &mut self,
        attributes: &[Attribute],
        signature: &Signature,
        abi: &dyn ToTokens,
        key: &str,
    ) {
        let kind =
            symbol(attributes, key, &signature.ident).map_or(COMPUTED_SYMBOL, |symbol| Construct::Function {
                signature: pointer_to(signature, abi),
                parameter_names: parameter_names(signature),
                symbol: Some(symbol),
                is_variadic: signature.variadic.is_some(),
                is_exported: key == "export_name",
                is_constructor: false,
            });
        self.declare(&signature.ident, attributes, kind, uses(|uses| uses.visit_signature(signature)).types);
    }

    pub fn add_variable(
        &mut self,
        name: &syn::Ident,
        attributes: &[Attribute],
        key: &str,
        of_type: &Type,
        is_mutable: bool,
    ) {
        let kind = symbol(attributes, key, name).map_or(COMPUTED_SYMBOL, |symbol| Construct::Variable {
            of_type: text(of_type),
            symbol,
            is_mutable,
        });
        self.declare(name, attributes, kind, uses(|uses| uses.visit_type(of_type)).types);
    }
}
