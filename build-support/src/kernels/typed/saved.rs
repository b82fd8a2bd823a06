//! Saved bindings of sources. With a toolkit they are held to the compiled code, like any others.

use super::super::build::{Build, Product};
use super::super::passes::Pass;
use super::super::tables::symbols;
use super::held::Code;
use crate::bindings::parameters::Expectation;
use crate::bindings::saved::Contents;
use crate::error::{Error, Result, error};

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

pub fn held_to(code: &[Code], saved: &Contents) -> Result<Contents> {
    let mut contents = saved.clone();
    for Expectation { symbol, parameters } in &saved.kernels {
        // Several sources may each have a static kernel of this name, and an architecture that is not built none.
        let found = code.iter().filter_map(|code| Some((code, code.find(symbol)?)));
        let differences =
            found.map(|(code, own)| (code.difference(own, parameters, "the saved bindings"), own));
        match differences.min() {
            Some((Some(difference), _)) => {
                return Err(refusal(format!(
                    "the kernel `{}` has changed: {difference}",
                    symbols::name(symbol)
                )));
            }
            // The symbol of what is private to a file depends on the file's path.
            Some((None, own)) if own != symbol => {
                contents.rust = contents.rust.replace(&format!("c{symbol:?}"), &format!("c{own:?}"))
            }
            _ => {}
        }
    }
    Ok(contents)
}
