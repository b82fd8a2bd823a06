//! Types and lists of parameters as source.

use crate::model::{Signature, Type};

/// The inside of a signature's brackets: on one line, or if that would be long, a parameter on each.
pub fn parameter_list(
    parameters: &[(String, Type)],
    is_variadic: bool,
    scope: &str,
    indentation: &str,
) -> String {
    let mut parts: Vec<_> =
        parameters.iter().map(|(name, of_type)| format!("{name}: {}", spell(of_type, scope))).collect();
    if is_variadic {
        parts.push("...".into());
    }
    let separator = format!(",\n{indentation}    ");
    Some(parts.join(", "))
        .filter(|line| line.len() <= 60)
        .unwrap_or_else(|| format!("{}{}\n{indentation}", &separator[1..], parts.join(&separator)))
}

/// `scope` goes before each name that the module defines.
pub fn spell(of_type: &Type, scope: &str) -> String {
    match of_type {
        Type::Nothing => "()".into(),
        Type::Never => "!".into(),
        Type::Void => "::core::ffi::c_void".into(),
        Type::Primitive(primitive) => primitive.to_string(),
        Type::Named(name) => format!("{scope}{name}"),
        Type::Pointer { is_const, to } => {
            format!("*{} {}", if *is_const { "const" } else { "mut" }, spell(to, scope))
        }
        Type::Array { of, length } => format!("[{}; {length}]", spell(of, scope)),
        Type::Flexible(of) => format!("{scope}__IncompleteArrayField<{}>", spell(of, scope)),
        Type::Unaligned(of) => format!("{scope}__Unaligned<{}>", spell(of, scope)),
        Type::Bits(bytes) => format!("{scope}__BindgenBitfieldUnit<[u8; {bytes}]>"),
        Type::Callback(signature) => {
            let Signature { abi, parameters, is_variadic, result } = &**signature;
            let parameters = parameter_list(parameters, *is_variadic, scope, "");
            let result = if *result == Type::Nothing {
                String::new()
            } else {
                format!(" -> {}", spell(result, scope))
            };
            format!("::core::option::Option<unsafe extern {abi:?} fn({parameters}){result}>")
        }
    }
}
