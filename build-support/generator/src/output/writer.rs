//! The files of one set of bindings: the saved one that the build may be told to read or write, and those in `OUT_DIR`.

use super::frame::Frame;
use crate::contents::Contents;
use crate::input::Toolkits;
use crate::names::metadata_key;
use crate::saved::{self, Configuration, Saved};
use cuda_hip_toolkit::{Environment, Result, Target, bail, cargo, files};
use std::borrow::Borrow;
use std::path::PathBuf;

pub struct Writer {
    pub name: String,
    pub target: Target,
    saved_name: String,
    configuration: Configuration,
    /// The folders that saved bindings are read from and written to.
    from: Option<PathBuf>,
    to: Option<PathBuf>,
    /// Whether bindings that were saved from another release of the toolkit will do.
    takes_any_release: bool,
    /// The build is on docs.rs, which has no toolkit.
    cannot_generate: bool,
}

impl Writer {
    pub fn for_sys_crate(name: &str, toolkits: &Toolkits, features: &[&str]) -> Result<Self> {
        let mut writer = Self::new(name, name, toolkits)?;
        writer.configuration.features = features.iter().map(|feature| feature.to_string()).collect();
        writer.takes_any_release = false;
        Ok(writer)
    }

    /// Saved bindings must have been made with the same `settings`.
    pub fn for_dependent(name: &str, toolkits: &Toolkits, settings: &[String]) -> Result<Self> {
        // Two packages may both write `kernels`.
        let mut writer =
            Self::new(name, &format!("{}.{name}", cargo::variable("CARGO_PKG_NAME")?), toolkits)?;
        writer.configuration.settings = settings.join("; ").escape_debug().to_string().trim().into();
        Ok(writer)
    }

    fn new(name: &str, saved_name: &str, toolkits: &Toolkits) -> Result<Self> {
        let environment = Environment::of_build_script()?;
        let from = saved::folder_for(toolkits.api(), &environment)?;
        let (to, is_on_docs_rs) =
            (environment.path("CUDA_HIP_SAVE_BINDINGS")?, saved::is_on_docs_rs(&environment)?);
        environment.watch_consulted();
        if from.is_some() && from == to {
            bail!(
                "CUDA_HIP_BINDINGS and CUDA_HIP_SAVE_BINDINGS name one folder: unset the first to save anew"
            );
        }
        let configuration = Configuration {
            target: environment.target.0.clone(),
            toolkit: toolkits.main.version,
            cuda: toolkits.cuda_under_hip.as_ref().map_or(String::new(), |cuda| cuda.version.to_string()),
            features: vec![],
            settings: String::new(),
        };
        Ok(Self {
            name: name.into(),
            target: environment.target,
            saved_name: saved::name_for(saved_name, toolkits.platform),
            configuration,
            // Nothing is linked for documentation, and a package's author need not have the toolkit of the -sys packages.
            takes_any_release: is_on_docs_rs
                && from.as_ref().is_some_and(|dir| dir.ends_with(saved::FOR_DOCS)),
            cannot_generate: toolkits.main.root.is_none() && is_on_docs_rs,
            from,
            to,
        })
    }

    /// Whether the folder of saved bindings has this file.
    pub fn has_saved(&self) -> bool {
        self.from.as_ref().is_some_and(|dir| saved::file_in(dir, &self.saved_name).exists())
    }

    /// A folder for the files of a parse or a compilation.
    pub fn scratch(&self) -> Result<PathBuf> {
        self.file(".scratch")
    }

    fn file(&self, extension: &str) -> Result<PathBuf> {
        cargo::output_file("bindings", &self.name, extension)
    }

    /// `None` if the build is not told to use saved bindings.
    pub fn saved(&self) -> Result<Option<Contents>> {
        if self.from.is_none() && self.cannot_generate {
            bail!(
                "docs.rs has no toolkit to generate the bindings `{}` with. Save them with CUDA_HIP_SAVE_BINDINGS, and \
                 publish this package's files in its folder `{}`.",
                self.name,
                saved::FOR_DOCS
            );
        }
        let Some(dir) = &self.from else { return Ok(None) };
        let saved = Saved::read(dir, &self.saved_name)?;
        cargo::watch(&saved.file)?;
        let mut wanted = self.configuration.clone();
        if self.takes_any_release {
            wanted.toolkit = saved.configuration.toolkit;
        }
        let contents = saved.contents_for(&wanted)?;
        contents.sources.iter().try_for_each(|(path, _)| cargo::watch_source(&saved::source_named(path)))?;
        Ok(Some(contents))
    }

    /// Saves what `contents` makes, if the build is told to.
    pub fn save<T: Borrow<Contents>>(&self, contents: impl FnOnce() -> Result<T>) -> Result<()> {
        let Some(dir) = &self.to else { return Ok(()) };
        // Watched, so that the file is saved again if it is deleted or a build with other features replaces it.
        cargo::watch(&saved::write(dir, &self.saved_name, &self.configuration, contents()?.borrow())?)
    }

    /// Writes the files that the crate includes, and saves the bindings if the build is told to. Returns the file of the items.
    pub fn write(&self, contents: &Contents, frame: &Frame) -> Result<PathBuf> {
        self.save(|| Ok(contents))?;
        let (items, names) = (self.file(".items.rs")?, self.file(".names")?);
        files::write(&self.file(".rs")?, &frame.text(&self.name, contents)?)?;
        files::write(&items, &contents.rust)?;
        files::write(&names, &contents.names.to_string())?;
        cargo::export_path(&metadata_key("BINDINGS", &self.name), &names)?;
        contents.names.emit_kernel_cfgs();
        Ok(items)
    }
}
