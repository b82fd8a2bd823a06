//! From the proposals for a file's sources to its bindings.

use super::compiled::{self, CompiledCode};
use super::confirmation::{self, Unconfirmed};
use super::instance::Instance;
use super::merge::{self, SourceModel};
use super::proposal::{Proposal, has_answer};
use super::reading::{Reader, Readings};
use super::rust_file::{RustFile, prefix_of};
use super::{bit_fields, families, unbound};
use crate::compile::artifact::Artifact;
use crate::compile::epilogue::Epilogue;
use cuda_hip_generator::contents::Contents;
use cuda_hip_generator::model::{Definition, Function, Item, Linkage, Model, SourceModule};
use cuda_hip_generator::{emit, saved};
use cuda_hip_toolkit::{Result, bail, error, files};
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

/// One model of what the compiler has confirmed in each source.
pub fn model(reader: &Reader, file: &RustFile, proposals: Vec<Result<Proposal>>) -> Result<Model> {
    let (code, mut all) = (compiled::tables(reader.build, &file.artifacts)?, vec![]);
    for (index, (proposal, (artifact, source))) in proposals.into_iter().zip(file.sources()).enumerate() {
        let confirmed = proposal.and_then(|proposal| {
            let known = proposal.kernels.clone();
            let mut models = confirmed(reader, artifact, source, proposal)?;
            models.iter_mut().try_for_each(|model| find_in_code(model, index, &code[index]))?;
            let unbound = unbound::list(&models, &known, &code[index]);
            models[0].omissions.extend(unbound);
            Ok(models)
        });
        let models = confirmed.map_err(|cause| error!("{}: {cause}", source.display()))?;
        let (prefix, module) = (prefix_of(source), file.module_of(artifact));
        all.extend(models.into_iter().map(|model| SourceModel {
            prefix: prefix.clone(),
            module: module.cloned(),
            model,
        }));
    }
    let entries_of = |wanted: &dyn Fn(&Artifact) -> bool| {
        let code = file.sources().zip(&code).filter(|((artifact, _), _)| wanted(artifact));
        BTreeSet::from_iter(code.flat_map(|(_, code)| code.kernels())).into_iter().map(String::from).collect()
    };
    let module = |(artifact, name): (&Artifact, &String)| SourceModule {
        name: name.clone(),
        image: format!("{}.rs", files::name(&artifact.path)),
        entries: entries_of(&|own| own.path == artifact.path),
    };
    Ok(Model {
        entries: Some(entries_of(&|_| true)),
        modules: file.artifacts.iter().zip(&file.modules).map(module).collect(),
        ..merge::merge(all, &file.modules, reader.build.target())
    })
}

/// Returns the name of a family that has no member in any of the models.
pub fn add_families<'a>(reader: &Reader<'a>, models: &mut [Model]) -> Result<Option<&'a str>> {
    let (mut patterns, mut unanswered) = (BTreeMap::<_, Vec<_>>::new(), None);
    reader
        .requests
        .families
        .iter()
        .for_each(|(name, pattern)| patterns.entry(name).or_default().push(pattern.as_str()));
    for (name, patterns) in patterns {
        let added =
            models.iter_mut().map(|model| families::add(model, name, &patterns, reader.build.target()));
        if !added.collect::<Result<Vec<_>>>()?.contains(&true) {
            unanswered = Some(name.as_str());
        }
    }
    Ok(unanswered)
}

/// What the build script asks for by name, and no source has, is a mistake in the script.
pub fn refuse_idle_requests(
    reader: &Reader,
    rust_files: &[RustFile],
    readings: &[Vec<Readings>],
    models: &[Model],
    empty_family: Option<&str>,
) -> Result<()> {
    let sources =
        Vec::from_iter(rust_files.iter().flat_map(RustFile::sources).zip(readings.iter().flatten()));
    let reasons_for = |name: &String| {
        let reason = |((_, source), readings): &((_, &PathBuf), &Readings)| {
            (!has_answer(readings, name))
                .then(|| format!("\n  {}: {}", files::name(source), readings[0].lacking[name]))
        };
        sources.iter().map(reason).collect::<Option<String>>()
    };
    let requests = reader.requests;
    for Instance { name, code } in &requests.instances {
        if let Some(reasons) = reasons_for(name) {
            bail!(
                "no source has the kernel `{code}` for the instance `{name}`:{reasons}\nGive its namespaces and all its \
                 template arguments, and for an overload its parameters, as in `ops::sum<float, 256>(float *, int)`."
            );
        }
    }
    for (name, _) in &requests.choices.constants {
        if let Some(reasons) = reasons_for(name) {
            bail!("no source has a value for the constant `{name}`, which in each{reasons}");
        }
    }
    if let Some(name) = empty_family {
        bail!("the pattern of the family `{name}` matches no kernel that has `Arguments`");
    }
    let all = || readings.iter().flatten().flatten();
    requests
        .choices
        .warn_of_unknown_types(&|index| all().any(|reading| reading.mapped_types.contains(&index)));
    emit::derives::refuse_idle(&requests.choices, &Vec::from_iter(models))
}

