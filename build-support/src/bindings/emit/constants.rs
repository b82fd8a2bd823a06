//! Constants, each with a literal of its own type.

use super::{Module, docs, spell};
use crate::bindings::model::{Definition, Item, Type, Value};
use crate::bindings::names::NameKind;

pub fn emit(module: &mut Module, item: &Item, of_type: &Type, value: &Value) {
    let mut spelled = spell(of_type, "");
    let underlying = match module.resolve_type(of_type) {
        Some((_, Definition::Alias(target))) => target,
        _ => of_type,
    };
    let value = match (value, underlying) {
        (Value::Text(bytes), _) => {
            spelled = "&::core::ffi::CStr".into();
            format!("c\"{}\"", bytes.escape_ascii())
        }
        (Value::Float(number), _) if number.is_finite() && spell(underlying, "") == "f32" => {
            format!("{:?}", *number as f32)
        }
        (Value::Float(number), _) if number.is_finite() => format!("{number:?}"),
        (Value::Float(number), _) => format!("f64::from_bits({}) as _", number.to_bits()),
        (Value::Integer(number), Type::Primitive(name)) if name == "bool" => (*number != 0).to_string(),
        (Value::Integer(number), Type::Primitive(name)) if !name.contains("::") => number.to_string(),
        (Value::Integer(number), Type::Named(name)) if module.is_enum(name) => {
            format!("{spelled}({number}i128 as _)")
        }
        (Value::Integer(0), Type::Callback(_)) => "::core::option::Option::None".into(),
        (Value::Integer(_), Type::Callback(_)) => {
            return module.omit(&item.name, "Rust has no constant of a function pointer that is a number");
        }
        (Value::Integer(number), _) => format!("{number}i128 as _"),
    };
    let (name, docs) = (&item.name, docs(&item.docs, ""));
    module.define(name, NameKind::Constant, &format!("{docs}pub const {name}: {spelled} = {value};"));
}
