//! Reads a device source from the text that one pass of its compiler sees.
//!
//! libclang cannot compile all that a vendor's compiler can, and after an error it goes on guessing. So what it reads is only
//! a proposal, which comes with the claims that the real compiler must confirm.

#![allow(non_upper_case_globals)]

pub use super::clang::library_file as libclang;
use super::clang::{Cursor, Place, Unit};
use super::marks::{Marks, Space};
use super::origins::Origins;
use super::parser::Parser;
use super::paths::CppPath;
pub use super::preprocessed::Preprocessed;
use super::select::Selection;
use super::survey::{Declaration, Subject, Survey};
use super::{aggregates, claims, identifiers, macros, probes};
use crate::bindings::claims::Claim;
use crate::bindings::model::{CppName, Model, Omission};
use crate::bindings::request::{Origin, Request};
use clang_sys::*;
use cuda_hip_toolkit::{Result, files};
use std::collections::{BTreeMap, HashMap, HashSet};

#[derive(nanoserde::SerBin, nanoserde::DeBin)]
pub struct Reading {
    pub model: Model,
    /// By the item's name.
    pub claims: BTreeMap<String, Vec<Claim>>,
    /// The macros that are in force after the source, but for those with names that are reserved.
    pub macros: Vec<String>,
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
    /// For clang's front end.
    pub layout_flags: &'a [String],
}

pub fn read(request: &Request, source: Preprocessed, wanted: &Wanted) -> Result<Reading> {
    let (parser, origins) =
        (Parser::for_source(request, &source, wanted.layout_flags)?, Origins::new(request));
    let text = &source.text;
    files::write(&parser.file("wrapper"), &source.macros)?;
    files::write(&parser.file("text"), text)?;
    let (macros, macros_problem) = match macros::list(&parser, &origins) {
        Ok(macros) => (macros, None),
        Err(cause) => (BTreeMap::new(), Some(cause.to_string())),
    };

    let mut after = String::new();
    for (index, (_, address)) in wanted.instances.iter().enumerate() {
        after += &format!("static const auto cuda_hip_instance_{index} = {address};\n");
    }
    after += &probes::source(&macros);
    let mut unit = parser.parse_source(&after)?;
    let incomplete = survey(&unit, request, &origins, text, wanted).0.incomplete_instances();
    if !incomplete.is_empty() {
        unit = parser.parse_source(&(after + &probes::instantiations(&incomplete)))?;
    }
    let (survey, lacking) = survey(&unit, request, &origins, text, wanted);
    let mut selection = Selection::new(request, &origins, &survey, &macros);
    selection.add_all(&probes::read(&parser, &unit));
    let (mut model, declared) = selection.into_model();
    aggregates::evaluate(&parser, &mut model, &|probes| parser.parse_source(probes))?;

    keep_omissions_that_matter(&mut model, &survey, &macros);
    list_errors(&mut model, &unit, &origins);
    let name = "the macros".into();
    model.omissions.extend(macros_problem.map(|reason| Omission { name, reason, warns: false }));
    for (name, address) in wanted.instances.iter().filter(|(name, _)| !lacking.contains_key(name)) {
        let item = model.items.get_mut(&identifiers::identifier(name));
        item.and_then(|item| item.definition.device_name_mut())
            .into_iter()
            .for_each(|found| found.address = CppName::written(address));
    }
    let is_users = |file: &&String| origins.of_file(file.as_ref(), false) == Origin::Users;
    let is_unreserved = |name: &&str| !name.starts_with('_');
    Ok(Reading {
        claims: claims::of(&model, &declared, text, &request.target),
        macros: source.definitions().map(|(name, _)| name).filter(is_unreserved).map(String::from).collect(),
        users_files: source.files.iter().filter(is_users).cloned().collect(),
        model,
        lacking,
    })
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

/// Lists whatever may have been meant for the host. Only a kernel or a launcher is worth a warning, because a source's
/// macros, constants and types mostly serve its own code.
fn keep_omissions_that_matter(model: &mut Model, survey: &Survey, macros: &BTreeMap<String, macros::Macro>) {
    let subjects: HashMap<_, _> = survey.bound().map(|found| (found.path.listed(), found.subject)).collect();
    model.omissions.retain_mut(|omission| {
        omission.warns = matches!(subjects.get(&omission.name), Some(Subject::Kernel | Subject::Function));
        macros.get(&omission.name).is_none_or(|found| found.expansion.is_some())
    });
}

/// After an error, libclang may pass over a declaration without a trace. The error is then all that can be listed.
fn list_errors(model: &mut Model, unit: &Unit, origins: &Origins) {
    for error in unit.errors().into_iter().filter(|error| !error.is_in_function_body) {
        let Place { file, line, .. } = &error.presumed_place;
        if !error.is_in_system_header && origins.of_file(file, false) == Origin::Users {
            let reason = format!(
                "libclang cannot read all of it: {}",
                error.message.rsplit("error: ").next().unwrap_or_default()
            );
            model.omissions.push(Omission {
                name: format!("{}:{line}", files::name(file)),
                reason,
                warns: false,
            });
        }
    }
}
