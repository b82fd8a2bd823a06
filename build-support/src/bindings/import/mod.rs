//! Turns headers into the model.
//!
//! libclang parses them, `survey` lists what they declare, and `select` has `lower` turn each declaration into an item
//! or a reason. For the three crates' C headers, `bindgen` then gives those items their types and signatures.

mod aggregates;
mod bindgen;
#[cfg(feature = "kernels")]
mod claims;
mod clang;
mod comments;
mod doxygen;
mod exported;
pub mod identifiers;
mod lower;
mod macros;
mod marks;
mod origins;
mod parser;
pub mod paths;
#[cfg(feature = "kernels")]
mod preprocessed;
mod probes;
mod select;
#[cfg(feature = "kernels")]
pub mod source;
mod spelling;
mod stand_ins;
mod survey;

pub use exported::headers_of_library;

use super::matches;
use super::model::{Definition, Function, Item, Linkage, Model, Omission};
use super::quirks::Language;
use super::request::Request;
use cuda_hip_toolkit::{Result, bail, files};
use macros::Macro;
use marks::Marks;
use origins::Origins;
use parser::Parser;
use select::Selection;
use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use survey::{Subject, Survey};

/// The model, and the files of the user's own that it was made from.
pub fn import(request: &Request) -> Result<(Model, BTreeSet<PathBuf>)> {
    let (mut model, users_files) = lower_headers(request)?;
    if request.quirks.language == Language::C {
        bindgen::translate(&Parser::new(request)?, &mut model)?;
    }
    Ok((model, users_files))
}

/// The same, from libclang alone.
pub fn lower_headers(request: &Request) -> Result<(Model, BTreeSet<PathBuf>)> {
    let (parser, origins) = (Parser::new(request)?, Origins::new(request));
    let (macros, marks) = (macros::list(&parser, &origins)?, Marks::read(&parser)?);
    let expressions: Vec<_> =
        request.builder.constants.iter().map(|(_, expression)| expression.as_str()).collect();
    let expansions =
        if expressions.is_empty() { BTreeMap::new() } else { macros::expand(&parser, &expressions, None)? };
    let probes = probes::source(&macros) + &probes::requested(&expressions);
    let unit = parser.parse_headers(&probes)?;
    let survey = Survey::of(&unit, request, &origins, &marks);

    let (instances, second_unit) = (survey.incomplete_instances(), &mut None);
    let (unit, survey) = if instances.is_empty() {
        (&unit, survey)
    } else {
        let unit =
            &*second_unit.insert(parser.parse_headers(&(probes + &probes::instantiations(&instances)))?);
        (unit, Survey::of(unit, request, &origins, &marks))
    };

    let (mut selection, probes) =
        (Selection::new(request, &origins, &survey, &macros), probes::read(&parser, unit));
    selection.add_all(&probes);
    selection
        .add_requested(&probes, &Vec::from_iter(expressions.iter().map(|text| expansions[*text].clone())))?;
    let mut model = selection.into_model().0;
    aggregates::evaluate(&parser, &mut model, &|probes| parser.parse_headers(probes))?;
    refuse_idle_requests(request, &model)?;
    list_unbound_headers(request, &survey, &mut model);
    if let Some(mode) = &request.quirks.per_thread {
        add_per_thread_names(&parser, mode.define, &survey, &macros, &mut model)?;
    }
    Ok((model, origins.users_files()))
}

/// What the build script has asked for by name must not vanish into `left_out`.
fn refuse_idle_requests(request: &Request, model: &Model) -> Result<()> {
    if let Some((name, _)) =
        request.builder.constants.iter().find(|(name, _)| !model.items.contains_key(name))
    {
        bail!("the constant `{name}` is too large, or holds more than constant numbers and strings");
    }
    let is_wrapped = |item: &&Item| {
        matches!(&item.definition, Definition::Function(Function { linkage: Linkage::Wrapper(_), .. }))
    };
    for pattern in &request.builder.inlined {
        let mut names = model
            .items
            .values()
            .filter(is_wrapped)
            .flat_map(|item| item.docs.cpp_name.iter().chain([&item.name]));
        if !names.any(|name| matches(pattern, name)) {
            let omitted = model.omissions.iter().find(|omission| matches(pattern, &omission.name));
            let reason =
                omitted.map(|Omission { name, reason, .. }| format!(". `{name}` is left out: {reason}"));
            bail!(
                "`inline({pattern:?})` binds no inline function of the header{}",
                reason.unwrap_or_default()
            );
        }
    }
    Ok(())
}

/// A library's header may include others whose functions a user would look for.
fn list_unbound_headers(request: &Request, survey: &Survey, model: &mut Model) {
    if !request.has_users_header() && request.quirks.bound_folder.is_none() {
        model.omissions.extend(survey.unbound.iter().map(|(file, count)| Omission {
            name: format!("{} ({count} functions)", files::name(file)),
            reason: Omission::UNBOUND_HEADER.into(),
            warns: false,
        }));
    }
}

/// Finds the names that expand differently with `define`, the macro that selects the per-thread default stream.
fn add_per_thread_names(
    parser: &Parser,
    define: &str,
    survey: &Survey,
    macros: &BTreeMap<String, Macro>,
    model: &mut Model,
) -> Result<()> {
    let functions = survey.bound().filter(|declaration| declaration.subject == Subject::Function);
    let usual: BTreeMap<_, _> = (functions
        .map(|function| (function.path.label.as_str(), &function.path.label)))
    .chain(macros.iter().filter_map(|(name, found)| Some((name.as_str(), found.expansion.as_ref()?))))
    .collect();
    let names: Vec<_> = usual.keys().copied().filter(|name| model.items.contains_key(*name)).collect();
    for (name, variant) in macros::expand(parser, &names, Some(define))? {
        let usual = usual[name.as_str()];
        if variant == *usual {
            continue;
        }
        // A header that declares the variant beside the usual function describes only the usual one.
        if let Some(docs) = model.items.get(usual).map(|item| item.docs.clone())
            && let Some(item) = model.items.get_mut(&variant)
            && matches!(item.definition, Definition::Function(_))
            && item.docs.text.is_empty()
        {
            item.docs = docs;
        }
        model.per_thread.insert(name, variant);
    }
    Ok(())
}
