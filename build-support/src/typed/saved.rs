//! Saved bindings of sources. With a toolkit they are held to the compiled code, like any others.

use super::compiled::CompiledCode;
use crate::compile::artifact::Artifact;
use crate::compile::build::Build;
use crate::compile::epilogue::{Epilogue, Refusal};
use crate::compile::tables::symbols;
use cuda_hip_generator::contents::Contents;
use cuda_hip_generator::parameters::Expectation;
use cuda_hip_toolkit::{Error, Result, error};
use std::collections::BTreeSet;

fn refusal(cause: String) -> Error {
    error!(
        "CUDA_HIP_BINDINGS: {cause}.\nSave the bindings again, with CUDA_HIP_SAVE_BINDINGS set to that folder."
    )
}

/// A type may be another for an architecture that the sources were not read for, so the build must have no such one.
pub fn require_architectures(build: &Build, artifact: &Artifact, saved: &Contents) -> Result<()> {
    let mut built = build.passes()?.iter().filter_map(|pass| pass.architecture.as_ref());
    match built.find(|name| !saved.architectures.contains(name)) {
        None => Ok(()),
        Some(name) => Err(refusal(format!(
            "`{}` was saved for the architectures {}, and not for {name}",
            artifact.name,
            saved.architectures.join(" ")
        ))),
    }
}

/// The saved bindings with this build's symbols, if they still fit its code.
pub fn confirmed(
    build: &Build,
    artifact: &Artifact,
    code: &[CompiledCode],
    mut saved: Contents,
) -> Result<Contents> {
    for expected in &mut saved.kernels {
        // The symbol of what is private to a file depends on the file's path.
        if let Some(own) = symbol_in(code, expected)? {
            expected.symbol = own.into();
        }
    }
    for source in &artifact.sources {
        if let Some(Refusal { label, message }) =
            Epilogue::refusals(&build.compiled(artifact, source)?)?.first()
        {
            return Err(refusal(format!(
                "the compiler no longer confirms what was saved of {label} ({message})"
            )));
        }
    }
    Ok(saved)
}

/// `None` if only an architecture that is not built has it.
fn symbol_in<'a>(code: &'a [CompiledCode], expected: &Expectation) -> Result<Option<&'a str>> {
    let Expectation { symbol, source, parameters } = expected;
    let sources = code.iter().enumerate().filter(|(index, _)| source.is_none_or(|source| source == *index));
    let found: Vec<_> = sources.filter_map(|(_, code)| Some((code, code.find(symbol)?))).collect();
    let differences =
        found.iter().map(|(code, own)| (code.difference(own, parameters, "the saved bindings"), *own));
    let (fitting, others): (BTreeSet<_>, BTreeSet<_>) =
        differences.partition(|(difference, _)| difference.is_none());
    let name = symbols::name(symbol);
    match (&Vec::from_iter(fitting.into_iter().map(|(_, own)| own))[..], others.first()) {
        ([], Some((Some(difference), _))) => {
            Err(refusal(format!("the kernel `{name}` has changed: {difference}")))
        }
        ([], _) => Ok(None),
        ([only], _) => Ok(Some(only)),
        // Where its source is not known, several may each have a static one of this name. The symbol has the file's name.
        (several, _) => {
            let file = |symbol| symbols::without_path_digest(symbol);
            match Vec::from_iter(several.iter().filter(|own| file(own) == file(symbol)))[..] {
                [only] => Ok(Some(only)),
                _ => Err(refusal(format!(
                    "several sources have a `{name}`, and the saved bindings do not tell them apart"
                ))),
            }
        }
    }
}
