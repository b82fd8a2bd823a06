//! The Rust for the kernels that a builder compiles, and the rule that the compiler has the last word on it.
//!
//! Each pass of the compiler over a source is preprocessed and read into a model. The passes must agree with one
//! another. The compiler then confirms each number and type as it compiles, and the parameter tables in its code are compared last.

mod agreement;
mod bit_fields;
mod compare;
mod compiled;
mod confirmation;
pub mod declared;
mod families;
mod generated;
mod instance;
mod merge;
mod own_instances;
mod proposal;
mod reading;
mod requests;
pub mod rust_file;
mod saved;
mod unbound;

pub use instance::Instance;
pub use requests::Requests;

use crate::compile::build::Build;
use crate::compile::epilogue::Epilogue;
use crate::compile::settings::Settings;
use crate::sys_crate::SysCrate;
use cuda_hip_generator::contents::Contents;
use cuda_hip_generator::output::{Frame, Writer};
use cuda_hip_generator::saved::setting_for;
use cuda_hip_toolkit::{Result, files};
use proposal::Proposal;
use reading::Reader;
use rust_file::RustFile;

/// Compiles the artifacts of these files, and writes each file.
pub fn compile(build: &Build, requests: &Requests, whole: &[RustFile]) -> Result<()> {
    let sys_crate = SysCrate::of(&build.settings().cpp)?;
    let writers = each(whole, |file| writer_for(&sys_crate, build.settings(), requests, file))?;
    let fit = |file: &RustFile| RustFile {
        artifacts: file.artifacts.iter().map(|artifact| build.without_unfit_sources(artifact)).collect(),
        ..file.clone()
    };
    let files = Vec::from_iter(whole.iter().map(fit));
    let has_all_sources =
        files.iter().flat_map(RustFile::sources).count() == whole.iter().flat_map(RustFile::sources).count();
    let all = match each(&writers, Writer::saved)?.into_iter().collect() {
        Some(saved) => compile_saved(build, &files, saved)?,
        None => compile_and_generate(&Reader::new(build, requests)?, &files, has_all_sources)?,
    };
    let frame = Frame::archived(sys_crate.support()?);
    for ((file, writer), contents) in files.iter().zip(&writers).zip(all) {
        let architectures = build.architectures(file.sources().map(|(_, source)| source))?;
        let epilogues =
            file.sources().map(|(artifact, source)| Epilogue::accepted(&build.compiled(artifact, source)?));
        writer.write(
            &Contents { architectures, epilogues: epilogues.collect::<Result<_>>()?, ..contents },
            &frame,
        )?;
    }
    Ok(())
}

/// A request that nothing answers is a mistake only if the build `has_all_sources`. Otherwise it may be for one that is left out.
fn compile_and_generate(reader: &Reader, files: &[RustFile], has_all_sources: bool) -> Result<Vec<Contents>> {
    // Read.
    let readings = reader.read_all(files)?;
    let proposals = Vec::from_iter(
        files.iter().zip(&readings).map(|(file, readings)| Proposal::of_each(reader, file, readings)),
    );

    // Confirm. What was read of a source that does not compile means nothing, so an error in a proposal waits for the compiler.
    let (mut epilogues, mut steps) = (vec![], vec![]);
    for ((artifact, source), proposal) in
        files.iter().flat_map(RustFile::sources).zip(proposals.iter().flatten())
    {
        let passes = reader.passes(source)?;
        epilogues.push(
            proposal.as_ref().map(|proposal| confirmation::epilogue(proposal, passes)).unwrap_or_default(),
        );
        steps.extend(
            proposal
                .as_ref()
                .map_or(Ok(None), |proposal| bit_fields::step(reader, artifact, source, proposal))?,
        );
    }
    reader.build.compile(files.iter().flat_map(|file| &file.artifacts), &epilogues, steps)?;

    // Compare with the tables, merge and emit.
    let models =
        files.iter().zip(proposals).map(|(file, proposals)| generated::model(reader, file, proposals));
    let mut models = models.collect::<Result<Vec<_>>>()?;
    let unanswered = generated::add_families(reader, &mut models)?;
    if has_all_sources {
        generated::refuse_idle_requests(reader, files, &readings, &models, unanswered)?;
    }
    let each = files.iter().zip(&models).zip(&readings);
    each.map(|((file, model), readings)| generated::contents(reader, file, model, readings)).collect()
}

/// Saved bindings are confirmed too, by the epilogues that were saved with them.
fn compile_saved(build: &Build, files: &[RustFile], all: Vec<Contents>) -> Result<Vec<Contents>> {
    files
        .iter()
        .zip(&all)
        .try_for_each(|(file, contents)| saved::require_same_build(build, file, contents))?;
    let epilogues = Vec::from_iter(all.iter().flat_map(|contents| contents.epilogues.clone()));
    build.compile(files.iter().flat_map(|file| &file.artifacts), &epilogues, vec![])?;
    files.iter().zip(all).map(|(file, contents)| saved::confirmed(build, file, contents)).collect()
}

/// With no toolkit there is no compiled code, so saved bindings are taken as they are.
pub fn write_saved(settings: &Settings, requests: &Requests, file: &RustFile) -> Result<()> {
    let sys_crate = SysCrate::of(&settings.cpp)?;
    let writer = writer_for(&sys_crate, settings, requests, file)?;
    let frame = Frame::archived(sys_crate.support()?);
    writer.saved()?.map_or(Ok(()), |contents| writer.write(&contents, &frame).map(drop))
}

fn writer_for(
    sys_crate: &SysCrate,
    settings: &Settings,
    requests: &Requests,
    file: &RustFile,
) -> Result<Writer> {
    let mut recorded: Vec<_> =
        file.sources().map(|(_, source)| format!("header {}", files::name(source))).collect();
    recorded.extend(settings.cpp.recorded());
    recorded.push(format!("output {:?}", settings.output));
    // The compiled code is still there to catch what a flag that is not recorded changes.
    recorded.extend(settings.flags.iter().filter_map(|flag| setting_for(flag.to_str()?)));
    recorded.extend(settings.for_files.iter().flat_map(|options| options.recorded()));
    recorded.extend((!file.modules.is_empty()).then(|| "a module for each source".into()));
    recorded.extend(requests.recorded());
    Writer::for_dependent(&file.name, &sys_crate.toolkits, &recorded)
}

fn each<T, U>(items: &[T], make: impl Fn(&T) -> Result<U>) -> Result<Vec<U>> {
    items.iter().map(make).collect()
}
