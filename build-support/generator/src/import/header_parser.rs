//! The stages that a toolkit's header and any other have in common.

use super::clang::Unit;
use super::comments::HeaderComments;
use super::macros::{self, Macro};
use super::marks::Marks;
use super::owners::Owners;
use super::parser::Parser;
use super::select::Selection;
use super::survey::{Declaration, Subject, Survey};
use super::{aggregates, probes};
use crate::input::{Context, Includes};
use crate::model::Model;
use cuda_hip_toolkit::{Result, bail, cargo, files};
use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

/// Is told the files that a parse has read.
type Inspect<'a> = Box<dyn Fn(&[PathBuf]) -> Result<()> + 'a>;

pub struct HeaderParser<'a> {
    pub parser: Parser<'a>,
    pub includes: &'a Includes,
    inspect: Inspect<'a>,
}

pub struct Lowered {
    pub model: Model,
    pub users_files: BTreeSet<PathBuf>,
    pub macros: BTreeMap<String, Macro>,
    /// The names of the functions in the bound files.
    pub functions: Vec<String>,
    /// How many functions each of the vendors' other headers declares that no upstream bindings have.
    pub unbound: BTreeMap<PathBuf, usize>,
}

impl<'a> HeaderParser<'a> {
    /// `wrapper` is the text that includes the headers.
    pub fn new(
        context: &'a Context,
        includes: &'a Includes,
        mut arguments: Vec<String>,
        wrapper: &str,
        inspect: Inspect<'a>,
    ) -> Result<Self> {
        arguments.push(format!("-std={}", context.rules.language.standard()));
        for dir in &includes.dirs {
            arguments.push(format!("-I{}", cargo::text(dir)?));
        }
        arguments.extend(includes.defines.iter().map(|(name, value)| format!("-D{name}={value}")));
        arguments.extend_from_slice(&includes.flags);
        let parser = Parser::new(context, arguments, arguments_from_environment(&context.target.0))?;
        files::write(&parser.file("wrapper"), wrapper)?;
        Ok(Self { parser, includes, inspect })
    }

    /// The headers, and after them `probes`: declarations that ask the compiler something, and may fail.
    pub fn parse(&self, probes: &str) -> Result<Unit> {
        let parser = &self.parser;
        let unit =
            parser.parse("probes", &format!("#include \"{}\"\n{probes}", parser.wrapper()?), &[], 0)?;
        (self.inspect)(&parser.included(&unit))?;
        let errors: Vec<_> = (unit.errors().into_iter())
            .filter(|error| error.place.file != parser.file("probes") && !error.is_in_function_body)
            .map(|error| error.message)
            .collect();
        match (errors.is_empty(), probes.is_empty()) {
            (true, _) => Ok(unit),
            (false, true) => Err(self.includes.cannot_compile(&errors.join("\n"))),
            // A probe that instantiates a template can cause an error inside a sound header.
            (false, false) => self.parse("").map(|_| unit),
        }
    }

    pub fn lower(&self, marks: &Marks) -> Result<Lowered> {
        let (parser, context) = (&self.parser, self.parser.context);
        let owners = Owners::in_headers(context);
        // A header that does not compile is the likelier cause of macros that do not expand.
        let or_its_errors = |cause| self.parse("").err().unwrap_or(cause);
        let macros = macros::list(parser, &owners).map_err(or_its_errors)?;
        let expressions: Vec<_> =
            context.choices.constants.iter().map(|(_, expression)| expression.as_str()).collect();
        let expansions = macros::expand(parser, &expressions, None).map_err(or_its_errors)?;

        let probes = probes::source(&macros)
            + &probes::requested(&expressions)
            + &probes::mapped_types(&context.choices);
        let (first_unit, second_unit) = (self.parse(&probes)?, &mut None);
        let (mut unit, mut survey) = (&first_unit, survey_of(&first_unit, &owners, marks));
        let instances = survey.incomplete_instances();
        if !instances.is_empty() {
            unit = second_unit.insert(self.parse(&(probes + &probes::instantiations(&instances)))?);
            survey = survey_of(unit, &owners, marks);
        }

        let probes = probes::read(parser, unit);
        let mut selection =
            Selection::new(context, &owners, &survey, &macros, Box::<HeaderComments>::default());
        selection.add_all(&probes);
        let lacking = selection.add_requested(&probes, &expansions)?;
        if let Some((name, reason)) = lacking.first() {
            bail!("the constant `{name}` {reason}");
        }
        context.choices.warn_of_unknown_types(&|index| survey.mapped_types.contains_key(&index));
        let mut model = selection.into_model().0;
        aggregates::evaluate(parser, &mut model, &|probes| self.parse(probes))?;

        let functions = survey.bound().filter(|declaration| declaration.subject == Subject::Function);
        let functions = functions.map(|function| function.path.label.clone()).collect();
        Ok(Lowered {
            model,
            users_files: owners.users_files(),
            functions,
            unbound: count_unbound(context, &survey),
            macros,
        })
    }
}

fn survey_of<'a>(unit: &'a Unit, owners: &Owners, marks: &Marks) -> Survey<'a> {
    let mut survey = Survey::of(unit, owners, marks);
    for Declaration { subject, .. } in &mut survey.declarations {
        match subject {
            // Only code that is compiled with such a variable can give its address.
            Subject::DeviceVariable => *subject = Subject::Refused("it is in device memory"),
            Subject::StaticMember => *subject = Subject::Refused("a static member"),
            _ => {}
        }
    }
    survey
}

fn count_unbound(context: &Context, survey: &Survey) -> BTreeMap<PathBuf, usize> {
    let mut counts = BTreeMap::new();
    for function in
        survey.vendors_functions.iter().filter(|function| function.is_external() && !function.is_inline())
    {
        let name = function.name();
        if !name.starts_with('_') && context.upstream.kind(&name).is_none() {
            *counts.entry(function.place().file).or_default() += 1;
        }
    }
    counts
}

/// bindgen's variable, which people set to help libclang find a target's headers. It serves every parse.
fn arguments_from_environment(target: &str) -> Vec<String> {
    let suffixes = [format!("_{target}"), format!("_{}", target.replace('-', "_")), String::new()];
    let names = suffixes.map(|suffix| format!("BINDGEN_EXTRA_CLANG_ARGS{suffix}"));
    let value = names.iter().find_map(|name| {
        cargo::watch_variable(name);
        std::env::var(name).ok()
    });
    value.map_or(vec![], |value| shlex::split(&value).unwrap_or(vec![value]))
}
