//! Object-like macros, as aliases and constants. The rest, such as attributes, have no meaning in Rust.

use super::Module;
use super::constant::{self, Constant};
use crate::sys::Kind;

pub fn emit(module: &mut Module, name: &str, expansion: &str) {
    if name.starts_with('_') || module.import(name) {
        return;
    }
    let mut words =
        expansion.split(['(', ')', ' ']).filter(|word| !["", "struct", "union", "enum"].contains(word));
    if let (Some(word), None) = (words.next(), words.next())
        && let Some((path, kind)) = module.find(word)
    {
        return module.rename(&path, name, kind);
    }
    let (of_type, value) = match constant::evaluate(expansion, &|name| module.find(name)) {
        Some(Constant::Text(literal)) => ("&::core::ffi::CStr".into(), format!("c{literal}")),
        Some(Constant::Float(of_type, digits)) => (of_type.into(), format!("{digits:?}")),
        Some(Constant::Integer { value, of_type, is_enum: true }) => {
            (of_type.clone(), format!("{of_type}({value}i128 as _)"))
        }
        Some(Constant::Integer { value, of_type, .. }) => (of_type, format!("{value}i128 as _")),
        None => return,
    };
    let value =
        value.strip_suffix("i128 as _").filter(|_| constant::is_fixed_width(&of_type)).unwrap_or(&value);
    module.define(name, Kind::Constant, &format!("pub const {name}: {of_type} = {value};"));
}
