//! Which libraries, modules and files of Rust a `Kernels` makes of its sources, and the stages of making them.

use crate::compile::artifact::Artifact;
use crate::compile::build::Build;
use crate::compile::settings::{Output, Settings};
use crate::compile::{database, folders};
use crate::saved_modules;
use crate::typed::rust_file::{RustFile, module_name};
use crate::typed::{self, Requests, declared};
use cuda_hip_toolkit::{Result, bail, cargo, files, link};
use std::ffi::OsStr;
use std::path::PathBuf;
use std::sync::Arc;

#[derive(Clone, Debug)]
pub enum Input {
    File(PathBuf),
    Folder(PathBuf),
}

#[derive(Clone, Copy)]
pub enum Arrangement<'a> {
    /// One library or module of this name.
    One(&'a str),
    /// A module of each source, each with its own file of Rust.
    Each,
    /// A module of each source, and one file of Rust of this name.
    EachInto(&'a str),
}

pub struct Outputs {
    artifacts: Vec<Artifact>,
    /// There are none without bindings.
    rust_files: Vec<RustFile>,
}

impl Outputs {
    pub fn plan(
        settings: &Settings,
        inputs: &[Input],
        arrangement: Arrangement,
        has_bindings: bool,
    ) -> Result<Self> {
        if settings.jobs == Some(0) {
            bail!("`jobs(0)` would run no compiler: give at least 1");
        }
        let (sources, output) = (sources_of(inputs)?, settings.output);
        let artifacts = match arrangement {
            Arrangement::One(name) => vec![Artifact::new(name, output, &sources)?],
            Arrangement::Each => module_of_each(&sources, output, None)?,
            Arrangement::EachInto(name) => module_of_each(&sources, output, Some(name))?,
        };
        let own_file = |artifact: &Artifact| RustFile {
            name: artifact.name.clone(),
            artifacts: vec![artifact.clone()],
            modules: vec![],
        };
        let rust_files = match arrangement {
            Arrangement::EachInto(name) => {
                let modules = sources.iter().map(|source| module_name(source)).collect();
                vec![RustFile { name: name.into(), artifacts: artifacts.clone(), modules }]
            }
            _ => artifacts.iter().filter(|_| has_bindings).map(own_file).collect(),
        };
        Ok(Self { artifacts, rust_files })
    }

    /// Returns the paths of the artifacts.
    pub fn make(
        &self,
        settings: &Settings,
        requests: &Requests,
        may_lack_toolkit: bool,
    ) -> Result<Vec<PathBuf>> {
        let paths: Vec<_> = self.artifacts.iter().map(|artifact| artifact.path.clone()).collect();
        let rust = self.rust_files.iter().map(|file| cargo::output_file("kernels", &file.name, ".rs"));
        let all = [paths.clone(), rust.collect::<Result<_>>()?].concat();
        cargo::once(&all, || {
            self.artifacts.iter().try_for_each(|artifact| remove_earlier_bindings(&artifact.name))?;
            // An earlier build's output must not pass for this one's.
            self.build_or_restore(settings, requests, may_lack_toolkit)
                .inspect_err(|_| all.iter().for_each(|path| drop(files::remove(path))))?;
            let mut modules = self.artifacts.iter().filter(|_| settings.output != Output::Library);
            modules.try_for_each(Artifact::write_image_expression)
        })?;
        Ok(paths)
    }

    fn build_or_restore(
        &self,
        settings: &Settings,
        requests: &Requests,
        may_lack_toolkit: bool,
    ) -> Result<()> {
        let toolkits = settings.cpp.toolkits()?;
        let has_compiler = toolkits.cuda_under_hip.as_ref().unwrap_or(&toolkits.main).compiler.is_some();
        if has_compiler || !saved_modules::restore(settings, requests, &self.artifacts)? {
            if !may_lack_toolkit || toolkits.main.root.is_some() {
                return self.build(settings, requests);
            }
            // With saved bindings and no toolkit, empty outputs let the crate be checked.
            self.artifacts.iter().try_for_each(|artifact| files::write(&artifact.path, ""))?;
            link::impossible(settings.cpp.api, &toolkits.main)?;
        }
        self.rust_files.iter().try_for_each(|file| typed::write_saved(settings, requests, file))
    }

    fn build(&self, settings: &Settings, requests: &Requests) -> Result<()> {
        if self.artifacts.iter().all(|artifact| artifact.sources.is_empty()) {
            bail!("these kernels have no source file");
        }
        let build = Arc::new(Build::start(settings, &self.artifacts)?);
        let artifacts =
            Vec::from_iter(self.artifacts.iter().map(|artifact| build.without_unfit_sources(artifact)));
        let sources = artifacts.iter().flat_map(|artifact| &artifact.sources);
        database::add(sources.map(|source| (source, build.variant(source))))?;
        match self.rust_files.is_empty() {
            true => build.compile(&artifacts, &[], vec![])?,
            false => typed::compile(&build, requests, &self.rust_files)?,
        }
        for artifact in &artifacts {
            declared::note_compiled(&build, requests, artifact)?;
            build.deliver(artifact)?;
        }
        self.artifacts.iter().try_for_each(|artifact| saved_modules::save(&build, requests, artifact))?;
        build.link_runtime()
    }
}

/// Bindings that only an earlier build asked for would be held to no code, and the crate could still include them.
fn remove_earlier_bindings(name: &str) -> Result<()> {
    let file = cargo::output_file("kernels", name, ".rs")?;
    // The build script may write a file of this name by itself. Ours includes its items.
    let is_ours = files::read(&file).is_ok_and(|text| text.contains(&format!("/{name}.items.rs")));
    if is_ours && !cargo::has_made(&file) { files::remove(&file) } else { Ok(()) }
}

/// Each source once, in the order in which they were added.
fn sources_of(inputs: &[Input]) -> Result<Vec<PathBuf>> {
    let mut sources = vec![];
    for input in inputs {
        let paths = match input {
            Input::File(path) => vec![files::absolute(path)?],
            Input::Folder(path) => folders::sources_in(path)?,
        };
        for path in paths {
            sources.extend((!sources.contains(&path)).then_some(path));
        }
    }
    Ok(sources)
}

/// Each is named after its source, and after the file of Rust if they are all `in_one`.
fn module_of_each(sources: &[PathBuf], output: Output, in_one: Option<&str>) -> Result<Vec<Artifact>> {
    if output == Output::Library {
        bail!("`compile_each` makes modules: choose one with `output`, or use `compile` for a library");
    }
    let mut modules: Vec<Artifact> = vec![];
    for source in sources {
        let name = match in_one {
            Some(file) => format!("{file}.{}", module_name(source)),
            None => source.file_stem().and_then(OsStr::to_str).unwrap_or_default().into(),
        };
        if let Some(other) = modules.iter().find(|other| other.name == name) {
            bail!(
                "{} and {} would both make the module `{name}`: rename one",
                other.sources[0].display(),
                source.display()
            );
        }
        modules.push(Artifact::new(&name, output, std::slice::from_ref(source))?);
    }
    Ok(modules)
}
