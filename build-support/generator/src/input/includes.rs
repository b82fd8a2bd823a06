//! Headers, with all that a host compiler needs in order to read them.

use cuda_hip_toolkit::{Error, Result, bail, cargo, error};
use std::path::{Path, PathBuf};

#[derive(Clone, Debug)]
pub struct Includes {
    pub files: Vec<PathBuf>,
    pub dirs: Vec<PathBuf>,
    pub defines: Vec<(String, String)>,
    pub flags: Vec<String>,
    /// C++ to read before the files.
    pub prelude: String,
    /// What to say before and after the compiler's errors, if the files do not compile.
    pub fault: String,
    pub remedy: String,
}

impl Includes {
    pub fn lines(&self) -> Result<String> {
        self.files.iter().map(|file| include_line(file)).collect()
    }

    pub fn cannot_compile(&self, diagnostics: &str) -> Error {
        let errors: Vec<_> = diagnostics.lines().filter(|line| line.contains("error")).take(5).collect();
        let message = format!("{}:\n  {}\n{}", self.fault, errors.join("\n  "), self.remedy);
        error!("{}", message.trim_end())
    }
}

/// An `#include` has no way to escape a quote.
pub fn include_line(file: &Path) -> Result<String> {
    match cargo::text(file)? {
        text if text.contains('"') => {
            bail!("C++ cannot include {text}: rename the folder or file with the quote in it")
        }
        text => Ok(format!("#include \"{text}\"\n")),
    }
}
