//! Declarations after the headers, which make the compiler work out each macro's type and value for the target.

use super::clang::{Cursor, Type, Unit};
use super::macros::Macro;
use super::parser::Parser;
use crate::input::Choices;
use crate::model::Value;
use clang_sys::{CXCursor_TypeAliasDecl, CXCursor_VarDecl};
use std::collections::{BTreeMap, HashMap, HashSet};

/// Two variables that start with a macro's value.
#[derive(Clone, Copy)]
pub struct Probe<'a> {
    /// Of the macro's own type.
    pub typed: Cursor<'a>,
    /// An integer, because libclang does not evaluate an address. A struct has none.
    as_number: Option<Cursor<'a>>,
}

impl Probe<'_> {
    pub fn value(self) -> Option<Value> {
        self.typed.evaluate().or_else(|| self.as_number?.evaluate())
    }
}

pub fn line(key: &str, expression: &str) -> String {
    format!(
        "static __typeof__(({expression})) const cuda_hip_typed_{key} = {expression};\n\
         static const unsigned long long cuda_hip_number_{key} = (unsigned long long)({expression});\n"
    )
}

/// A probe for each macro that may be a constant.
pub fn source(macros: &BTreeMap<String, Macro>) -> String {
    // A semicolon or a stray brace would upset the probes after it, and outside a literal is in no constant.
    let is_harmless = |text: &str| {
        let is_balanced =
            text.matches('{').count() == text.matches('}').count() && text.find('{') <= text.find('}');
        text.starts_with(['"', '\'']) || (is_balanced && !text.starts_with('{') && !text.contains(';'))
    };
    let probed = macros.iter().filter(|(_, found)| found.expansion.as_deref().is_some_and(is_harmless));
    probed.map(|(name, _)| line(name, name)).collect()
}

/// A number, which no macro can have as its name.
pub fn requested_key(index: usize) -> String {
    index.to_string()
}

/// The probes for the build script's own constants.
pub fn requested(expressions: &[&str]) -> String {
    expressions
        .iter()
        .enumerate()
        .map(|(index, expression)| line(&requested_key(index), expression))
        .collect()
}

/// The probes that compiled, by their macros' names.
pub fn read<'a>(parser: &Parser, unit: &'a Unit) -> HashMap<String, Probe<'a>> {
    let file = parser.file("probes");
    let failed_lines: HashSet<_> =
        unit.errors().iter().filter(|error| error.place.file == file).map(|error| error.place.line).collect();
    let variables: HashMap<_, _> = (unit.children().into_iter())
        .filter(|cursor| cursor.kind() == CXCursor_VarDecl && !failed_lines.contains(&cursor.place().line))
        .map(|cursor| (cursor.name(), cursor))
        .collect();
    let probes = variables.iter().filter_map(|(variable, typed)| {
        let name = variable.strip_prefix("cuda_hip_typed_")?;
        let as_number = variables.get(&format!("cuda_hip_number_{name}")).copied();
        Some((name.to_owned(), Probe { typed: *typed, as_number }))
    });
    probes.collect()
}

/// Makes the compiler lay out these templates' instances, which the headers only name.
pub fn instantiations(instances: &[String]) -> String {
    instances.iter().map(|instance| format!("static_assert(sizeof({instance}), \"\");\n")).collect()
}

/// What starts the probes of the types that `map_type` names.
pub const MAPPED: &str = "cuda_hip_mapped_";

/// A probe for each of these types, whose name is `prefix` and its index. It has the compiler lay the type out.
pub fn types<'a>(prefix: &str, types: impl IntoIterator<Item = &'a String>) -> String {
    let line = |(index, name)| {
        format!("using {prefix}{index} = {name};\nstatic_assert(sizeof({prefix}{index}), \"\");\n")
    };
    types.into_iter().enumerate().map(line).collect()
}

/// The probes for the types that the build script maps.
pub fn mapped_types(choices: &Choices) -> String {
    types(MAPPED, choices.mapped_types.iter().map(|(in_cpp, _)| in_cpp))
}

/// What those among a unit's `children` stand for that compiled, by their indexes.
pub fn read_types<'a>(children: &[Cursor<'a>], prefix: &str) -> BTreeMap<usize, Type<'a>> {
    let probes =
        children.iter().filter(|cursor| cursor.kind() == CXCursor_TypeAliasDecl && !cursor.is_invalid());
    probes
        .filter_map(|probe| Some((probe.name().strip_prefix(prefix)?.parse().ok()?, probe.aliased())))
        .collect()
}
