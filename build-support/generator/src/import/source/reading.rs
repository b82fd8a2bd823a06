//! The stages of reading a source.

use super::claims;
use super::comments::SourceComments;
use super::declarations::{Selected, select};
use super::instances::{self, Instances};
use super::preprocessed::Preprocessed;
use crate::import::bases::{BaseQuestion, Bases};
use crate::import::clang::{Place, Unit};
use crate::import::owners::Owners;
use crate::import::parser::{HALF_STAND_INS, Parser};
use crate::import::select::Selection;
use crate::import::survey::{Subject, Survey, leaves};
use crate::import::{aggregates, macros, probes};
use crate::input::{Context, Owner, Source, include_line};
use crate::model::{Claim, Item, Model, Omission};
use cuda_hip_toolkit::{Result, files};
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::Path;

#[cfg_attr(feature = "serialize", derive(nanoserde::SerBin, nanoserde::DeBin))]
pub struct Reading {
    pub model: Model,
    /// By the item's name.
    pub claims: BTreeMap<String, Vec<Claim>>,
    /// The macros that are in force after the source, but for those with names that are reserved.
    pub macros: Vec<String>,
    pub users_files: Vec<String>,
    /// The instances and constants that the build script names and the source does not have, each with the reason.
    pub lacking: BTreeMap<String, String>,
    /// The indexes of the `map_type`s whose types it has.
    pub mapped_types: Vec<usize>,
    /// The qualified names of the user's kernel templates.
    pub kernel_templates: Vec<String>,
    /// The symbol of each kernel that is bound or listed.
    pub kernels: Vec<String>,
}

/// What starts the probes of instances that have a base, and of those bases.
const DERIVED: &str = "cuda_hip_derived_";
const BASE: &str = "cuda_hip_base_";

pub fn import(source: &Source, preprocessed: Preprocessed) -> Result<Reading> {
    let (context, text) = (&source.context, &preprocessed.text);
    let (parser, owners) = (parser_for(source, &preprocessed)?, Owners::in_preprocessed(context));
    let (mut macros, macros_problem) = match macros::list(&parser, &owners) {
        Ok(macros) => (macros, None),
        Err(cause) => (BTreeMap::new(), Some(cause.to_string())),
    };
    // Of a source's macros only the constants are wanted.
    macros.values_mut().for_each(|found| found.target = None);
    let expressions: Vec<_> =
        context.choices.constants.iter().map(|(_, expression)| expression.as_str()).collect();
    let after_macros =
        instances::named_probes(source) + &probes::source(&macros) + &probes::requested(&expressions);

    let unit = parse_completely(&parser, &owners, text, source, &after_macros)?;
    let (Selected { survey, kernel_templates, .. }, instances) = surveyed(&unit, &owners, text, source);
    let probes = probes::read(&parser, &unit);
    let mut selection = Selection::new(context, &owners, &survey, &macros, Box::<SourceComments>::default());
    selection.add_all(&probes);
    let mut lacking = instances.lacking;
    lacking.extend(selection.add_requested(&probes, &macros::expand(&parser, &expressions, None)?)?);
    let (mut model, declared) = selection.into_model();
    aggregates::evaluate(&parser, &mut model, &|probes| parse(&parser, "", probes))?;

    keep_omissions_that_matter(&mut model, &survey, &macros, context);
    list_errors(&mut model, &unit, &owners);
    let name = "the macros".into();
    model.omissions.extend(macros_problem.map(|reason| Omission { name, reason, warns: false }));
    model.omissions.extend(instances.omissions);
    for Item { name, definition, .. } in model.items.values_mut() {
        if let Some(found) = definition.device_name_mut()
            && let Some(address) = instances.addresses.get(name).or(instances.addresses.get(&found.symbol))
        {
            found.address = address.clone();
        }
    }
    let is_users =
        |file: &&String| owners.of_file(file.as_ref(), false) == Owner::User && Path::new(file).is_file();
    let is_unreserved = |name: &&str| !name.starts_with('_');
    let kernels = survey.bound().filter(|found| found.subject == Subject::DefinedKernel);
    Ok(Reading {
        claims: claims::of(&model, &declared, &survey.bases, text, &context.target),
        macros: preprocessed
            .definitions()
            .map(|(name, _)| name)
            .filter(is_unreserved)
            .map(String::from)
            .collect(),
        users_files: preprocessed.files.iter().filter(is_users).cloned().collect(),
        mapped_types: survey.mapped_types.keys().copied().collect(),
        kernels: kernels.map(|kernel| kernel.cursor.symbol()).collect(),
        model,
        lacking,
        kernel_templates,
    })
}

