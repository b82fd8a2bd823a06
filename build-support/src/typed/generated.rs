//! From the readings of an artifact's sources to its bindings.

use super::bit_fields;
use super::compiled::CompiledCode;
use super::confirmation::{self, Unconfirmed};
use super::instance::Instance;
use super::merge::{self, SourceModel};
use super::proposal::Proposal;
use super::reading::Reader;
use crate::compile::artifact::Artifact;
use crate::compile::epilogue::Epilogue;
use crate::compile::tables::symbols;
use cuda_hip_generator::contents::Contents;
use cuda_hip_generator::import::source::Reading;
use cuda_hip_generator::model::identifiers::identifier;
use cuda_hip_generator::model::{Definition, Function, Item, Linkage, Model, Omission};
use cuda_hip_generator::{emit, saved};
use cuda_hip_toolkit::{Result, bail, error, files};
use std::collections::{BTreeSet, HashSet};
use std::path::Path;

/// The readings of each source. An instance goes to the first source that has its template, so that it exists once.
fn readings(reader: &Reader, artifact: &Artifact) -> Result<Vec<Vec<Reading>>> {
    let each = artifact.sources.iter().map(|source| reader.results(artifact, source));
    let mut sources: Vec<_> = each.collect::<Result<_>>()?;
    for name in reader.instances.iter().map(|instance| &instance.name) {
        let mut having = sources.iter_mut().filter(|readings| has_instance(readings, name));
        having.next();
        having.flatten().for_each(|reading| drop(reading.model.items.remove(&identifier(name))));
    }
    Ok(sources)
}

fn has_instance(readings: &[Reading], name: &str) -> bool {
    readings.iter().any(|reading| !reading.lacking.contains_key(name))
}

/// An instance that none of these artifacts has is a mistake in the build script.
pub fn require_instances(reader: &Reader, artifacts: &[Artifact]) -> Result<()> {
    if reader.instances.is_empty() {
        return Ok(());
    }
    let mut sources = vec![];
    for artifact in artifacts {
        sources.extend(artifact.sources.iter().zip(readings(reader, artifact)?));
    }
    for Instance { name, code } in reader.instances {
        if !sources.iter().any(|(_, readings)| has_instance(readings, name)) {
            let reasons: String = (sources.iter())
                .map(|(source, readings)| {
                    format!("\n  {}: {}", files::name(source), readings[0].lacking[name])
                })
                .collect();
            bail!(
                "no source has the kernel `{code}` for the instance `{name}`:{reasons}\nGive its namespaces and all its \
                 template arguments, and for an overload its parameters, as in `ops::sum<float, 256>(float *, int)`."
            );
        }
    }
    Ok(())
}

pub fn proposals(reader: &Reader, artifact: &Artifact) -> Result<Vec<Result<Proposal>>> {
    let sources = readings(reader, artifact)?;
    Ok(sources
        .iter()
        .enumerate()
        .map(|(index, readings)| Proposal::new(reader, artifact, index, readings))
        .collect())
}

pub fn contents(
    reader: &Reader,
    artifact: &Artifact,
    proposals: Vec<Result<Proposal>>,
    code: &[CompiledCode],
) -> Result<Contents> {
    let (mut all, mut users_files) = (vec![], BTreeSet::from_iter(artifact.sources.iter().cloned()));
    for (index, (proposal, source)) in proposals.into_iter().zip(&artifact.sources).enumerate() {
        let confirmed = proposal.and_then(|proposal| {
            users_files.extend(proposal.users_files.iter().cloned());
            let mut models = confirmed(reader, artifact, source, proposal)?;
            models.iter_mut().try_for_each(|model| find_in_code(model, index, &code[index]))?;
            Ok(models)
        });
        let models = confirmed.map_err(|cause| error!("{}: {cause}", source.display()))?;
        all.extend(models.into_iter().map(|model| SourceModel { prefix: prefix_of(source), model }));
    }
    let mut model = merge::merge(all, reader.build.target());
    let entries: BTreeSet<_> = code.iter().flat_map(CompiledCode::kernels).collect();
    list_unbound(&mut model, &entries);
    model.entries = Some(entries.into_iter().map(String::from).collect());
    Ok(Contents { sources: saved::checksums(&users_files)?, ..emit::emit(&reader.input.context, &model)? })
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
    if reader.passes[0].architecture.is_none() {
        confirmation::refuse_unlike_sides(&proposal.models, &unconfirmed)?;
    }
    unconfirmed.extend(bit_fields::unconfirmed(artifact, source, &proposal)?);
    confirmation::settle(&mut proposal.models, &unconfirmed);
    Ok(proposal.models)
}

/// The source's name as the start of an identifier.
fn prefix_of(source: &Path) -> String {
    let stem = source.file_stem().unwrap_or_default().to_string_lossy();
    let start = if stem.starts_with(|c: char| c.is_ascii_digit()) { "_" } else { "" };
    format!("{start}{}", stem.replace(|c: char| !c.is_ascii_alphanumeric(), "_"))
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

/// Lists each compiled kernel that has neither `Arguments` nor a reason, with the line that would bind it.
fn list_unbound(model: &mut Model, entries: &BTreeSet<&str>) {
    let mut seen = HashSet::new();
    model.omissions.retain(|omission| seen.insert((omission.name.clone(), omission.reason.clone())));
    let overloaded: Vec<_> =
        model.omissions.extract_if(.., |omission| omission.reason == Omission::OVERLOADED).collect();
    let bound: HashSet<_> = model
        .items
        .values()
        .filter_map(|item| Some(symbols::signature(&item.definition.device_name()?.symbol)))
        .collect();
    let mut unbound = vec![];
    for symbol in entries {
        let (name, signature) = (symbols::name(symbol), symbols::signature(symbol));
        if bound.contains(&signature) || model.omissions.iter().any(|omission| omission.name == name) {
            continue;
        }
        let is_overload = overloaded.iter().any(|omission| omission.name == name)
            || entries
                .iter()
                .any(|other| other != symbol && name.ends_with('>') && symbols::name(other) == name);
        let code = if is_overload || !name.ends_with('>') { &signature } else { &name };
        let label = cuda_hip_generator::import::paths::label_of_instance(code);
        // A lambda's type, or another with no name, is demangled in braces.
        let reason = match code.contains('{') {
            true => "one of its types has no name, so only the source's own code can launch it".into(),
            false => format!("to bind it, add `.instance({label:?}, {code:?})`"),
        };
        // An instance is most often one that a launcher starts, as CUB's are.
        unbound.push(Omission { warns: !name.ends_with('>'), name: signature, reason });
    }
    model.omissions.extend(unbound);
}
