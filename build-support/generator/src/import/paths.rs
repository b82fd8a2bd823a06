//! Where a declaration stands among namespaces and records.

#![allow(non_upper_case_globals)]

use super::clang::Cursor;
use crate::model::identifiers::identifier;
use clang_sys::*;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct CppPath {
    /// Without those that code need not name: the inline and the unnamed ones.
    pub namespaces: Vec<String>,
    /// The name without its namespaces, and as `Outer_Inner` if it is in a record.
    pub label: String,
    /// As C++ writes it.
    pub qualified: String,
}

impl CppPath {
    pub fn global(name: &str) -> Self {
        Self { namespaces: vec![], label: name.into(), qualified: name.into() }
    }

    pub fn of(declaration: Cursor) -> Self {
        let mut path = Self::global(&Self::own_name(declaration));
        let mut inner = declaration;
        while let Some(outer) = enclosing(inner) {
            let name = Self::own_name(outer);
            if !name.is_empty() && outer.is_record() {
                path.label = format!("{name}_{}", path.label);
                path.qualified = format!("{name}::{}", path.qualified);
            } else if !name.is_empty() && outer.kind() == CXCursor_Namespace && !outer.is_inline_namespace() {
                path.qualified = format!("{name}::{}", path.qualified);
                path.namespaces.insert(0, name);
            }
            inner = outer;
        }
        if declaration.is_record() && declaration.of_type().is_template_instance() {
            path.qualified = declaration.of_type().canonical().name();
            path.label = label_of_instance(&path.qualified);
        }
        path
    }

    /// Empty for what has no name. A record or an enum may take its name from a typedef.
    pub fn own_name(declaration: Cursor) -> String {
        match declaration.name() {
            name if !declaration.is_record() && !declaration.is_enum() => name,
            _ if declaration.is_unnamed() => String::new(),
            // Before version 16, libclang has the typedef's name only in the type's.
            name if name.is_empty() => {
                declaration.of_type().name().rsplit(':').next().unwrap_or_default().into()
            }
            name => name,
        }
    }

    pub fn is_nested_or_namespaced(&self) -> bool {
        self.label != self.qualified
    }

    /// As `left_out` has it.
    pub fn listed(&self) -> String {
        [&self.namespaces[..], std::slice::from_ref(&self.label)].concat().join("::")
    }

    /// Its path through the modules that stand for its namespaces.
    pub fn in_rust(&self) -> Vec<String> {
        self.namespaces.iter().chain([&self.label]).map(|name| identifier(name)).collect()
    }
}

/// The record, enum, namespace or `extern` block around a declaration.
pub fn enclosing(declaration: Cursor) -> Option<Cursor> {
    let is_defined_in_record = declaration.is_definition() && declaration.written_in().is_record();
    let outer = if is_defined_in_record { declaration.written_in() } else { declaration.parent() };
    (!matches!(outer.kind(), CXCursor_TranslationUnit | CXCursor_InvalidFile)).then_some(outer)
}

/// `View_const_float_ptr` for `ops::View<const float *>`.
pub fn label_of_instance(spelling: &str) -> String {
    let spelling = spelling.replace('*', " ptr ").replace('-', " minus ").replace("::", ": ");
    let words = spelling.split(|c: char| !c.is_alphanumeric() && c != '_' && c != ':');
    words.filter(|word| !word.is_empty() && !word.ends_with(':')).collect::<Vec<_>>().join("_")
}