fn surveyed<'a>(unit: &'a Unit, owners: &Owners, text: &[u8], source: &Source) -> (Selected<'a>, Instances) {
    let mut selected = select(unit, owners, text, source);
    let instances = instances::add(&mut selected, unit, owners, source);
    let [derived, bases] = [DERIVED, BASE].map(|prefix| probes::read_types(&unit.children(), prefix));
    selected.survey.bases =
        Bases::new(derived.iter().filter_map(|(index, it)| Some((*it, *bases.get(index)?))));
    (selected, instances)
}

/// Parses until libclang has laid out each instance of a class that the bindings need, and has been asked for its base.
fn parse_completely(
    parser: &Parser,
    owners: &Owners,
    text: &[u8],
    source: &Source,
    after_macros: &str,
) -> Result<Unit> {
    let (mut incomplete, mut derived, mut bases) = (BTreeSet::new(), vec![], vec![]);
    loop {
        let before_macros = instances::own_probes(source)
            + &probes::mapped_types(&source.context.choices)
            + &probes::instantiations(&Vec::from_iter(incomplete.iter().cloned()))
            + &probes::types(DERIVED, &derived)
            + &probes::types(BASE, &bases);
        let unit = parse(parser, &before_macros, after_macros)?;
        let (survey, asked) =
            (surveyed(&unit, owners, text, source).0.survey, incomplete.len() + derived.len());
        incomplete.extend(survey.incomplete_instances());
        let values = survey.bound().filter(|found| found.subject != Subject::Type);
        let needed = values.flat_map(|found| leaves(found.cursor.of_type())).collect();
        for BaseQuestion { instance, base } in survey.bases.questions(needed, leaves) {
            if !derived.contains(&instance) {
                derived.push(instance);
                bases.push(base);
            }
        }
        if incomplete.len() + derived.len() == asked {
            return Ok(unit);
        }
    }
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

/// The text of the source, and its macros between two sets of probes. A name that libclang has spelled must not meet the macros.
fn parse(parser: &Parser, before_macros: &str, after_macros: &str) -> Result<Unit> {
    let (text, macros) = (include_line(&parser.file("text"))?, include_line(&parser.file("wrapper"))?);
    parser.parse("probes", &format!("{HALF_STAND_INS}{text}{before_macros}{macros}{after_macros}"), &[], 0)
}

/// Lists whatever may have been meant for the host. Only a kernel or a launcher is worth a warning, because a source's
/// macros, constants and types mostly serve its own code.
fn keep_omissions_that_matter(
    model: &mut Model,
    survey: &Survey,
    macros: &BTreeMap<String, macros::Macro>,
    context: &Context,
) {
    let subjects: HashMap<_, _> = survey.bound().map(|found| (found.path.listed(), found.subject)).collect();
    model.omissions.retain_mut(|omission| {
        let is_skipped = context.choices.skips.iter().any(|(_, reason)| omission.reason.ends_with(reason));
        omission.warns = !is_skipped
            && matches!(subjects.get(&omission.name), Some(Subject::DefinedKernel | Subject::Function));
        macros.get(&omission.name).is_none_or(|found| found.expansion.is_some())
    });
}

/// After an error, libclang may pass over a declaration without a trace. The error is then all that can be listed.
fn list_errors(model: &mut Model, unit: &Unit, owners: &Owners) {
    // libclang says this of each variable in device memory that has a constructor, and loses nothing by it.
    let is_harmless = |message: &str| message.contains("dynamic initialization is not supported");
    for error in
        unit.errors().into_iter().filter(|error| !error.is_in_function_body && !is_harmless(&error.message))
    {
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
