//! What a lazily bound function returns when it cannot be called. It must never read as success.

use super::module::Module;
use crate::model::{Definition, Primitive, Role, Type};
use std::collections::BTreeSet;

/// An unsigned typedef with one of these in its name is a status. Any other may be a size or a version, for which zero is the
/// harmless answer.
const STATUS_WORDS: [&str; 4] = ["status", "result", "error", "return"];

/// The name of a function in the module `__fallback` of `lazy_library!`.
pub fn fallback(module: &Module, result: &Type) -> &'static str {
    // The -sys crates return no record that holds a status, and other functions with no library are never missing.
    let has_library = module.context.rules.has_library;
    match (module.resolve_type(result), result) {
        (Some((name, _)), _) if module.statuses.contains(&name) => "status",
        (Some((_, Definition::Record(_))), _)
            if has_library && !failing_fields(module, result).is_empty() =>
        {
            "record"
        }
        (_, Type::Pointer { is_const: true, to }) if **to == Type::Primitive(Primitive::Char) => "text",
        (_, Type::Primitive(Primitive::Int)) => "number",
        (_, Type::Never) => "never",
        // Any other enum or signed integer may be a status too, in which zero is success.
        (_, Type::Named(name)) if module.is_enum(name) => "ones",
        _ if may_be_status(module, result) => "ones",
        _ => "zeroed",
    }
}

fn may_be_status(module: &Module, of_type: &Type) -> bool {
    match (of_type, module.resolve_type(of_type)) {
        (Type::Primitive(primitive), _) => {
            use Primitive::*;
            matches!(primitive, Integer { is_signed: true, .. } | Isize | Short | Int | Long | LongLong)
        }
        (Type::Named(name), Some((_, Definition::Alias(target @ Type::Primitive(primitive))))) => {
            may_be_status(module, target)
                || (primitive.is_integer()
                    && STATUS_WORDS.iter().any(|word| name.to_lowercase().contains(word)))
        }
        _ => false,
    }
}

/// The path of each field of a record that would not be zero as a result of its own, with its fallback.
fn failing_fields(module: &Module, of_type: &Type) -> Vec<(String, &'static str)> {
    let Some((_, Definition::Record(record))) = module.resolve_type(of_type) else { return vec![] };
    let mut found = vec![];
    for field in record
        .fields
        .iter()
        .filter(|field| matches!(field.role, Role::Member { .. } | Role::Anonymous { .. }))
    {
        let (path, of_type) = match &field.of_type {
            Type::Unaligned(inner) => (format!("{} .0", field.name), &**inner),
            of_type => (field.name.clone(), of_type),
        };
        match fallback(module, of_type) {
            "zeroed" => {}
            "record" => found.extend(
                failing_fields(module, of_type)
                    .into_iter()
                    .map(|(inner, own)| (format!("{path}.{inner}"), own)),
            ),
            own => found.push((path, own)),
        }
    }
    // In a union the last field that is written wins.
    found.sort_by_key(|(_, fallback)| *fallback == "status");
    found
}

/// Tells each record that a function returns what it holds after a failure.
pub fn emit(module: &mut Module) {
    let mut lines = BTreeSet::new();
    for item in module.items.values().filter(|item| module.contents.names.is_function(&item.name)) {
        if let Definition::Function(function) = &item.definition
            && let result = &function.signature.result
            && let (Some((name, _)), "record") = (module.resolve_type(result), fallback(module, result))
        {
            let fields: String = failing_fields(module, result)
                .iter()
                .map(|(path, own)| format!(" [{path}] = {own},"))
                .collect();
            lines.insert(format!("failure! {{ {name}:{fields} }}"));
        }
    }
    lines.iter().for_each(|line| module.line(line));
}
