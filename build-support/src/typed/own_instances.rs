//! Finds the instances of kernel templates that a source makes itself. libclang skips the bodies that launch them, so the
//! compiler is asked.

use crate::compile::arguments::shell_safe;
use crate::compile::artifact::Artifact;
use crate::compile::build::Build;
use crate::compile::settings::Output;
use crate::compile::step::{Draft, Step, Work};
use crate::compile::tables::{self, symbols};
use cuda_hip_generator::input::OwnInstance;
use cuda_hip_toolkit::{Result, files};
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

fn file(artifact: &Artifact, source: &Path) -> Result<PathBuf> {
    Ok(artifact.scratch(source, "")?.with_file_name("survey").join("symbols"))
}

/// Writes the symbols of the source's kernels, one on each line. The source is compiled without its epilogue, which would keep an
/// instance alive after its last launch has gone.
pub fn step(build: &Build, artifact: &Artifact, source: &Path) -> Result<Step> {
    let (compiler, stage, draft) =
        (&build.variant(source).compiler, build.stage(), Draft::of(file(artifact, source)?));
    let flags = compiler.survey_flags(stage, &draft)?;
    let mut command = compiler.setup().line.for_source(&Vec::from_iter(flags.iter().map(String::as_str)));
    command.args(["-w", "-o", shell_safe(&draft.file())?]).args(compiler.list_headers(&draft, false)?);
    command.arg(shell_safe(source)?);
    let own = draft.clone();
    let read = Box::new(move || files::write(&own.file(), &symbols_in(&own, stage)?.join("\n")));
    Ok(Step { command, draft, inputs: vec![source.into()], work: Work::Read { key: 0, read } })
}

fn symbols_in(draft: &Draft, stage: Output) -> Result<Vec<String>> {
    // An object registers each kernel by its symbol, and so does the stub that nvcc's front end writes for each architecture.
    let mut registering = files::starting_with(&draft.folder, "");
    registering.retain(|file| files::name(file).ends_with(".stub.c"));
    match stage {
        _ if !registering.is_empty() => {}
        Output::Library => registering.push(draft.file()),
        _ => {
            return Ok(tables::read(&draft.file())?
                .into_iter()
                .flat_map(|table| table.kernels.into_keys())
                .collect());
        }
    }
    let text = registering.iter().map(|file| files::read(file)).collect::<Result<String>>()?;
    let words = text.split(|c: char| !c.is_alphanumeric() && !"_.$".contains(c));
    Ok(words.filter(|word| word.contains("_Z")).map(String::from).collect())
}

/// The instances of these `templates` among the symbols that the step has written.
pub fn found(artifact: &Artifact, source: &Path, templates: &BTreeSet<String>) -> Result<Vec<OwnInstance>> {
    let symbols = files::read(&file(artifact, source)?)?;
    let instances = BTreeSet::from_iter(symbols.lines()).into_iter().filter_map(|symbol| {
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
