//! Functions, in a form that serves every link mode, and their per-thread variants.

use super::parse::{Expansions, Header};
use super::records::fields_of;
use super::{Module, docs, source};
use crate::sys::Kind;
use crate::sys::api::{WRAPPER_MARK, wrapper_suffix};
use std::collections::BTreeMap;
use syn::{FnArg, ForeignItem, Item, ReturnType};

pub struct Function {
    attributes: String,
    /// Names and types.
    parameters: Vec<(String, String)>,
    returns: String,
    /// `static inline` in C, so that no library has it.
    is_inline: bool,
}

pub fn collect(header: &Header) -> BTreeMap<String, Function> {
    let mut functions = BTreeMap::new();
    for item in &header.items {
        let Item::ForeignMod(block) = item else { continue };
        for item in &block.items {
            let ForeignItem::Fn(function) = item else { continue };
            let name = function.sig.ident.to_string();
            let parameters = function.sig.inputs.iter().filter_map(|input| match input {
                FnArg::Typed(parameter) => Some((source(&parameter.pat), source(&parameter.ty))),
                FnArg::Receiver(_) => None,
            });
            let deprecated = if header.deprecated.contains(&name) { "#[deprecated] " } else { "" };
            let function = Function {
                attributes: docs::of(&function.attrs) + deprecated,
                parameters: parameters.collect(),
                returns: match &function.sig.output {
                    ReturnType::Default => "()".into(),
                    ReturnType::Type(_, returns) => source(returns),
                },
                is_inline: function.attrs.iter().any(|attribute| attribute.path().is_ident("link_name")),
            };
            functions.insert(name, function);
        }
    }
    functions
}

impl Function {
    /// Rust refuses a parameter that has the name of a constant or an enum; C does not.
    fn arguments(&self, module: &Module) -> Vec<String> {
        let free =
            |name: &String| if module.names.kind(name).is_some() { format!("{name}_") } else { name.clone() };
        self.parameters.iter().map(|(name, _)| free(name)).collect()
    }

    fn signature(&self, module: &Module, name: &str) -> String {
        let parameters = self.arguments(module).into_iter().zip(&self.parameters);
        let parameters: Vec<_> =
            parameters.map(|(name, (_, of_type))| format!("{name}: {of_type}")).collect();
        format!("fn {name}({}) -> {}", parameters.join(", "), self.returns)
    }

    /// A symbol of the library, and what it returns if that is missing.
    fn symbol(&self, module: &Module, name: &str) -> String {
        let fallback = match self.returns.replace(' ', "").as_str() {
            returns if module.resolve(returns) == module.resolve(module.api.status) => "status",
            "*const::core::ffi::c_char" => "text",
            "::core::ffi::c_int" => "number",
            _ => "zeroed",
        };
        format!("function! {{ {}{} = {fallback} }}", self.attributes, self.signature(module, name))
    }

    fn wrapper(&self, module: &Module, name: &str, per_thread: bool) -> String {
        let (attributes, signature, suffix) =
            (&self.attributes, self.signature(module, name), wrapper_suffix(per_thread));
        format!("unsafe extern \"C\" {{ {attributes}#[link_name = \"{name}{suffix}\"] pub {signature}; }}")
    }

    /// `make_T` takes the fields of `T` in order.
    fn constructor(&self, module: &Module, name: &str, items: &[Item]) -> Option<String> {
        let fields = fields_of(items, module.resolve(&self.returns));
        if !name.starts_with("make_") || fields.len() != self.parameters.len() {
            return None;
        }
        let values = fields.iter().zip(self.arguments(module));
        let values: String =
            values.map(|(field, value)| format!("{}: {value} as _, ", source(&field.ident))).collect();
        let (attributes, signature, returns) =
            (&self.attributes, self.signature(module, name), &self.returns);
        Some(format!("{attributes}#[inline] pub const {signature} {{ {returns} {{ {values}}} }}"))
    }
}

pub fn emit(module: &mut Module, functions: &BTreeMap<String, Function>, items: &[Item]) {
    for (name, function) in functions {
        if module.import(name) {
            continue;
        }
        if !function.is_inline {
            module.define(name, Kind::Symbol, &function.symbol(module, name));
        } else if module.api.cuda.is_some() {
            module.define(name, Kind::Function, &function.wrapper(module, name, false));
        } else if let Some(constructor) = function.constructor(module, name, items) {
            module.define(name, Kind::Function, &constructor);
        }
    }
}

/// bindgen's C wrappers, one on each line, of the inline functions that the module declares.
pub fn wrappers(module: &Module, all: &str) -> String {
    let is_declared = |line: &&str| {
        let name = line.split_once(WRAPPER_MARK).and_then(|(before, _)| before.rsplit([' ', '*']).next());
        module.api.cuda.is_some()
            && name.is_some_and(|name| module.names.is_function(name) && !module.is_upstream(name))
    };
    all.lines().filter(is_declared).collect::<Vec<_>>().join("\n")
}

/// The module `per_thread`: everything, with other targets for the names that C then expands differently.
pub fn emit_per_thread(
    module: &mut Module,
    functions: &BTreeMap<String, Function>,
    legacy: &Expansions,
    per_thread: &Expansions,
) {
    // By name: the definitions that only this mode has, and the path that each name now stands for.
    let (mut definitions, mut targets) = (BTreeMap::new(), BTreeMap::new());
    for (name, usual) in legacy.iter().filter(|(name, _)| module.names.is_function(name)) {
        let variant = &per_thread[name];
        let target = match functions.get(usual) {
            Some(function) if function.is_inline && module.api.cuda.is_some() => {
                definitions.insert(usual, (Kind::Function, function.wrapper(module, usual, true)));
                format!("variants::{usual}")
            }
            _ if variant == usual => continue,
            _ if functions.contains_key(variant) => format!("super::{variant}"),
            Some(function) => {
                definitions.insert(variant, define_variant(module, function, usual, variant));
                targets.insert(variant, format!("variants::{variant}"));
                format!("variants::{variant}")
            }
            None => match module.find(usual) {
                Some((path, _)) => path.replace(&format!("::{usual}"), &format!("::per_thread::{usual}")),
                None => continue,
            },
        };
        targets.insert(name, target);
    }

    module.line("/// The same API, with the null stream meaning the calling thread's own default stream.");
    module.line("pub mod per_thread {\n#[doc(no_inline)] pub use crate::*;");
    for (name, target) in targets {
        module.line(&format!("#[doc(inline)] pub use {target} as {name};"));
    }
    module.line("mod variants {\nuse super::super::*;");
    for (name, (kind, text)) in definitions {
        module.define(&format!("per_thread::{name}"), kind, &text);
    }
    module.line("}\n}");
}

fn define_variant(module: &Module, function: &Function, usual: &str, variant: &str) -> (Kind, String) {
    let Some((_, statement)) = module.api.per_thread_inline.iter().find(|(name, _)| usual.starts_with(name))
    else {
        return (Kind::Symbol, function.symbol(module, variant));
    };
    let (signature, arguments) = (function.signature(module, variant), function.arguments(module).join(", "));
    let body = format!("{statement} unsafe {{ {usual}({arguments}) }}");
    (
        Kind::Function,
        format!("{}#[inline] pub unsafe extern \"C\" {signature} {{ {body} }}", function.attributes),
    )
}
