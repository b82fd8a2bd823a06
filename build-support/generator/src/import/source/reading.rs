//! The stages of reading a source.

use super::claims;
use super::comments::SourceComments;
use super::declarations::survey;
use super::preprocessed::Preprocessed;
use crate::import::clang::{Place, Unit};
use crate::import::owners::Owners;
use crate::import::parser::{HALF_STAND_INS, Parser};
use crate::import::select::Selection;
use crate::import::survey::{Subject, Survey};
use crate::import::{aggregates, macros, probes};
use crate::input::{Owner, Source, include_line};
use crate::model::{Claim, CppName, Model, Omission, identifiers};
use cuda_hip_toolkit::{Result, files};
use std::collections::{BTreeMap, HashMap};

#[cfg_attr(feature = "serialize", derive(nanoserde::SerBin, nanoserde::DeBin))]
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

pub fn import(source: &Source, preprocessed: Preprocessed) -> Result<Reading> {
    let (context, text) = (&source.context, &preprocessed.text);
    let (parser, owners) = (parser_for(source, &preprocessed)?, Owners::in_preprocessed(context));
    let (mut macros, macros_problem) = match macros::list(&parser, &owners) {
        Ok(macros) => (macros, None),
        Err(cause) => (BTreeMap::new(), Some(cause.to_string())),
    };
    // Of a source's macros only the constants are wanted.
    macros.values_mut().for_each(|found| found.target = None);

    let mut after = String::new();
    for (index, (_, address)) in source.instances.iter().enumerate() {
        after += &format!("static const auto cuda_hip_instance_{index} = {address};\n");
    }
    after += &probes::source(&macros);
    let mut unit = parse(&parser, &after)?;
    let incomplete = survey(&unit, &owners, text, source).0.incomplete_instances();
    if !incomplete.is_empty() {
        unit = parse(&parser, &(after + &probes::instantiations(&incomplete)))?;
    }
    let (survey, lacking) = survey(&unit, &owners, text, source);
    let mut selection = Selection::new(context, &owners, &survey, &macros, Box::<SourceComments>::default());
    selection.add_all(&probes::read(&parser, &unit));
    let (mut model, declared) = selection.into_model();
    aggregates::evaluate(&parser, &mut model, &|probes| parse(&parser, probes))?;

    keep_omissions_that_matter(&mut model, &survey, &macros);
    list_errors(&mut model, &unit, &owners);
    let name = "the macros".into();
    model.omissions.extend(macros_problem.map(|reason| Omission { name, reason, warns: false }));
    for (name, address) in source.instances.iter().filter(|(name, _)| !lacking.contains_key(name)) {
        let item = model.items.get_mut(&identifiers::identifier(name));
        item.and_then(|item| item.definition.device_name_mut())
            .into_iter()
            .for_each(|found| found.address = CppName::written(address));
    }
    let is_users = |file: &&String| owners.of_file(file.as_ref(), false) == Owner::User;
    let is_unreserved = |name: &&str| !name.starts_with('_');
    Ok(Reading {
        claims: claims::of(&model, &declared, text, &context.target),
        macros: preprocessed
            .definitions()
            .map(|(name, _)| name)
            .filter(is_unreserved)
            .map(String::from)
            .collect(),
        users_files: preprocessed.files.iter().filter(is_users).cloned().collect(),
        model,
        lacking,
    })
}

/// Leaves the macros in the parser's file `wrapper`, and the rest in `text`.
fn parser_for<'a>(source: &'a Source, preprocessed: &Preprocessed) -> Result<Parser<'a>> {
    let date = preprocessed.number("_MSVC_LANG").or(preprocessed.number("__cplusplus"));
    let standard = match date.map_or(17, |date| date / 100 % 100) {
        // clang spells C++23 `2b` before version 17, and still takes that.
        21.. => "2b".into(),
        year => year.to_string(),
    };
    let mut arguments = vec![format!("-std=gnu++{standard}")];
    arguments.extend(["-xcuda", "--cuda-device-only", "-nocudainc", "-nocudalib"].map(String::from));
    // clang's own GPU code has a `long double` of 8 bytes, and nvcc's has the host's. `max_align_t` follows it.
    let long_double =
        (preprocessed.number("__SIZEOF_LONG_DOUBLE__") == Some(16)).then(|| "-mlong-double-128".into());
    arguments.extend(
        source.layout_flags.iter().cloned().chain(long_double).flat_map(|flag| ["-Xclang".into(), flag]),
    );
    let parser = Parser::new(&source.context, arguments, vec![])?;
    files::write(&parser.file("wrapper"), &preprocessed.macros)?;
    files::write(&parser.file("text"), &preprocessed.text)?;
    Ok(parser)
}

/// The text of the source, and after it its macros and `probes`.
fn parse(parser: &Parser, probes: &str) -> Result<Unit> {
    let (text, macros) = (include_line(&parser.file("text"))?, include_line(&parser.file("wrapper"))?);
    parser.parse("probes", &format!("{HALF_STAND_INS}{text}{macros}{probes}"), &[], 0)
}

/// Lists whatever may have been meant for the host. Only a kernel or a launcher is worth a warning, because a source's
/// macros, constants and types mostly serve its own code.
fn keep_omissions_that_matter(model: &mut Model, survey: &Survey, macros: &BTreeMap<String, macros::Macro>) {
    let subjects: HashMap<_, _> = survey.bound().map(|found| (found.path.listed(), found.subject)).collect();
    model.omissions.retain_mut(|omission| {
        omission.warns =
            matches!(subjects.get(&omission.name), Some(Subject::DefinedKernel | Subject::Function));
        macros.get(&omission.name).is_none_or(|found| found.expansion.is_some())
    });
}

/// After an error, libclang may pass over a declaration without a trace. The error is then all that can be listed.
fn list_errors(model: &mut Model, unit: &Unit, owners: &Owners) {
    for error in unit.errors().into_iter().filter(|error| !error.is_in_function_body) {
        let Place { file, line, .. } = &error.presumed_place;
        if !error.is_in_system_header && owners.of_file(file, false) == Owner::User {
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
