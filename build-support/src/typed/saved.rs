//! Saved bindings of sources. With a toolkit they are held to the compiled code, like any others.

use super::compiled::{self, CompiledCode};
use super::rust_file::RustFile;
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

/// A type may be another for an architecture that the sources were not read for, so the build must have no such one. It must
/// also leave out the same sources, whose kernels the Rust would otherwise lack or name in vain.
pub fn require_same_build(build: &Build, file: &RustFile, saved: &Contents) -> Result<()> {
    if saved.epilogues.len() != file.sources().count() {
        return Err(refusal(format!(
            "`{}` was saved for architectures that leave out other sources than this build's",
            file.name
        )));
    }
    let mut built = build.architectures(file.sources().map(|(_, source)| source))?.into_iter();
    match built.find(|name| !saved.architectures.contains(name)) {
        None => Ok(()),
        Some(name) => Err(refusal(format!(
            "`{}` was saved for the architectures {}, and not for {name}",
            file.name,
            saved.architectures.join(" ")
        ))),
    }
}

/// The saved bindings with this build's symbols, if they still fit its code.
pub fn confirmed(build: &Build, file: &RustFile, mut saved: Contents) -> Result<Contents> {
    let code = &compiled::tables(build, &file.artifacts)?;
    for expected in &mut saved.kernels {
        // The symbol of what is private to a file depends on the file's path.
        if let Some(own) = symbol_in(code, expected)? {
            expected.symbol = own.into();
        }
    }
    for (artifact, source) in file.sources() {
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
