//! Today's format: the build that bindings are for, and their contents.
//!
//! ```text
//! name hip-nvidia
//! target x86_64-unknown-linux-gnu
//! toolkit 5.7
//! cuda 12.9
//! features gl profiler
//! settings <what another crate's build script asked for>
//! library libnppc.so.13,libnpps.so.13
//! architectures 80 90
//! --- sources
//! <checksum> src/kernels.h
//! --- kernels
//! <symbol>@<index of its source> <offset>+<size> ...
//! --- headers
//! --- renamed
//! <symbol> <name in Rust>
//! --- names
//! --- wrappers
//! --- epilogue
//! <one such section for each source>
//! --- module
//! <only in the file of a compiled module>
//! --- rust
//! ```

use super::document::{Document, FORMAT, from_signature, without_trailing_space};
use super::folder::file_in;
use super::migrate;
use super::sources::checksum_of;
use crate::contents::Contents;
use crate::names::Names;
use crate::parameters::Expectation;
use cuda_hip_toolkit::{Error, Result, Version, bail, error, files};
use std::path::{Path, PathBuf};

/// The build that bindings are for.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Configuration {
    pub target: String,
    pub toolkit: Version,
    /// Under HIP on NVIDIA; otherwise empty.
    pub cuda: String,
    pub features: Vec<String>,
    /// Empty for the three -sys crates, whose settings belong to a release and not to a build.
    pub settings: String,
}

#[derive(Debug)]
pub struct Saved {
    pub file: PathBuf,
    pub configuration: Configuration,
    contents: Contents,
}

/// How a compiler's flag is recorded in [`Configuration::settings`]. One with a path is not, since that differs between machines.
pub fn setting_for(flag: &str) -> Option<String> {
    (!flag.contains(['/', '\\'])).then(|| format!("flag {flag}"))
}

pub fn write(dir: &Path, name: &str, configuration: &Configuration, contents: &Contents) -> Result<PathBuf> {
    let (file, text) = (file_in(dir, name), document(name, configuration, contents).text());
    let old = files::read(&file).unwrap_or_default();
    if from_signature(&without_trailing_space(&old)) == text.trim_end() {
        // An unchanged file is not written again, because Cargo would rebuild whatever watches its date.
        return Ok(file);
    }
    let licence = &old[..old.len() - from_signature(&old).len()];
    // Renamed into place, so that an interrupted build leaves the earlier file whole.
    let partial = file.with_extension(format!("partial-{}", std::process::id()));
    files::write(&partial, &(licence.to_owned() + &text))?;
    std::fs::rename(&partial, &file).map_err(|cause| files::cannot("write", &file, cause))?;
    Ok(file)
}

fn document(name: &str, configuration: &Configuration, contents: &Contents) -> Document {
    let fields = [
        ("name", name.into()),
        ("target", configuration.target.clone()),
        ("toolkit", configuration.toolkit.to_string()),
        ("cuda", configuration.cuda.clone()),
        ("features", configuration.features.join(" ")),
        ("settings", configuration.settings.clone()),
        ("library", contents.libraries.join(",")),
        ("architectures", contents.architectures.join(" ")),
    ];
    let sections = [
        ("sources", contents.sources.iter().map(|(path, sum)| format!("{sum} {path}\n")).collect()),
        ("kernels", contents.kernels.iter().map(|kernel| format!("{kernel}\n")).collect()),
        ("headers", contents.headers.join("\n")),
        ("renamed", contents.renamed.iter().map(|(symbol, name)| format!("{symbol} {name}\n")).collect()),
        ("names", contents.names.to_string()),
        ("wrappers", contents.wrappers.clone()),
    ];
    let epilogues = contents.epilogues.iter().map(|text| ("epilogue", text.clone()));
    let module = (!contents.module.is_empty()).then(|| ("module", contents.module.clone()));
    let owned = |(key, value): (&str, String)| (key.to_owned(), value);
    Document {
        format: FORMAT,
        fields: fields.map(owned).into(),
        sections: sections.into_iter().chain(epilogues).chain(module).map(owned).collect(),
        rust: contents.rust.clone(),
    }
}

impl Saved {
    pub fn read(dir: &Path, name: &str) -> Result<Self> {
        let file = file_in(dir, name);
        Self::parse(&file, name).map_err(|cause| refusal(&file, &cause.to_string()))
    }

    fn parse(file: &Path, name: &str) -> Result<Self> {
        let document = migrate::to_current_format(Document::parse(&files::read(file)?)?);
        if document.field("name") != name {
            bail!("it holds the bindings `{}`, not `{name}`", document.field("name"));
        }
        let words = |key| document.field(key).split_whitespace().map(String::from).collect();
        let pairs = |name| document.section(name).lines().filter_map(|line| line.split_once(' '));
        let configuration = Configuration {
            target: document.field("target").into(),
            toolkit: document.field("toolkit").parse()?,
            cuda: document.field("cuda").into(),
            features: words("features"),
            settings: document.field("settings").into(),
        };
        let kernel = |line| Expectation::parse(line).ok_or_else(|| error!("{line:?} is no kernel"));
        let contents = Contents {
            names: Names::parse(document.section("names"))?,
            sources: pairs("sources").map(|(sum, path)| (path.into(), sum.into())).collect(),
            kernels: document.section("kernels").lines().map(kernel).collect::<Result<_>>()?,
            libraries: document.field("library").split_terminator(',').map(String::from).collect(),
            headers: document.section("headers").lines().map(String::from).collect(),
            wrappers: document.section("wrappers").into(),
            renamed: pairs("renamed").map(|(symbol, name)| (symbol.into(), name.into())).collect(),
            architectures: words("architectures"),
            epilogues: document.sections_named("epilogue").map(String::from).collect(),
            module: document.section("module").into(),
            rust: document.rust,
        };
        Ok(Self { file: file.into(), configuration, contents })
    }

    /// The contents, if they fit this build. Features beyond those asked for do no harm.
    pub fn contents_for(self, wanted: &Configuration) -> Result<Contents> {
        let Configuration { target, toolkit, cuda, features, settings } = &self.configuration;
        let has_changed = |(path, sum): &&(String, String)| checksum_of(path).ok().as_ref() != Some(sum);
        let cause = if *target != wanted.target {
            format!("it is for the target {target}, not {}", wanted.target)
        } else if *toolkit != wanted.toolkit {
            format!("it is for version {toolkit}, and the rest of the build for {}", wanted.toolkit)
        } else if *cuda != wanted.cuda {
            format!("it is for CUDA {cuda}, and the rest of the build for {}", wanted.cuda)
        } else if let Some(feature) = wanted.features.iter().find(|name| !features.contains(name)) {
            format!("it was saved without the feature `{feature}`")
        } else if *settings != wanted.settings {
            format!("it was saved for {settings}, and the build script now asks for {}", wanted.settings)
        } else if let Some((path, _)) = self.contents.sources.iter().find(has_changed) {
            format!("{path} has changed since")
        } else {
            return Ok(self.contents);
        };
        Err(refusal(&self.file, &cause))
    }
}

fn refusal(file: &Path, cause: &str) -> Error {
    error!(
        "CUDA_HIP_BINDINGS: cannot use {}: {cause}.\nSave the bindings again: build with CUDA_HIP_SAVE_BINDINGS \
         set to that folder, with the same target, features and HIP_PLATFORM.",
        file.display()
    )
}
