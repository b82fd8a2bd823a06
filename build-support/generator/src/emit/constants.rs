//! Constants, each with a literal of its own type.

use super::docs::docs;
use super::module::Module;
use super::types::spell;
use crate::model::{Aggregate, Definition, Initializer, Item, Primitive, Type, Value};
use crate::names::NameKind;

pub fn emit(module: &mut Module, item: &Item, of_type: &Type, value: &Value) {
    if let Some((name, Definition::Mapped(_))) = module.resolve_type(of_type) {
        return module.omit(
            &item.name,
            &format!("only the user's own code can make a value of the mapped type `{name}`"),
        );
    }
    let spelled =
        if matches!(value, Value::Text(_)) { "&::core::ffi::CStr".into() } else { spell(of_type, "") };
    let Some(value) = literal(module, of_type, value) else {
        return module.omit(&item.name, "Rust has no constant of a function pointer that is a number");
    };
    let (name, docs) = (&item.name, docs(&item.docs, ""));
    module.define(name, NameKind::Constant, &format!("{docs}pub const {name}: {spelled} = {value};"));
}

fn literal(module: &Module, of_type: &Type, value: &Value) -> Option<String> {
    let underlying = match module.resolve_type(of_type) {
        Some((_, Definition::Alias(target))) => target,
        _ => of_type,
    };
    Some(match (value, underlying) {
        (Value::Aggregate(value), _) => aggregate(module, &spell(of_type, ""), value)?,
        (Value::Text(bytes), _) => format!("c\"{}\"", bytes.escape_ascii()),
        (Value::Float(number), Type::Primitive(Primitive::F32)) if number.is_finite() => {
            format!("{:?}", *number as f32)
        }
        (Value::Float(number), _) if number.is_finite() => format!("{number:?}"),
        (Value::Float(number), _) => format!("f64::from_bits({}) as _", number.to_bits()),
        (Value::Integer(number), Type::Primitive(Primitive::Bool)) => (*number != 0).to_string(),
        // The model holds a large `u128` as the `i128` of the same bits.
        (
            Value::Integer(number @ ..0),
            Type::Primitive(Primitive::Integer { is_signed: false, bytes: 16 }),
        ) => (*number as u128).to_string(),
        (Value::Integer(number), Type::Primitive(primitive)) if !primitive.is_of_c() => number.to_string(),
        (Value::Integer(number), Type::Named(name)) if module.is_enum(name) => {
            format!("{}({number}i128 as _)", spell(of_type, ""))
        }
        (Value::Integer(0), Type::Callback(_)) => "::core::option::Option::None".into(),
        (Value::Integer(_), Type::Callback(_)) => return None,
        (Value::Integer(number), _) => format!("{number}i128 as _"),
    })
}

/// An expression of the type `name`.
pub fn aggregate(module: &Module, name: &str, value: &Aggregate) -> Option<String> {
    let assignments: String =
        value.parts.iter().map(|part| assignment(module, part)).collect::<Option<_>>()?;
    Some(format!(
        "unsafe {{\n    let mut __value: {name} = ::core::mem::zeroed();\n{assignments}    __value\n}}"
    ))
}

fn assignment(module: &Module, Initializer { place, of_type, value }: &Initializer) -> Option<String> {
    let value = match (value, of_type) {
        (Value::Integer(0), _) => return Some(String::new()),
        (Value::Text(bytes), Type::Bits(length)) => {
            format!("::core::mem::transmute::<[u8; {length}], _>({bytes:?})")
        }
        (Value::Text(_), _) => literal(module, of_type, value)? + ".as_ptr() as _",
        _ => literal(module, of_type, value)?,
    };
    Some(format!("    __value{place} = {value};\n"))
}
