//! Saved bindings of sources. With a toolkit they are held to the compiled code, like any others.

use super::held::Code;
use crate::bindings::parameters::Expectation;
use crate::bindings::saved::Contents;
use crate::kernels::build::{Build, Product};
use crate::kernels::epilogue::{Epilogue, Refusal};
use crate::kernels::passes::Pass;
use crate::kernels::tables::symbols;
use cuda_hip_toolkit::{Error, Result, error};
use std::collections::{BTreeSet, HashMap};

const ARCHITECTURES: &str = "// Architectures:";
/// It starts each source's epilogue.
const NEXT_SOURCE: &str = "\n// The next source";

/// The architectures that the sources were read for, and the epilogue of each.
pub fn text_of(passes: &[Pass], epilogues: &[String]) -> String {
    let names = passes.iter().filter_map(|pass| pass.architecture.as_ref()).map(|name| format!(" {name}"));
    let sections = epilogues.iter().map(|epilogue| format!("{NEXT_SOURCE}\n{epilogue}"));
    [ARCHITECTURES.into()].into_iter().chain(names).chain(sections).collect()
}

fn refusal(cause: String) -> Error {
    error!(
        "CUDA_HIP_BINDINGS: {cause}.\nSave the bindings again, with CUDA_HIP_SAVE_BINDINGS set to that folder."
    )
}

/// A type may be another for an architecture that the sources were not read for, so the build must have no such one.
pub fn epilogues(build: &Build, product: &Product, contents: &Contents) -> Result<Vec<String>> {
    let mut sections = contents.wrappers.split(NEXT_SOURCE);
    let saved_for = sections.next().unwrap_or_default().trim_start_matches(ARCHITECTURES).trim();
    let mut built = build.passes()?.iter().filter_map(|pass| pass.architecture.as_ref());
    if let Some(name) = built.find(|name| !saved_for.split(' ').any(|saved| saved == *name)) {
        return Err(refusal(format!(
            "`{}` was saved for the architectures {saved_for}, and not for {name}",
            product.name
        )));
    }
    Ok(sections.map(|text| text.trim_start().to_owned()).collect())
}

/// The saved bindings with this build's symbols, if they still fit its code.
pub fn confirmed(build: &Build, product: &Product, code: &[Code], mut saved: Contents) -> Result<Contents> {
    let mut renamed = HashMap::new();
    for expected in &mut saved.kernels {
        // The symbol of what is private to a file depends on the file's path.
        if let Some(own) = symbol_in(code, expected)?.filter(|own| *own != expected.symbol) {
            renamed.insert(std::mem::replace(&mut expected.symbol, own.into()), own);
        }
    }
    if !renamed.is_empty() {
        let parts = saved.rust.split('"').map(|part| renamed.get(part).copied().unwrap_or(part));
        saved.rust = Vec::from_iter(parts).join("\"");
    }
    for source in &product.sources {
        if let Some(Refusal { label, message }) =
            Epilogue::refusals(&build.compiled(product, source)?)?.first()
        {
            return Err(refusal(format!(
                "the compiler no longer confirms what was saved of {label} ({message})"
            )));
        }
    }
    Ok(saved)
}

/// `None` if only an architecture that is not built has it.
fn symbol_in<'a>(code: &'a [Code], expected: &Expectation) -> Result<Option<&'a str>> {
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
        // Several sources may each have a static one of this name, and format 3 does not say whose this is.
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
