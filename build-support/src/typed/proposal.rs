//! What libclang proposes for one source, once its passes agree: the items, and the claims that must hold for them.

use super::agreement::{self, Export};
use super::instance::Instance;
use super::reading::{Reader, Readings};
use super::rust_file::RustFile;
use crate::compile::artifact::Artifact;
use crate::compile::pass::Pass;
use crate::compile::settings::Output;
use crate::compile::snapshots::digest;
use cuda_hip_generator::import::source::Reading;
use cuda_hip_generator::model::identifiers::identifier;
use cuda_hip_generator::model::{Claim, ClaimKind, Definition, DeviceName, Item, Model};
use cuda_hip_toolkit::Result;
use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};

pub struct Proposal {
    /// One for each pass, with what that pass is the first to have.
    pub models: Vec<Model>,
    pub questions: Vec<Question>,
    /// The macros that are in force after the source, in any pass.
    pub macros: BTreeSet<String>,
    /// The symbol that libclang has for each kernel that is bound or listed.
    pub kernels: BTreeSet<String>,
}

/// A claim, and where it must hold.
pub struct Question {
    pub item: String,
    pub claim: Claim,
    /// The indexes of the passes that use the item.
    pub passes: Vec<usize>,
}

impl Proposal {
    /// For each source of a file. A named instance goes to the first source of its artifact that has the template, so that it exists once.
    pub fn of_each(reader: &Reader, file: &RustFile, readings: &[Readings]) -> Vec<Result<Self>> {
        let mut placed = HashSet::new();
        let proposal = |((artifact, source), readings): ((&Artifact, &PathBuf), &Readings)| {
            let mut models = Vec::from_iter(readings.iter().map(|reading| reading.model.clone()));
            for Instance { name, .. } in &reader.requests.instances {
                if has_answer(readings, name) && !placed.insert((artifact.path.clone(), name)) {
                    models.iter_mut().for_each(|model| drop(model.items.remove(&identifier(name))));
                }
            }
            Self::new(reader, artifact, source, readings, &models)
        };
        file.sources().zip(readings).map(proposal).collect()
    }

    fn new(
        reader: &Reader,
        artifact: &Artifact,
        source: &Path,
        readings: &[Reading],
        read: &[Model],
    ) -> Result<Self> {
        let (passes, read) = (reader.passes(source)?, Vec::from_iter(read));
        let source = artifact.sources.iter().position(|own| own == source).unwrap_or_default();
        let mut models: Vec<_> = read.iter().map(|model| (*model).clone()).collect();
        let (mut kept, mut getters) = (Vec::from_iter(passes.iter().map(|_| vec![])), vec![]);
        for export in agreement::exports(&read) {
            let first = export.by_pass[0].0;
            if let Some(omission) = agreement::judge(&export, &read, passes, reader.build.target())? {
                models[first].omissions.push(omission);
                continue;
            }
            let mut item = export.item().clone();
            if let Some(name) = item.definition.device_name_mut() {
                let getter = getter_name(artifact, source, &export)?;
                let is_library = reader.build.settings().output == Output::Library;
                // Taking an instance's address is what instantiates it, in a module too.
                if is_library || name.address.uses_macros {
                    let passes = export.by_pass.iter().map(|(pass, _)| *pass).collect();
                    getters.push(Question {
                        item: export.item().name.clone(),
                        claim: getter_of(name, &getter),
                        passes,
                    });
                }
                name.getter = is_library.then_some(getter);
                note_architectures(&mut item, &export, passes);
            }
            models[first].items.insert(item.name.clone(), item);
            kept[first].push(export);
        }
        let mut questions = vec![];
        for ((model, exports), reading) in models.iter_mut().zip(&kept).zip(readings) {
            model.keep(exports.iter().map(|export| export.item().name.clone()).collect());
            questions.extend(align_mapped_types(model, &read));
            questions.extend(questions_about(model, exports, reading, passes.len()));
        }
        questions.extend(getters);
        let macros = readings.iter().flat_map(|reading| reading.macros.iter().cloned()).collect();
        let kernels = readings.iter().flat_map(|reading| reading.kernels.iter().cloned()).collect();
        Ok(Self { models, questions, macros, kernels })
    }
}

