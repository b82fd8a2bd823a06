//! From the readings of a product's sources to its bindings.

use super::super::Output;
use super::super::build::{Build, Product};
use super::super::passes::Pass;
use super::super::snapshots::digest;
use super::super::tables::symbols;
use super::agreement::{self, Offer};
use super::held::Code;
use super::{epilogue, reading};
use crate::bindings::import::identifiers::identifier;
use crate::bindings::import::source::Reading;
use crate::bindings::merge::{self, Part};
use crate::bindings::model::{Definition, Function, Item, Linkage, Model, Omission};
use crate::bindings::request::Request;
use crate::bindings::saved::Contents;
use crate::bindings::write;
use crate::error::{Result, bail, error};
use crate::{cargo, files};
use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};

/// The readings of each source. An instance goes to the first source that has its template, so that it exists once.
fn readings(build: &Build, product: &Product) -> Result<Vec<Vec<Reading>>> {
    let each = product.sources.iter().map(|source| reading::results(build, product, source));
    let mut sources: Vec<_> = each.collect::<Result<_>>()?;
    for name in build.kernels.instances.iter().map(|instance| &instance.name) {
        let mut having = sources.iter_mut().filter(|readings| has_instance(readings, name));
        having.next();
        having.flatten().for_each(|reading| drop(reading.model.items.remove(&identifier(name))));
    }
    Ok(sources)
}

fn has_instance(readings: &[Reading], name: &str) -> bool {
    readings.iter().any(|reading| !reading.lacking.contains_key(name))
}

pub fn require_instances<'a>(build: &Build, products: impl Iterator<Item = &'a Product>) -> Result<()> {
    if build.kernels.instances.is_empty() {
        return Ok(());
    }
    let mut sources = vec![];
    for product in products {
        sources.extend(product.sources.iter().zip(readings(build, product)?));
    }
    for epilogue::Instance { name, code } in &build.kernels.instances {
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

/// The function that returns an offer's address. It is unique among all the crates of a program.
fn getter_name(product: &Product, source: usize, offer: &Offer) -> Result<String> {
    let package = (cargo::variable("CARGO_PKG_NAME")?, cargo::variable("CARGO_PKG_VERSION")?);
    Ok(format!("cuda_hip_address_{:016x}", digest((package, &product.name, source, &offer.name))))
}

fn models(readings: &[Reading]) -> Vec<&Model> {
    readings.iter().map(|reading| &reading.model).collect()
}

pub fn epilogues(build: &Build, product: &Product) -> Result<Vec<String>> {
    let (kernels, passes) = (&build.kernels, reading::passes(build)?);
    let mut epilogues = vec![];
    for (source, readings) in readings(build, product)?.iter().enumerate() {
        let mut text = String::new();
        for offer in agreement::offers(&models(readings)) {
            let is_instance =
                kernels.instances.iter().any(|instance| identifier(&instance.name) == offer.name);
            if let Some(found) = offer.item().definition.device_name()
                && (is_instance || kernels.output == Output::Library)
                && !offer.is_hidden_from_host(passes)
            {
                let lacking = passes.iter().enumerate().filter(|(index, _)| !offer.is_in(*index));
                let conditions: Vec<_> = lacking.map(|(_, pass)| pass.condition()).collect();
                text += &epilogue::getter(
                    &getter_name(product, source, &offer)?,
                    &found.address.code,
                    is_instance,
                    &conditions,
                );
            }
        }
        epilogues.push(text);
    }
    Ok(epilogues)
}

pub fn contents(build: &Build, product: &Product, request: &Request, code: &[Code]) -> Result<Contents> {
    let passes = reading::passes(build)?;
    let (mut parts, mut users_files) = (vec![], BTreeSet::from_iter(product.sources.iter().cloned()));
    for (index, (readings, source)) in readings(build, product)?.iter().zip(&product.sources).enumerate() {
        users_files.extend(readings.iter().flat_map(|reading| &reading.users_files).map(PathBuf::from));
        let getter = |offer: &Offer| {
            (build.kernels.output == Output::Library).then(|| getter_name(product, index, offer)).transpose()
        };
        let bound = bind(&models(readings), passes, &code[index], &getter);
        let models = bound.map_err(|cause| error!("{}: {cause}", source.display()))?;
        parts.extend(models.into_iter().map(|model| Part { prefix: prefix_of(source), model }));
    }
    let mut model = merge::merge(parts);
    let entries: BTreeSet<_> = code.iter().flat_map(Code::kernels).collect();
    list_unbound(&mut model, &entries);
    model.entries = Some(entries.into_iter().map(String::from).collect());
    write::contents_of(request, &model, &users_files)
}

/// The source's name as the start of an identifier.
fn prefix_of(source: &Path) -> String {
    let stem = source.file_stem().unwrap_or_default().to_string_lossy();
    let start = if stem.starts_with(|c: char| c.is_ascii_digit()) { "_" } else { "" };
    format!("{start}{}", stem.replace(|c: char| !c.is_ascii_alphanumeric(), "_"))
}

/// What one source offers, as a model for each pass that is the first to have something.
fn bind(
    models: &[&Model],
    passes: &[Pass],
    code: &Code,
    getter: &dyn Fn(&Offer) -> Result<Option<String>>,
) -> Result<Vec<Model>> {
    let mut bound: Vec<(Model, Vec<String>)> =
        models.iter().map(|model| ((*model).clone(), vec![])).collect();
    for offer in agreement::offers(models) {
        let (model, kept) = &mut bound[offer.sightings[0].0];
        if let Some(omission) = agreement::judge(&offer, models, passes)? {
            model.omissions.push(omission);
            continue;
        }
        let mut item = offer.item().clone();
        if let Some(name) = item.definition.device_name_mut() {
            if code.tables.is_empty() {
                bail!(
                    "the compiled code has no table of parameters to hold `{}` to: add an architecture with machine code or PTX",
                    offer.name
                );
            }
            let Some(symbol) = code.find(&name.symbol) else {
                let reason = "the compiler made no code for it".into();
                model.omissions.push(Omission { name: offer.name, reason, warns: false });
                continue;
            };
            (name.symbol, name.getter) = (symbol.into(), getter(&offer)?);
            if let Some(difference) = difference(&item, code) {
                bail!(
                    "no Rust type is known to fit `{}`: {difference}. Compilers differ on packed and over-aligned structs.",
                    offer.name
                );
            }
            note_architectures(&mut item, &offer, passes);
        }
        kept.push(item.name.clone());
        model.items.insert(item.name.clone(), item);
    }
    let pruned = bound.into_iter().map(|(mut model, kept)| {
        model.keep(kept);
        model
    });
    Ok(pruned.collect())
}

fn difference(item: &Item, code: &Code) -> Option<String> {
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

fn note_architectures(item: &mut Item, offer: &Offer, passes: &[Pass]) {
    if offer.sightings.len() < passes.len() {
        let having = offer.sightings.iter().map(|(index, _)| &passes[*index]);
        let titles: Vec<_> = having.filter(|pass| pass.architecture.is_some()).map(Pass::title).collect();
        let text = format!(
            "{}\n\nOf the architectures that were built, only these have it: {}.",
            item.docs.text,
            titles.join(", ")
        );
        item.docs.text = text.trim_start().into();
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
        let label = crate::bindings::import::paths::label_of_instance(code);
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
