//! Chooses what of a source is bound.

#![allow(non_upper_case_globals)]

use crate::import::clang::{Cursor, Unit};
use crate::import::marks::{Marks, Space};
use crate::import::owners::Owners;
use crate::import::paths::{CppPath, label_of_instance};
use crate::import::survey::{Declaration, Subject, Survey};
use crate::input::{Owner, Source};
use clang_sys::*;
use std::collections::{HashMap, HashSet};

/// What a source defines for the host to use. Types come along if those need them.
pub struct Selected<'a> {
    pub survey: Survey<'a>,
    /// The kernels whose bodies it has.
    pub defined: HashSet<Cursor<'a>>,
    /// The qualified names of the user's kernel templates.
    pub kernel_templates: Vec<String>,
}

pub fn select<'a>(unit: &'a Unit, owners: &Owners, text: &[u8], source: &Source) -> Selected<'a> {
    let mut survey = Survey::of(unit, owners, &Marks::default());
    let is_defined = |cursor: Cursor| has_body(cursor, text);
    let defined: HashSet<_> =
        survey.bound().filter(|found| is_defined(found.cursor)).map(|found| found.cursor.first()).collect();
    let is_kernel_template = |found: &&Declaration| {
        found.cursor.kind() == CXCursor_FunctionTemplate && Space::of(found.cursor) == Space::Kernel
    };
    let kernel_templates =
        survey.bound().filter(is_kernel_template).map(|found| found.path.qualified.clone()).collect();
    let is_named = |path: &CppPath| source.instances.iter().any(|(name, _)| *name == path.qualified);
    survey.declarations.retain_mut(|Declaration { cursor, path, owner, subject }| match subject {
        Subject::Type if cursor.is_enum() => true,
        Subject::Type => {
            *owner = Owner::Vendor;
            true
        }
        _ if is_named(path) => false,
        Subject::DeclaredKernel | Subject::DefinedKernel => {
            *subject = Subject::DefinedKernel;
            is_defined(*cursor)
        }
        Subject::Function => {
            source.binds_launchers
                && is_defined(*cursor)
                && cursor.symbol() == path.label
                && path.label != "main"
                && cursor.is_external()
                && !cursor.is_inline()
        }
        Subject::DeviceVariable if !cursor.is_external() && !source.has_static_addresses => {
            *subject = Subject::Refused(
                "in relocatable code, this compiler cannot give a static variable's address",
            );
            true
        }
        Subject::DeviceVariable => cursor.is_definition(),
        Subject::Variable | Subject::StaticMember
            if !cursor.of_type().is_read_only() && !cursor.is_invalid() =>
        {
            false
        }
        Subject::Variable | Subject::StaticMember => {
            *subject = Subject::Constant;
            true
        }
        Subject::Enumerator | Subject::Constant => true,
        Subject::Refused(_) => false,
    });
    survey.overloaded = overloaded_names(unit);
    name_overloads(&mut survey);
    Selected { survey, defined, kernel_templates }
}

/// Puts the types of its parameters in the name of each kernel that shares one, unless it has C's linkage. They are taken as
/// they are written, so `clear(char *, size_t)` is `clear_char_ptr_size_t` for every compiler.
fn name_overloads(survey: &mut Survey) {
    let is_kernel = |found: &Declaration| found.subject == Subject::DefinedKernel;
    let mut counts = HashMap::<_, usize>::new();
    for kernel in survey.declarations.iter().filter(|found| is_kernel(found)) {
        *counts.entry(kernel.path.qualified.clone()).or_default() += 1;
    }
    for Declaration { cursor, path, .. } in survey.declarations.iter_mut().filter(|found| is_kernel(found)) {
        if counts[&path.qualified] > 1 && cursor.symbol() != path.label {
            let types =
                Vec::from_iter(cursor.parameters().iter().map(|parameter| parameter.of_type().name()));
            let list =
                if types.is_empty() { "void".into() } else { types.join(", ").replace("__restrict", "") };
            path.label = label_of_instance(&format!("{}({list})", path.label));
            path.qualified = format!("{}({list})", path.qualified);
        }
    }
}

/// libclang passes over bodies, and then takes no function for a definition, so the text has to tell.
fn has_body(function: Cursor, text: &[u8]) -> bool {
    if !matches!(function.kind(), CXCursor_FunctionDecl | CXCursor_FunctionTemplate) {
        return false;
    }
    let after = text.get(function.end().offset..).unwrap_or_default();
    after.iter().find(|byte| b"{;".contains(byte)) == Some(&b'{')
}

/// The names that several functions have, in any namespace.
fn overloaded_names(unit: &Unit) -> HashSet<String> {
    let (mut first, mut overloaded, mut pending) = (HashMap::new(), HashSet::new(), unit.children());
    while let Some(cursor) = pending.pop() {
        match cursor.kind() {
            CXCursor_Namespace | CXCursor_LinkageSpec | CXCursor_UnexposedDecl => {
                pending.extend(cursor.children())
            }
            CXCursor_FunctionDecl | CXCursor_FunctionTemplate
                if *first.entry(cursor.name()).or_insert(cursor.first()) != cursor.first() =>
            {
                overloaded.insert(cursor.name());
            }
            _ => {}
        }
    }
    overloaded
}