/// Whether any pass has the instance or the constant that the build script calls `name`.
pub fn has_answer(readings: &[Reading], name: &str) -> bool {
    readings.iter().any(|reading| !reading.lacking.contains_key(name))
}

/// A type must be what the model says in every pass that has one of the `exports` which need it.
fn questions_about(model: &Model, exports: &[Export], reading: &Reading, passes: usize) -> Vec<Question> {
    let needed_in = |pass| {
        model.needed_by(
            exports
                .iter()
                .filter(|export| export.is_in(pass))
                .map(|export| export.item().name.clone())
                .collect(),
        )
    };
    let needed: Vec<_> = (0..passes).map(needed_in).collect();
    let mut questions = vec![];
    for (item, claims) in reading.claims.iter().filter(|(item, _)| model.items.contains_key(*item)) {
        let passes: Vec<_> = (0..passes).filter(|pass| needed[*pass].contains(item)).collect();
        questions.extend(claims.iter().map(|claim| Question {
            item: item.clone(),
            claim: claim.clone(),
            passes: passes.clone(),
        }));
    }
    questions
}

/// Gives each mapped type the strictest alignment that it has in any pass. A class may have a stricter one on the device than on
/// the host, as sppark's field elements do.
fn align_mapped_types(model: &mut Model, passes: &[&Model]) -> Vec<Question> {
    let mut questions = vec![];
    for Item { name, definition, .. } in model.items.values_mut() {
        let Definition::Mapped(mapped) = definition else { continue };
        let alignment_in = |(index, pass): (usize, &&Model)| match &pass.items.get(name)?.definition {
            Definition::Mapped(own) => Some((index, own.alignment)),
            _ => None,
        };
        for (pass, alignment) in passes.iter().enumerate().filter_map(alignment_in) {
            mapped.alignment = mapped.alignment.max(alignment);
            let code = format!("CUDA_HIP_CLAIM(alignof(cuda_hip_same<{}>) == {alignment})", mapped.in_cpp);
            let claim =
                Claim { what: "its alignment".into(), code, kind: ClaimKind::Item, uses_macros: false };
            questions.push(Question { item: name.clone(), claim, passes: vec![pass] });
        }
    }
    questions
}

/// The function that returns an export's address. It is unique among all the crates of a program.
fn getter_name(artifact: &Artifact, source: usize, export: &Export) -> Result<String> {
    Ok(format!("cuda_hip_address_{:016x}", digest((artifact.identity()?, source, &export.name))))
}

/// Defines the function `getter`, because the compiler keeps the symbols of variables, static kernels and instances private to
/// the source's object.
fn getter_of(DeviceName { address, .. }: &DeviceName, getter: &str) -> Claim {
    let (form, kind) = match address.uses_macros {
        true => ("CUDA_HIP_INSTANCE", ClaimKind::Instance),
        false => ("CUDA_HIP_GETTER", ClaimKind::Item),
    };
    let code = address.in_scope(&format!("{form}({getter}, {})", address.code));
    Claim { what: "its address".into(), code, kind, uses_macros: address.uses_macros }
}

fn note_architectures(item: &mut Item, export: &Export, passes: &[Pass]) {
    if export.by_pass.len() < passes.len() {
        let having = export.by_pass.iter().map(|(index, _)| &passes[*index]);
        let titles: Vec<_> = having.filter(|pass| pass.architecture.is_some()).map(Pass::title).collect();
        let text = format!(
            "{}\n\nOf the architectures that were built, only these have it: {}.",
            item.docs.text,
            titles.join(", ")
        );
        item.docs.text = text.trim_start().into();
    }
}
