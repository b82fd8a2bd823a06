//! Functions and variables, in forms that serve every link mode.

use super::docs::docs;
use super::failures;
use super::module::Module;
use super::types::{parameter_list, spell};
use crate::input::{Inline, WRAPPER_MARK};
use crate::model::{Function, Item, Linkage, Omission, Type};
use crate::names::NameKind;

const SAME: &str = "template <class T> using cuda_hip_same = T;\n";

pub fn emit(module: &mut Module, item: &Item, function: &Function) {
    let name = item.name.as_str();
    match (&function.linkage, &module.context.rules.inline) {
        (Linkage::Symbol(symbol), inline) => {
            // The wrappers' object names what it calls by its symbol.
            if symbol != name && matches!(inline, Inline::Requested { .. }) {
                module.contents.renamed.push((symbol.clone(), name.into()));
            }
            module.define(name, NameKind::Symbol, &with_symbol(module, item, function, name, symbol))
        }
        (Linkage::Wrapper(wrapper), Inline::Wrapped([suffix, _])) => {
            module.contents.wrappers.extend([wrapper, "\n"]);
            module.define(name, NameKind::Function, &wrapped(module, item, function, suffix));
        }
        (Linkage::Wrapper(wrapper), Inline::Requested { suffix, .. }) => {
            if !module.contents.wrappers.contains(SAME) {
                module.contents.wrappers += SAME;
            }
            module.contents.wrappers += &(wrapper.replace(WRAPPER_MARK, &format!("{name}{suffix}")) + "\n");
            module.define(name, NameKind::Function, &wrapped(module, item, function, suffix));
        }
        (Linkage::Constructor(fields), _) => {
            module.define(name, NameKind::Constructor, &constructor(module, item, function, fields))
        }
        (Linkage::Wrapper(_) | Linkage::Kernel(_), _) => module.omit(name, Omission::INLINE),
    }
}

/// The lines above a function, and the start of its own.
pub fn attributes(item: &Item, function: &Function, indentation: &str) -> String {
    let deprecation =
        if function.is_deprecated { format!("{indentation}#[deprecated]\n") } else { String::new() };
    docs(&item.docs, indentation) + &deprecation + indentation
}

/// The prelude's names that a parameter cannot have.
const PRELUDE: [&str; 4] = ["None", "Some", "Ok", "Err"];

/// Rust refuses a parameter that has the name of a constant or an enum; C does not.
pub fn parameters(module: &Module, function: &Function) -> Vec<(String, Type)> {
    let is_items = |name: &str| {
        module.items.contains_key(name)
            || module.contents.names.kind(name).is_some()
            || PRELUDE.contains(&name)
    };
    let mut parameters = function.signature.parameters.clone();
    for index in 0..parameters.len() {
        let mut name = parameters[index].0.clone();
        if is_items(&name) {
            while is_items(&name) || parameters.iter().any(|(other, _)| *other == name) {
                name.push('_');
            }
            parameters[index].0 = name;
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
    let fallback = failures::fallback(module, &function.signature.result);
    let (attributes, signature, abi) =
        (attributes(item, function, "    "), signature(module, function, name), &function.signature.abi);
    format!("function! {{\n{attributes}extern {abi:?} {signature} = {fallback}, {symbol:?}\n}}")
}

/// An inline function, through the C wrapper whose name ends with `suffix`.
pub fn wrapped(module: &Module, item: &Item, function: &Function, suffix: &str) -> String {
    let (name, attributes) = (&item.name, attributes(item, function, "    "));
    format!(
        "unsafe extern \"C\" {{\n{attributes}#[link_name = \"{name}{suffix}\"]\n    pub {};\n}}",
        signature(module, function, name)
    )
}

fn constructor(module: &Module, item: &Item, function: &Function, fields: &[String]) -> String {
    let pairs = fields.iter().zip(parameters(module, function));
    let values: String = pairs.map(|(field, (value, _))| format!("{field}: {value} as _, ")).collect();
    let (signature, result) =
        (signature(module, function, &item.name), spell(&function.signature.result, ""));
    format!(
        "{}#[inline]\npub const {signature} {{\n    {result} {{ {values}}}\n}}",
        attributes(item, function, "")
    )
}

pub fn emit_variable(module: &mut Module, item: &Item, of_type: &Type, is_const: bool, symbol: &str) {
    let (name, docs, of_type) = (&item.name, docs(&item.docs, "    ") + "    ", spell(of_type, ""));
    let text = match (module.context.rules.has_library, is_const) {
        (true, true) => format!("variable! {{\n{docs}{name}: *const {of_type} = {symbol:?}\n}}"),
        (true, false) => format!("variable! {{\n{docs}{name}: *mut {of_type} = {symbol:?}\n}}"),
        (false, _) => format!(
            "unsafe extern \"C\" {{\n{docs}#[link_name = {symbol:?}]\n    pub static {}{name}: {of_type};\n}}",
            if is_const { "" } else { "mut " }
        ),
    };
    module.define(name, NameKind::Constant, &text);
}
