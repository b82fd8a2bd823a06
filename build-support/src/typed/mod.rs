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
mod generated;
mod instance;
mod merge;
mod proposal;
mod reading;
mod saved;

pub use instance::Instance;

use crate::compile::artifact::Artifact;
use crate::compile::build::Build;
use crate::compile::epilogue::Epilogue;
use crate::compile::settings::Settings;
use crate::sys_crate::SysCrate;
use cuda_hip_generator::contents::Contents;
use cuda_hip_generator::output::{Frame, Writer};
use cuda_hip_generator::saved::setting_for;
use cuda_hip_toolkit::{Result, files};
use reading::Reader;

/// Compiles the artifacts, and writes the bindings of each.
pub fn compile(build: &Build, instances: &[Instance], artifacts: &[Artifact]) -> Result<()> {
    let sys_crate = SysCrate::of(&build.settings().cpp)?;
    let writers = each(artifacts, |artifact| writer_for(&sys_crate, build.settings(), instances, artifact))?;
    let all = match each(&writers, Writer::saved)?.into_iter().collect() {
        Some(saved) => compile_saved(build, artifacts, saved)?,
        None => compile_and_generate(&Reader::new(build, instances)?, artifacts)?,
    };
    let frame = Frame::plain(sys_crate.support()?);
    let architectures: Vec<_> = build.passes()?.iter().filter_map(|pass| pass.architecture.clone()).collect();
    for ((artifact, writer), contents) in artifacts.iter().zip(&writers).zip(all) {
        let epilogues =
            each(&artifact.sources, |source| Epilogue::accepted(&build.compiled(artifact, source)?))?;
        writer.write(&Contents { architectures: architectures.clone(), epilogues, ..contents }, &frame)?;
    }
    Ok(())
}

fn compile_and_generate(reader: &Reader, artifacts: &[Artifact]) -> Result<Vec<Contents>> {
    let (build, passes) = (reader.build, reader.passes);
    // Read.
    reader.read_all(artifacts)?;
    let proposals = each(artifacts, |artifact| generated::proposals(reader, artifact))?;

    // Confirm. What was read of a source that does not compile means nothing, so an error in a proposal waits for the compiler.
    let (mut epilogues, mut steps) = (vec![], vec![]);
    for (artifact, proposals) in artifacts.iter().zip(&proposals) {
        let epilogue = |proposal| confirmation::epilogue(proposal, passes);
        epilogues.push(
            proposals.iter().map(|proposal| proposal.as_ref().map(epilogue).unwrap_or_default()).collect(),
        );
        for (source, proposal) in artifact.sources.iter().zip(proposals) {
            steps.extend(
                proposal
                    .as_ref()
                    .map_or(Ok(None), |proposal| bit_fields::step(reader, artifact, source, proposal))?,
            );
        }
    }
    build.compile(artifacts, &epilogues, steps)?;
    generated::require_instances(reader, artifacts)?;

    // Hold to the tables, merge and emit.
    let finish = |(artifact, proposals)| {
        generated::contents(reader, artifact, proposals, &compiled::tables(build, artifact)?)
    };
    artifacts.iter().zip(proposals).map(finish).collect()
}

/// Saved bindings are confirmed too, by the epilogues that were saved with them.
fn compile_saved(build: &Build, artifacts: &[Artifact], all: Vec<Contents>) -> Result<Vec<Contents>> {
    for (artifact, contents) in artifacts.iter().zip(&all) {
        saved::require_architectures(build, artifact, contents)?;
    }
    build.compile(
        artifacts,
        &Vec::from_iter(all.iter().map(|contents| contents.epilogues.clone())),
        vec![],
    )?;
    let confirm = |(artifact, contents)| {
        saved::confirmed(build, artifact, &compiled::tables(build, artifact)?, contents)
    };
    artifacts.iter().zip(all).map(confirm).collect()
}

/// With no toolkit there is no compiled code, so saved bindings are taken as they are.
pub fn write_saved(settings: &Settings, instances: &[Instance], artifact: &Artifact) -> Result<()> {
    let sys_crate = SysCrate::of(&settings.cpp)?;
    let writer = writer_for(&sys_crate, settings, instances, artifact)?;
    let frame = Frame::plain(sys_crate.support()?);
    writer.saved()?.map_or(Ok(()), |contents| writer.write(&contents, &frame).map(drop))
}

fn writer_for(
    sys_crate: &SysCrate,
    settings: &Settings,
    instances: &[Instance],
    artifact: &Artifact,
) -> Result<Writer> {
    let mut recorded: Vec<_> =
        artifact.sources.iter().map(|source| format!("header {}", files::name(source))).collect();
    recorded.extend(settings.cpp.recorded());
    recorded.push(format!("output {:?}", settings.output));
    // The compiled code is still there to catch what a flag that is not recorded changes.
    recorded.extend(settings.flags.iter().filter_map(|flag| setting_for(flag.to_str()?)));
    recorded.extend(instances.iter().map(|Instance { name, code }| format!("instance {name} {code}")));
    Writer::for_dependent(&artifact.name, &sys_crate.toolkits, &recorded)
}

fn each<T, U>(items: &[T], make: impl Fn(&T) -> Result<U>) -> Result<Vec<U>> {
    items.iter().map(make).collect()
}