pub fn contents(reader: &Reader, file: &RustFile, model: &Model, readings: &[Readings]) -> Result<Contents> {
    let included = readings.iter().flatten().flat_map(|reading| &reading.users_files).map(PathBuf::from);
    let users_files = included.chain(file.sources().map(|(_, source)| source.clone())).collect();
    Ok(Contents { sources: saved::checksums(&users_files)?, ..emit::emit(&reader.input.context, model)? })
}

/// The proposal's models, without what the compiler has not confirmed.
fn confirmed(
    reader: &Reader,
    artifact: &Artifact,
    source: &Path,
    mut proposal: Proposal,
) -> Result<Vec<Model>> {
    let refusals = Epilogue::refusals(&reader.build.compiled(artifact, source)?)?;
    let mut unconfirmed: Vec<_> = refusals.iter().filter_map(Unconfirmed::of).collect();
    if reader.passes(source)?[0].architecture.is_none() {
        confirmation::refuse_unlike_sides(&proposal.models, &unconfirmed)?;
    }
    unconfirmed.extend(bit_fields::unconfirmed(artifact, source, &proposal)?);
    confirmation::settle(&mut proposal.models, &unconfirmed);
    Ok(proposal.models)
}

/// Gives each kernel and variable the symbol that it has in the code of the source with this index, and compares the two.
fn find_in_code(model: &mut Model, source: usize, code: &CompiledCode) -> Result<()> {
    let mut absent = vec![];
    for item in model.items.values_mut() {
        let Some(name) = item.definition.device_name_mut() else { continue };
        if code.tables.is_empty() {
            bail!(
                "the compiled code has no table of parameters to hold `{}` to: add an architecture with machine code or PTX",
                item.name
            );
        }
        let Some(symbol) = code.find(&name.symbol) else {
            absent.push((item.name.clone(), "the compiler made no code for it".into()));
            continue;
        };
        (name.symbol, name.source) = (symbol.into(), Some(source));
        forget_offsets_that_differ(item, code);
        if let Some(difference) = difference(item, code) {
            bail!(
                "no Rust type is known to fit `{}`: {difference}. Compilers differ on packed and over-aligned structs.",
                item.name
            );
        }
    }
    let listed = model.omissions.len();
    model.leave_out(absent);
    // A source may well define what nothing uses.
    model.omissions[listed..].iter_mut().for_each(|omission| omission.warns = false);
    Ok(())
}

fn difference(item: &Item, code: &CompiledCode) -> Option<String> {
    match &item.definition {
        Definition::Function(Function { linkage: Linkage::Kernel(kernel), .. }) => {
            code.difference(&kernel.name.symbol, &kernel.parameters, "libclang")
        }
        Definition::DeviceVariable { size, name, .. } => code.tables.iter().find_map(|table| {
            let compiled = table.variable_sizes.get(&name.symbol).filter(|compiled| *compiled != size)?;
            Some(format!("it has {size} bytes for libclang, and {compiled} in {}", table.title))
        }),
        _ => None,
    }
}

/// A compiler may align a parameter otherwise than a field, as clang 15 does an `__int128` for AMD. Each argument can still be
/// passed by its own pointer, so the kernel only loses its `extra` buffer.
fn forget_offsets_that_differ(item: &mut Item, code: &CompiledCode) {
    if let Definition::Function(Function { linkage: Linkage::Kernel(kernel), .. }) = &mut item.definition
        && code.difference(&kernel.name.symbol, &kernel.parameters, "").is_some()
    {
        kernel.parameters.iter_mut().for_each(|parameter| parameter.offset = None);
    }
}
