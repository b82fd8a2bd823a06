//! Confirms where bit fields lie. Only an optimiser can tell, so a source that has any is compiled once more, in the way that
//! `embed/bit_field_claims.h` describes.

use super::confirmation::{Doubt, without_macros};
use super::proposal::{Proposal, Question};
use super::reading;
use crate::bindings::claims::ClaimKind;
use crate::kernels::build::{Build, Product};
use crate::kernels::epilogue;
use crate::kernels::step::Step;
use cuda_hip_toolkit::{Result, files};
use std::collections::HashSet;
use std::path::{Path, PathBuf};

const FORMS: &str =
    concat!(include_str!("../../../embed/claims.h"), include_str!("../../../embed/bit_field_claims.h"));
const PREFIX: &str = "cuda_hip_bits_";

/// Each claim in each of its passes, with the name that its functions start with.
fn asked(proposal: &Proposal) -> impl Iterator<Item = (&Question, usize, String)> {
    let questions = proposal.questions.iter().filter(|question| question.claim.kind == ClaimKind::BitField);
    questions.enumerate().flat_map(|(number, question)| {
        question.passes.iter().map(move |pass| (question, *pass, format!("{PREFIX}{number}_{pass}")))
    })
}

fn object(product: &Product, source: &Path) -> Result<PathBuf> {
    Ok(product.scratch(source, "")?.with_file_name("bit-fields").join("answers.o"))
}

pub fn step(build: &Build, product: &Product, source: &Path, proposal: &Proposal) -> Result<Option<Step>> {
    let passes = reading::passes(build)?;
    let line = |(question, pass, name): (&Question, usize, String)| {
        let code = epilogue::labelled(&format!("CUDA_HIP_BITS({name}, {})", question.claim.code), &name);
        format!("#if {}\n{code}\n#endif\n", passes[pass].condition())
    };
    let lines: String = asked(proposal).map(line).collect();
    if lines.is_empty() {
        return Ok(None);
    }
    let text = format!("{FORMS}{}", without_macros(&lines, &proposal.macros));
    build.compiler.optimise(source, &text, object(product, source)?).map(Some)
}

/// The claims that the step's object does not confirm.
pub fn doubts(product: &Product, source: &Path, proposal: &Proposal) -> Result<Vec<Doubt>> {
    if asked(proposal).next().is_none() {
        return Ok(vec![]);
    }
    // The host's object, cubins, PTX and LLVM's bitcode all have their symbols as plain text.
    let text = files::read(&object(product, source)?)?;
    let symbols: HashSet<_> = (text.match_indices(PREFIX).map(|(start, _)| &text[start..]))
        .filter_map(|rest| {
            rest.get(..rest[PREFIX.len()..].find(char::is_alphabetic)? + PREFIX.len() + "holds".len())
        })
        .collect();
    let has = |name: &str, outcome: &str| symbols.contains(format!("{name}_{outcome}").as_str());
    let doubted = asked(proposal).filter(|(.., name)| !has(name, "holds") || has(name, "fails"));
    let doubt = |(question, _, name): (&Question, usize, String)| Doubt {
        item: question.item.clone(),
        what: question.claim.what.clone(),
        side: String::new(),
        is_refuted: has(&name, "fails") && !has(&name, "holds"),
    };
    Ok(doubted.map(doubt).collect())
}
