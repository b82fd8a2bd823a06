//! Holds the kernels that `Bindings` takes from a header to those that `Kernels` compiles in the same build script,
//! whichever of the two runs first. The two builders never meet, so each leaves a note in one list for the whole script.

use super::compare;
use super::compiled::{self, CompiledCode};
use super::reading::Reader;
use super::requests::Requests;
use crate::compile::artifact::Artifact;
use crate::compile::build::Build;
use crate::compile::tables::symbols;
use cuda_hip_generator::model::{Item, Model};
use cuda_hip_generator::parameters::Expectation;
use cuda_hip_toolkit::{Api, Result, bail, cargo, files};
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

struct Header {
    api: Api,
    /// What its bindings were written as.
    name: String,
    kernels: Vec<Expectation>,
    /// Saved bindings have none, and are held to the sizes alone.
    model: Option<Model>,
}

struct Compiled {
    build: Arc<Build>,
    requests: Requests,
    artifact: Artifact,
}

/// A header's kernel, and a compiled one of the same name.
struct Pair {
    /// The name of the bindings, and the symbol.
    declared: (String, String),
    /// The artifact, the source, and the symbol.
    compiled: (PathBuf, PathBuf, String),
    difference: Option<String>,
}

struct Script {
    headers: Vec<Header>,
    compiled: Vec<Compiled>,
    pairs: Vec<Pair>,
}

static SCRIPT: Mutex<Script> = Mutex::new(Script { headers: vec![], compiled: vec![], pairs: vec![] });

pub fn note_declared(api: Api, name: &str, kernels: &[Expectation], model: Option<Model>) -> Result<()> {
    if kernels.is_empty() {
        return Ok(());
    }
    let header = Header { api, name: name.into(), kernels: kernels.into(), model };
    let mut script = SCRIPT.lock().unwrap_or_else(PoisonError::into_inner);
    let pairs = script.compiled.iter().flat_map(|compiled| pairs(&header, compiled)).collect();
    script.add(pairs)?;
    script.headers.push(header);
    Ok(())
}

pub fn note_compiled(build: &Arc<Build>, requests: &Requests, artifact: &Artifact) -> Result<()> {
    let compiled = Compiled { build: build.clone(), requests: requests.clone(), artifact: artifact.clone() };
    let mut script = SCRIPT.lock().unwrap_or_else(PoisonError::into_inner);
    let pairs = script.headers.iter().flat_map(|header| pairs(header, &compiled)).collect();
    script.add(pairs)?;
    script.compiled.push(compiled);
    Ok(())
}

impl Script {
    /// A script may compile one kernel in several ways and bind each way, so a difference is a fault only if neither
    /// side agrees with anything else.
    fn add(&mut self, pairs: Vec<Pair>) -> Result<()> {
        for Pair { declared, compiled, difference } in &pairs {
            let mut agreeing = self.pairs.iter().chain(&pairs).filter(|other| other.difference.is_none());
            if let Some(difference) = difference
                && !agreeing.any(|other| other.declared == *declared || other.compiled == *compiled)
            {
                bail!(
                    "the kernel `{}` in the bindings `{}` is not the one that was compiled from {}: {difference}.\n\
                     Take the Rust from the source with `Kernels::bindings(true)`, or give both builders the same \
                     declaration and macros.",
                    symbols::name(&declared.1),
                    declared.0,
                    compiled.1.display()
                );
            }
        }
        self.pairs.extend(pairs);
        Ok(())
    }
}

/// Code that cannot be read is no proof of a mistake, and such a build works, so it only gets a warning.
fn pairs(header: &Header, compiled: &Compiled) -> Vec<Pair> {
    try_pairs(header, compiled).unwrap_or_else(|cause| {
        let (bindings, compiled) = (&header.name, files::name(&compiled.artifact.path));
        cargo::warn(&format!(
            "the kernels in the bindings `{bindings}` are not compared with {compiled}: {cause}"
        ));
        vec![]
    })
}

fn try_pairs(header: &Header, compiled: &Compiled) -> Result<Vec<Pair>> {
    let Compiled { build, artifact, .. } = compiled;
    if header.api != build.settings().cpp.api {
        return Ok(vec![]);
    }
    let by_name: HashMap<_, _> =
        header.kernels.iter().map(|kernel| (symbols::name(&kernel.symbol), kernel)).collect();
    let mut pairs = vec![];
    for (source, code) in
        artifact.sources.iter().zip(compiled::tables(build, std::slice::from_ref(artifact))?)
    {
        let shared =
            code.kernels().into_iter().filter_map(|own| Some((own, *by_name.get(&symbols::name(own))?)));
        let shared: Vec<_> = shared.collect();
        let mut in_types =
            if shared.is_empty() { HashMap::new() } else { differences_in_types(header, compiled, source)? };
        for (own, kernel) in shared {
            pairs.push(Pair {
                declared: (header.name.clone(), kernel.symbol.clone()),
                compiled: (artifact.path.clone(), source.clone(), own.into()),
                difference: in_types
                    .remove(&symbols::signature(own))
                    .or_else(|| difference_in_code(kernel, &code, own)),
            });
        }
    }
    Ok(pairs)
}

fn difference_in_code(kernel: &Expectation, code: &CompiledCode, own: &str) -> Option<String> {
    let [declared, compiled] = [&kernel.symbol, own].map(symbols::signature);
    let in_name = (declared != compiled)
        .then(|| format!("it is `{declared}` for the header, and `{compiled}` in the code"));
    code.difference(own, &kernel.parameters, "the header").or(in_name)
}

/// By the signature of the source's kernel. Compiled code has only sizes, so the source is read to compare the rest.
fn differences_in_types(
    header: &Header,
    compiled: &Compiled,
    source: &Path,
) -> Result<HashMap<String, String>> {
    fn on_device(model: &Model) -> impl Iterator<Item = (&str, &Item)> {
        model.items.values().filter_map(|item| Some((item.definition.device_name()?.symbol.as_str(), item)))
    }
    let mut differences = HashMap::new();
    let Some(model) = &header.model else { return Ok(differences) };
    let declared: HashMap<_, _> =
        on_device(model).map(|(symbol, item)| (symbols::name(symbol), item)).collect();
    let Compiled { build, requests, artifact } = compiled;
    let reader = Reader::new(build, requests)?;
    let readings = reader.read(&[(artifact, source, vec![])])?.remove(0);
    for (pass, reading) in reader.passes(source)?.iter().zip(readings).rev() {
        for (symbol, item) in on_device(&reading.model) {
            if let Some(declared) = declared.get(&symbols::name(symbol))
                && let Err(difference) =
                    compare::items([(model, declared), (&reading.model, item)], build.target())
            {
                differences
                    .insert(symbols::signature(symbol), difference.describe(["the header", &pass.title()]));
            }
        }
    }
    Ok(differences)
}
