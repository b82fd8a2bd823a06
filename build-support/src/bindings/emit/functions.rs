//! Functions, kernels and variables, in forms that serve every link mode.

use super::{Module, docs, parameter_list, spell};
use crate::bindings::model::{Definition, Function, Item, Linkage, Type};
use crate::bindings::names::Kind;
use crate::bindings::quirks::Inline;

pub fn emit(module: &mut Module, item: &Item, function: &Function) {
    let name = item.name.as_str();
    match (&function.linkage, module.request.quirks.inline) {
        (Linkage::Symbol(symbol), _) => {
            module.define(name, Kind::Symbol, &with_symbol(module, item, function, name, symbol))
        }
        (Linkage::Kernel { symbol }, _) => {
            let parameters = parameter_list(&function.signature.parameters, false, "super::", "    ");
            module.define(
                name,
                Kind::Type,
                &format!(
                    "kernel! {{\n{}{name}({parameters}) = c{symbol:?}, {symbol:?}\n}}",
                    attributes(item, function, "    ")
                ),
            );
        }
        (Linkage::Inline { wrapper }, Inline::Wrapped([suffix, _])) if !wrapper.is_empty() => {
            module.wrappers.extend([wrapper, "\n"]);
            module.define(name, Kind::Function, &wrapped(module, item, function, suffix));
        }
        (Linkage::Inline { .. }, inline) => {
            match constructor(module, item, function).filter(|_| matches!(inline, Inline::Constructors)) {
                Some(text) => module.define(name, Kind::Function, &text),
                None => module.omit(name, "it is inline or static, so no library has it"),
            }
        }
    }
}

/// The lines above a function, and the start of its own.
pub fn attributes(item: &Item, function: &Function, indentation: &str) -> String {
    let deprecation =
        if function.is_deprecated { format!("{indentation}#[deprecated]\n") } else { String::new() };
    docs(&item.docs, indentation) + &deprecation + indentation
}

/// Rust refuses a parameter that has the name of a constant or an enum; C does not.
pub fn parameters(module: &Module, function: &Function) -> Vec<(String, Type)> {
    let mut parameters = function.signature.parameters.clone();
    for (name, _) in &mut parameters {
        if module.items.contains_key(name.as_str()) || module.names.kind(name).is_some() {
            name.push('_');
        }
    }
    parameters
}

pub fn signature(module: &Module, function: &Function, name: &str) -> String {
    let parameters =
        parameter_list(&parameters(module, function), function.signature.is_variadic, "", "    ");
    format!("fn {name}({parameters}) -> {}", spell(&function.signature.result, ""))
}

/// A symbol of the library, and what it returns if that is missing.
pub fn with_symbol(module: &Module, item: &Item, function: &Function, name: &str, symbol: &str) -> String {
    let result = &function.signature.result;
    let fallback = match (module.resolve_type(result), spell(result, "").as_str()) {
        (Some((name, _)), _) if module.statuses.contains(&name) => "status",
        (_, "*const ::core::ffi::c_char") => "text",
        (_, "::core::ffi::c_int") => "number",
        (_, "!") => "never",
        // Any other enum or signed integer may be a status too, in which zero is success.
        (_, name) if module.is_enum(name) || is_signed(module, result) => "ones",
        _ => "zeroed",
    };
    let (attributes, signature, abi) =
        (attributes(item, function, "    "), signature(module, function, name), &function.signature.abi);
    format!("function! {{\n{attributes}extern {abi:?} {signature} = {fallback}, {symbol:?}\n}}")
}

fn is_signed(module: &Module, of_type: &Type) -> bool {
    match (of_type, module.resolve_type(of_type)) {
        (Type::Primitive(path), _) => {
            path.starts_with('i')
                || ["c_short", "c_int", "c_long", "c_longlong"].iter().any(|name| path.ends_with(name))
        }
        (_, Some((_, Definition::Alias(target @ Type::Primitive(_))))) => is_signed(module, target),
        _ => false,
    }
}

/// An inline function, through the C wrapper whose name ends with `suffix`.
pub fn wrapped(module: &Module, item: &Item, function: &Function, suffix: &str) -> String {
    let (name, attributes) = (&item.name, attributes(item, function, "    "));
    format!(
        "unsafe extern \"C\" {{\n{attributes}#[link_name = \"{name}{suffix}\"]\n    pub {};\n}}",
        signature(module, function, name)
    )
}

fn constructor(module: &Module, item: &Item, function: &Function) -> Option<String> {
    let (_, Definition::Record(record)) = module.resolve_type(&function.signature.result)? else {
        return None;
    };
    if !item.name.starts_with("make_") || record.fields.len() != function.signature.parameters.len() {
        return None;
    }
    let mut values = String::new();
    for (index, (value, _)) in parameters(module, function).iter().enumerate() {
        values += &format!("{}: {value} as _, ", record.fields[index].name);
    }
    let (signature, result) =
        (signature(module, function, &item.name), spell(&function.signature.result, ""));
    Some(format!(
        "{}#[inline]\npub const {signature} {{\n    {result} {{ {values}}}\n}}",
        attributes(item, function, "")
    ))
}

pub fn emit_variable(module: &mut Module, item: &Item, of_type: &Type, is_const: bool, symbol: &str) {
    let (name, docs, of_type) = (&item.name, docs(&item.docs, "    ") + "    ", spell(of_type, ""));
    let text = match (module.request.builder.library.is_some(), is_const) {
        (true, true) => format!("variable! {{\n{docs}{name}: *const {of_type} = {symbol:?}\n}}"),
        (true, false) => format!("variable! {{\n{docs}{name}: *mut {of_type} = {symbol:?}\n}}"),
        (false, _) => format!(
            "unsafe extern \"C\" {{\n{docs}#[link_name = {symbol:?}]\n    pub static {}{name}: {of_type};\n}}",
            if is_const { "" } else { "mut " }
        ),
    };
    module.define(name, Kind::Constant, &text);
}
