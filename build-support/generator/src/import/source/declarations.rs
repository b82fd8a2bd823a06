//! Chooses what of a source is bound.

#![allow(non_upper_case_globals)]

use crate::import::clang::{Cursor, Unit};
use crate::import::marks::{Marks, Space};
use crate::import::owners::Owners;
use crate::import::paths::CppPath;
use crate::import::survey::{Declaration, Subject, Survey};
use crate::input::{Owner, Source};
use clang_sys::*;
use std::collections::{BTreeMap, HashMap, HashSet};

/// What the source defines for the host to use, and the instances that it lacks. Types come along if those need them.
pub fn survey<'a>(
    unit: &'a Unit,
    owners: &Owners,
    text: &[u8],
    source: &Source,
) -> (Survey<'a>, BTreeMap<String, String>) {
    let mut survey = Survey::of(unit, owners, &Marks::default());
    let is_defined = |cursor: Cursor| has_body(cursor, text);
    let defined: HashSet<_> =
        survey.bound().filter(|found| is_defined(found.cursor)).map(|found| found.cursor.first()).collect();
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
        Subject::Variable if !cursor.of_type().is_read_only() && !cursor.is_invalid() => false,
        Subject::Variable => {
            *subject = Subject::Constant;
            true
        }
        Subject::Enumerator | Subject::Constant => true,
        Subject::Refused(_) => false,
    });
    survey.overloaded = overloaded_names(unit);

    let mut lacking = BTreeMap::new();
    for (index, (name, _)) in source.instances.iter().enumerate() {
        let has_definition = |kernel: &Cursor| {
            let forms = [Some(*kernel), kernel.pattern()].into_iter().flatten();
            owners.of(*kernel) != Owner::User || forms.into_iter().any(|form| defined.contains(&form.first()))
        };
        let found = instance(unit, index)
            .and_then(|kernel| Some(kernel).filter(has_definition).ok_or("it is only declared".into()));
        match found {
            Ok(cursor) => survey.declarations.push(Declaration {
                cursor,
                path: CppPath::global(name),
                owner: Owner::User,
                subject: Subject::DefinedKernel,
            }),
            Err(reason) => drop(lacking.insert(name.clone(), reason)),
        }
    }
    (survey, lacking)
}

/// libclang passes over bodies, and then takes no function for a definition, so the text has to tell.
fn has_body(function: Cursor, text: &[u8]) -> bool {
    if !matches!(function.kind(), CXCursor_FunctionDecl | CXCursor_FunctionTemplate) {
        return false;
    }
    let after = text.get(function.end().offset..).unwrap_or_default();
    after.iter().find(|byte| b"{;".contains(byte)) == Some(&b'{')
}

/// The kernel whose address the probe with this index takes.
fn instance(unit: &Unit, index: usize) -> Result<Cursor<'_>, String> {
    fn named_in(expression: Cursor) -> Option<Cursor> {
        let own = (expression.kind() == CXCursor_DeclRefExpr).then(|| expression.referenced());
        own.or_else(|| expression.children().into_iter().rev().find_map(named_in))
    }
    let name = format!("cuda_hip_instance_{index}");
    let probe =
        unit.children().into_iter().rfind(|cursor| cursor.name() == name).ok_or("it is no C++ name")?;
    let place = probe.place();
    let is_its_own = |error: &&crate::import::clang::Diagnostic| {
        (&error.place.file, error.place.line) == (&place.file, place.line)
    };
    if let Some(error) = unit.errors().iter().find(is_its_own) {
        return Err(error.message.rsplit("error: ").next().unwrap_or_default().into());
    }
    named_in(probe).filter(|function| Space::of(*function) == Space::Kernel).ok_or("it is no kernel".into())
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
