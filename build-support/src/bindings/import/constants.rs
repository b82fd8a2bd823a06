//! The values and types of macros and of constant variables, as the compiler works them out for the target.

#![allow(non_upper_case_globals)]

use super::Parser;
use super::clang::{self, Cursor};
use super::limits::is_unnamed;
use crate::bindings::model::{Definition, Type, Value};
use crate::bindings::request::{Origin, Request};
use crate::error::{Result, bail};
use clang_sys::*;
use std::collections::{BTreeMap, BTreeSet};

/// What each name becomes in code that includes the header, with `define` in force.
pub fn expand(
    parser: &Parser,
    names: &BTreeSet<&str>,
    define: Option<&str>,
) -> Result<BTreeMap<String, String>> {
    let lines: String = names.iter().map(|name| format!("CUDA_HIP_TEXT({name}) \"\\n\"\n")).collect();
    let source = format!(
        "#define CUDA_HIP_QUOTE(...) #__VA_ARGS__\n#define CUDA_HIP_TEXT(...) CUDA_HIP_QUOTE(__VA_ARGS__)\n\
         static const char *const cuda_hip_expansions = \"\" {lines};\n"
    );
    let mut arguments = vec!["-imacros".into(), parser.wrapper()?];
    arguments.extend(define.map(|name| format!("-D{name}")));
    let unit = parser.parse_with("expansions", &source, &arguments, 0)?;
    let Some(Value::Text(text)) = unit.children().pop().and_then(Cursor::evaluate) else {
        bail!("cannot expand the header's macros, as when one has an unmatched bracket: `skip` that one")
    };
    Ok(names
        .iter()
        .map(|name| name.to_string())
        .zip(String::from_utf8_lossy(&text).lines().map(String::from))
        .collect())
}

/// The constants among the names that [`expand`] has expanded.
pub fn evaluate(
    parser: &Parser,
    expansions: &BTreeMap<String, String>,
) -> Result<BTreeMap<String, Definition>> {
    let mut macros = vec![];
    for (name, expansion) in expansions.iter() {
        // Braces or a semicolon would upset the probes after them, and are in no constant.
        let is_harmless = expansion.starts_with(['"', '\'']) || !expansion.contains(['{', '}', ';']);
        if is_harmless && name != expansion && !expansion.is_empty() && !name.starts_with('_') {
            macros.push((name, expansion));
        }
    }
    let mut source = format!("#include \"{}\"\n", parser.wrapper()?);
    for (index, (_, expansion)) in macros.iter().enumerate() {
        // libclang evaluates neither a string in brackets nor an address. The number is that address, or the string's size.
        let bare = expansion.trim_start_matches(['(', ' ']).trim_end_matches([')', ' ']);
        source += &match bare.starts_with('"') && bare.ends_with('"') {
            true => format!(
                "static const char *const cuda_hip_probe_{index} = {bare}; static const int cuda_hip_number_{index} = sizeof({bare});\n"
            ),
            false => format!(
                "static __typeof__(({expansion})) const cuda_hip_probe_{index} = {expansion}; \
                 static const unsigned long long cuda_hip_number_{index} = (unsigned long long)({expansion});\n"
            ),
        };
    }
    let unit = parser.parse_with("probes", &source, &[], CXTranslationUnit_SkipFunctionBodies)?;
    let (mut refused, mut variables) = (BTreeSet::new(), BTreeMap::new());
    for (place, _) in unit.errors() {
        if place.file == parser.file("probes") {
            refused.insert(place.line);
        }
    }
    for cursor in unit.children() {
        if cursor.kind() == CXCursor_VarDecl {
            variables.insert(cursor.name(), cursor);
        }
    }

    let constant = |index: usize, expansion: &str| {
        let probe =
            *variables.get(&format!("cuda_hip_probe_{index}")).filter(|_| !refused.contains(&(index + 2)))?;
        let number = || variables.get(&format!("cuda_hip_number_{index}"))?.evaluate();
        let value = probe.evaluate().or_else(number)?;
        if let Value::Text(text) = &value {
            // libclang stops at the first zero.
            let is_whole = matches!(number()?, Value::Integer(size) if size == text.len() as i128 + 1);
            return is_whole.then_some(Definition::Constant { of_type: Type::Void, value });
        }
        // `__typeof__` hides a typedef's name, which the expression inside it still has.
        let written = probe.children().first()?.of_type();
        let mut words = expansion
            .split(|c: char| !c.is_alphanumeric() && c != '_')
            .filter(|word| word.starts_with(|c: char| !c.is_numeric()));
        let of_type = match (&value, rust_type(written, parser.request)?) {
            // C gives a character the type `int`, and C++ the one that is meant.
            _ if expansion.trim_start_matches(['(', ' ']).starts_with('\'') && is_character(probe) => {
                Type::Primitive("::core::ffi::c_char".into())
            }
            // Most plain numbers are flags, which the functions take as `unsigned`.
            (Value::Integer(0..), Type::Primitive(name))
                if name.starts_with('i') && !expansion.contains('\'') && words.clone().next().is_none() =>
            {
                Type::Primitive(name.replace('i', "u"))
            }
            (_, Type::Primitive(name))
                if name == "u64"
                    && words.any(|word| {
                        ["sizeof", "alignof", "_Alignof", "size_t", "__builtin_offsetof"].contains(&word)
                    }) =>
            {
                Type::Primitive("usize".into())
            }
            (_, of_type) => of_type,
        };
        Some(Definition::Constant { of_type, value })
    };
    let mut constants = BTreeMap::new();
    for (index, (name, expansion)) in macros.iter().enumerate() {
        if let Some(definition) = constant(index, expansion) {
            constants.insert(name.to_string(), definition);
        }
    }
    Ok(constants)
}

