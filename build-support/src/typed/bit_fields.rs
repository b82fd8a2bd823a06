//! Confirms where bit fields lie. Only an optimiser can tell, so a source that has any is compiled once more, in the way that
//! `embed/bit_field_claims.h` describes.

use super::confirmation::{Unconfirmed, without_macros};
use super::proposal::{Proposal, Question};
use super::reading::Reader;
use crate::compile::artifact::Artifact;
use crate::compile::step::Step;
use crate::compile::{epilogue, steps};
use cuda_hip_generator::model::ClaimKind;
use cuda_hip_toolkit::{Result, files};
use std::collections::HashSet;
use std::path::{Path, PathBuf};

const FORMS: &str =
    concat!(include_str!("../../embed/claims.h"), include_str!("../../embed/bit_field_claims.h"));
const PREFIX: &str = "cuda_hip_bits_";

/// Each claim in each of its passes, with the name that its functions start with.
fn asked(proposal: &Proposal) -> impl Iterator<Item = (&Question, usize, String)> {
    let questions = proposal.questions.iter().filter(|question| question.claim.kind == ClaimKind::BitField);
    questions.enumerate().flat_map(|(number, question)| {
        question.passes.iter().map(move |pass| (question, *pass, format!("{PREFIX}{number}_{pass}")))
    })
}

fn object(artifact: &Artifact, source: &Path) -> Result<PathBuf> {
    Ok(artifact.scratch(source, "")?.with_file_name("bit-fields").join("answers.o"))
}

pub fn step(
    reader: &Reader,
    artifact: &Artifact,
    source: &Path,
    proposal: &Proposal,
) -> Result<Option<Step>> {
    let passes = reader.passes(source)?;
    let line = |(question, pass, name): (&Question, usize, String)| {
        let code = epilogue::labelled(&format!("CUDA_HIP_BITS({name}, {})", question.claim.code), &name);
        format!("#if {}\n{code}\n#endif\n", passes[pass].condition())
    };
    let lines: String = asked(proposal).map(line).collect();
    if lines.is_empty() {
        return Ok(None);
    }
    let text = format!("{FORMS}{}", without_macros(&lines, &proposal.macros));
    steps::optimise(&*reader.build.variant(source).compiler, source, &text, object(artifact, source)?)
        .map(Some)
}

/// The claims that the step's object does not confirm.
pub fn unconfirmed(artifact: &Artifact, source: &Path, proposal: &Proposal) -> Result<Vec<Unconfirmed>> {
    if asked(proposal).next().is_none() {
        return Ok(vec![]);
    }
    // The host's object, cubins, PTX and LLVM's bitcode all have their symbols as plain text.
    let text = files::read(&object(artifact, source)?)?;
    let symbols: HashSet<_> = (text.match_indices(PREFIX).map(|(start, _)| &text[start..]))
        .filter_map(|rest| {
            rest.get(..rest[PREFIX.len()..].find(char::is_alphabetic)? + PREFIX.len() + "holds".len())
        })
        .collect();
    let has = |name: &str, outcome: &str| symbols.contains(format!("{name}_{outcome}").as_str());
    let failed = asked(proposal).filter(|(.., name)| !has(name, "holds") || has(name, "fails"));
    let claim = |(question, _, name): (&Question, usize, String)| Unconfirmed {
        item: question.item.clone(),
        what: question.claim.what.clone(),
        side: String::new(),
        is_refuted: has(&name, "fails") && !has(&name, "holds"),
    };
    Ok(failed.map(claim).collect())
}
