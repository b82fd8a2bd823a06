//! Reads a device source from the text that one pass of its compiler sees.
//!
//! libclang cannot compile all that a vendor's compiler can, so it reports errors in the vendor's and the system's
//! headers. Those matter only where a declaration that is needed is invalid, and such a one is left out.

#![allow(non_upper_case_globals)]

use super::clang::{Cursor, Unit};
use super::marks::{Marks, Space};
use super::origins::Origins;
use super::parser::Parser;
use super::paths::CppPath;
use super::preprocessed::Preprocessed;
use super::select::Selection;
use super::survey::{Declaration, Subject, Survey};
use super::{aggregates, identifiers, macros, probes};
use crate::bindings::model::{CppName, Model, Omission};
use crate::bindings::request::{Origin, Request};
use crate::error::Result;
use crate::files;
use clang_sys::*;
use std::collections::{BTreeMap, HashMap, HashSet};

#[derive(nanoserde::SerBin, nanoserde::DeBin)]
pub struct Reading {
    pub model: Model,
    pub users_files: Vec<String>,
    /// The instances that the source does not have, by name, each with the reason.
    pub lacking: BTreeMap<String, String>,
}

pub struct Wanted<'a> {
    /// The name of each, and C++ for its address.
    pub instances: &'a [(String, String)],
    /// The functions that the host can call.
    pub launchers: bool,
    /// Whether the compiler can give the host the address of a static variable.
    pub static_variables: bool,
}

pub fn read(request: &Request, output: &[u8], wanted: &Wanted) -> Result<Reading> {
    let Preprocessed { text, macros, standard } = Preprocessed::split(output);
    let (parser, origins) = (Parser::for_source(request, standard)?, Origins::new(request));
    files::write(&parser.file("wrapper"), &macros)?;
    files::write(&parser.file("text"), &text)?;
    let (macros, macros_problem) = match macros::list(&parser, &origins) {
        Ok(macros) => (macros, None),
        Err(cause) => (BTreeMap::new(), Some(cause.0)),
    };

    let mut after = String::new();
    for (index, (_, address)) in wanted.instances.iter().enumerate() {
        after += &format!("static const auto cuda_hip_instance_{index} = {address};\n");
    }
    after += &probes::source(&macros);
    let mut unit = parser.parse_source(&after)?;
    let incomplete = survey(&unit, request, &origins, &text, wanted).0.incomplete_instances();
    if !incomplete.is_empty() {
        unit = parser.parse_source(&(after + &probes::instantiations(&incomplete)))?;
    }
    let (survey, lacking) = survey(&unit, request, &origins, &text, wanted);
    let mut selection = Selection::new(request, &origins, &survey, &macros);
    selection.add_all(&probes::read(&parser, &unit));
    let mut model = selection.into_model();
    aggregates::evaluate(&parser, &mut model, &|probes| parser.parse_source(probes))?;

    keep_omissions_that_matter(&mut model, &survey);
    let name = "the macros".into();
    model.omissions.extend(macros_problem.map(|reason| Omission { name, reason, warns: false }));
    for (name, address) in wanted.instances.iter().filter(|(name, _)| !lacking.contains_key(name)) {
        let item = model.items.get_mut(&identifiers::identifier(name));
        item.and_then(|item| item.definition.device_name_mut())
            .into_iter()
            .for_each(|found| found.address = CppName::written(address));
    }
    let users_files = origins.users_files().iter().map(|file| file.to_string_lossy().into()).collect();
    Ok(Reading { model, users_files, lacking })
}

/// What the source defines for the host to use, and the instances that it lacks. Types come along if those need them.
fn survey<'a>(
    unit: &'a Unit,
    request: &Request,
    origins: &Origins,
    text: &[u8],
    wanted: &Wanted,
) -> (Survey<'a>, BTreeMap<String, String>) {
    let mut survey = Survey::of(unit, request, origins, &Marks::default());
    let is_defined = |cursor: Cursor| has_body(cursor, text);
    let defined: HashSet<_> =
        survey.bound().filter(|found| is_defined(found.cursor)).map(|found| found.cursor.first()).collect();
    let is_named = |path: &CppPath| wanted.instances.iter().any(|(name, _)| *name == path.qualified);
    survey.declarations.retain_mut(|Declaration { cursor, path, origin, subject }| match subject {
        Subject::Type if cursor.is_enum() => true,
        Subject::Type => {
            *origin = Origin::Vendor;
            true
        }
        _ if is_named(path) => false,
        Subject::Kernel => is_defined(*cursor),
        Subject::Function => {
            wanted.launchers
                && is_defined(*cursor)
                && cursor.symbol() == path.label
                && path.label != "main"
                && cursor.is_external()
                && !cursor.is_inline()
        }
        Subject::DeviceVariable if !cursor.is_external() && !wanted.static_variables => {
            *subject = Subject::Refused(
                "in relocatable code, this compiler cannot give a static variable's address",
            );
            true
        }
        Subject::DeviceVariable => cursor.is_definition(),
        Subject::Variable => {
            *subject = Subject::Constant;
            true
        }
        Subject::Enumerator | Subject::Constant => true,
        Subject::Refused(_) => false,
    });
    survey.overloaded = overloaded_names(unit);

    let mut lacking = BTreeMap::new();
    for (index, (name, _)) in wanted.instances.iter().enumerate() {
        let has_definition = |kernel: &Cursor| {
            let forms = [Some(*kernel), kernel.pattern()].into_iter().flatten();
            origins.of(*kernel) != Origin::Users
                || forms.into_iter().any(|form| defined.contains(&form.first()))
        };
        let found = instance(unit, index)
            .and_then(|kernel| Some(kernel).filter(has_definition).ok_or("it is only declared".into()));
        match found {
            Ok(cursor) => survey.declarations.push(Declaration {
                cursor,
                path: CppPath::global(name),
                origin: Origin::Users,
                subject: Subject::Kernel,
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
fn instance(unit: &Unit, index: usize) -> std::result::Result<Cursor<'_>, String> {
    fn named_in(expression: Cursor) -> Option<Cursor> {
        let own = (expression.kind() == CXCursor_DeclRefExpr).then(|| expression.referenced());
        own.or_else(|| expression.children().into_iter().rev().find_map(named_in))
    }
    let name = format!("cuda_hip_instance_{index}");
    let probe =
        unit.children().into_iter().rfind(|cursor| cursor.name() == name).ok_or("it is no C++ name")?;
    let place = probe.place();
    let is_its_own = |error: &&super::clang::Diagnostic| {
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

/// A source's macros and constants mostly serve its own code, so those that Rust cannot have are not worth a line.
fn keep_omissions_that_matter(model: &mut Model, survey: &Survey) {
    let subjects: HashMap<_, _> = survey.bound().map(|found| (found.path.listed(), found.subject)).collect();
    model.omissions.retain_mut(|omission| {
        let subject = subjects.get(&omission.name);
        omission.warns = matches!(subject, Some(Subject::Kernel | Subject::Function));
        omission.warns || matches!(subject, Some(Subject::DeviceVariable | Subject::Refused(_)))
    });
}