/// Whether the expression is one character literal, in any number of brackets.
fn is_character(expression: Cursor) -> bool {
    match expression.kind() {
        CXCursor_CharacterLiteral => true,
        CXCursor_VarDecl | CXCursor_ParenExpr => expression.children().pop().is_some_and(is_character),
        _ => false,
    }
}

pub fn of_variable(variable: Cursor, request: &Request) -> Option<Definition> {
    let canonical = variable.of_type().canonical();
    if canonical.kind() == CXType_ConstantArray {
        // libclang evaluates no array, but a string with no escape in it is its own spelling.
        let spelling =
            variable.children().pop().filter(|value| value.kind() == CXCursor_StringLiteral)?.name();
        let text = spelling.strip_prefix('"')?.strip_suffix('"').filter(|text| !text.contains('\\'))?;
        return Some(Definition::Constant { of_type: Type::Void, value: Value::Text(text.into()) });
    }
    let value = variable
        .evaluate()
        .filter(|value| !matches!(value, Value::Text(_)) || canonical.pointee().size() == Some(1))?;
    Some(Definition::Constant { of_type: rust_type(variable.of_type(), request)?, value })
}

/// `None` for a type that no constant can have.
fn rust_type(of_type: clang::Type, request: &Request) -> Option<Type> {
    let (declaration, canonical) = (of_type.declaration(), of_type.canonical());
    let primitive = |name: &str| Some(Type::Primitive(name.into()));
    let is_named = |declaration: Cursor| {
        [CXCursor_TypedefDecl, CXCursor_TypeAliasDecl, CXCursor_EnumDecl, CXCursor_StructDecl]
            .contains(&declaration.kind())
            && !is_unnamed(declaration)
            && !declaration.parent().is_record()
            && (request.upstream_kind(&declaration.name()).is_some()
                || request.origin(&declaration.place().file, declaration.is_in_system_header())
                    != Origin::System)
    };
    let bits = canonical.size().unwrap_or(0) * 8;
    match (declaration.name().as_str(), canonical.kind()) {
        (_, CXType_Record) if canonical.size().is_some() => None,
        ("size_t" | "uintptr_t", _) => primitive("usize"),
        ("ptrdiff_t" | "intptr_t", _) => primitive("isize"),
        (name, _) if is_named(declaration) => Some(Type::Named(name.into())),
        (_, CXType_Bool) => primitive("bool"),
        (_, CXType_Char_S | CXType_Char_U) => primitive("::core::ffi::c_char"),
        (_, CXType_UChar | CXType_UShort | CXType_UInt | CXType_ULong | CXType_ULongLong) => {
            primitive(&format!("u{bits}"))
        }
        (_, CXType_SChar | CXType_Short | CXType_Int | CXType_Long | CXType_LongLong) => {
            primitive(&format!("i{bits}"))
        }
        (_, CXType_Float | CXType_Double) => primitive(&format!("f{bits}")),
        (_, CXType_Void) => Some(Type::Void),
        (_, CXType_NullPtr) => Some(Type::Pointer { is_const: false, to: Box::new(Type::Void) }),
        (_, CXType_Pointer) => {
            let to = Box::new(rust_type(canonical.pointee(), request)?);
            Some(Type::Pointer { is_const: canonical.pointee().is_const(), to })
        }
        // An enum that only a typedef names has that name as its spelling.
        (_, CXType_Enum) => Some(canonical.name().trim_start_matches("const ").to_owned())
            .filter(|name| !name.contains(['(', ':']))
            .map(Type::Named)
            .or(primitive(&format!("u{bits}"))),
        _ => None,
    }
}
