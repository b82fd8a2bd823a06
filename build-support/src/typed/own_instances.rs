//! Finds the instances of kernel templates that a source makes itself. libclang skips the bodies that launch them, so the
//! compiler is asked.

use crate::compile::artifact::Artifact;
use crate::compile::build::Build;
use crate::compile::settings::Output;
use crate::compile::step::Step;
use crate::compile::steps;
use crate::compile::tables::{self, symbols};
use cuda_hip_generator::input::OwnInstance;
use cuda_hip_toolkit::{Result, files};
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

fn file(artifact: &Artifact, source: &Path) -> Result<PathBuf> {
    Ok(artifact.scratch(source, "")?.with_file_name("survey").join("kernels.o"))
}

/// The source is compiled without its epilogue, which would keep an instance alive after its last launch has gone.
pub fn step(build: &Build, artifact: &Artifact, source: &Path) -> Result<Step> {
    steps::survey(&*build.variant(source).compiler, source, build.stage(), file(artifact, source)?)
}

/// The instances of these `templates` in what the step has made.
pub fn found(
    build: &Build,
    artifact: &Artifact,
    source: &Path,
    templates: &BTreeSet<String>,
) -> Result<Vec<OwnInstance>> {
    let file = file(artifact, source)?;
    let symbols: BTreeSet<String> = match build.stage() {
        // An object registers each kernel by its symbol, as a string.
        Output::Library => {
            files::read(&file)?.split('\0').filter(|text| text.contains("_Z")).map(String::from).collect()
        }
        _ => tables::read(&file)?.into_iter().flat_map(|table| table.kernels.into_keys()).collect(),
    };
    let instances = symbols.iter().filter_map(|symbol| {
        let name = symbols::name(symbol);
        let parameters = symbols::signature(symbol).strip_prefix(&name)?.to_owned();
        let is_instance =
            name.ends_with('>') && parameters.starts_with('(') && templates.contains(name.split('<').next()?);
        is_instance.then_some((name, parameters))
    });
    Ok(BTreeSet::from_iter(instances)
        .into_iter()
        .map(|(name, parameters)| OwnInstance { name, parameters })
        .collect())
}
