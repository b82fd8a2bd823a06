//! One file of Rust, and the compiled code that it is for.

use crate::compile::artifact::Artifact;
use cuda_hip_generator::model::identifiers::identifier;
use std::path::{Path, PathBuf};

#[derive(Clone)]
pub struct RustFile {
    pub name: String,
    pub artifacts: Vec<Artifact>,
    /// The Rust module of each artifact, if each is to have one.
    pub modules: Vec<String>,
}

impl RustFile {
    /// Each source with its artifact. Bindings know a source by its index here.
    pub fn sources(&self) -> impl Iterator<Item = (&Artifact, &PathBuf)> {
        self.artifacts
            .iter()
            .flat_map(|artifact| artifact.sources.iter().map(move |source| (artifact, source)))
    }

    pub fn module_of(&self, artifact: &Artifact) -> Option<&String> {
        self.modules.get(self.artifacts.iter().position(|own| own.path == artifact.path)?)
    }
}

/// The source's name as the start of an identifier.
pub fn prefix_of(source: &Path) -> String {
    let stem = source.file_stem().unwrap_or_default().to_string_lossy();
    let start = if stem.starts_with(|c: char| c.is_ascii_digit()) { "_" } else { "" };
    format!("{start}{}", stem.replace(|c: char| !c.is_ascii_alphanumeric(), "_"))
}

/// The name of the source's own Rust module. The bindings have the other names here themselves.
pub fn module_name(source: &Path) -> String {
    let name = identifier(&prefix_of(source));
    if ["alloc", "core", "std", "left_out"].contains(&name.as_str()) { name + "_" } else { name }
}
