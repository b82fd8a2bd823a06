//! A GPU compiler with its arguments, sorted by the stages that get them.

use super::arguments::shell_safe;
use cuda_hip_toolkit::{HipPlatform, Result};
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;

#[derive(Clone)]
pub struct CommandLine {
    pub program: PathBuf,
    pub platform: HipPlatform,
    /// For compiling and for linking device code.
    pub common: Vec<OsString>,
    /// For compiling only.
    pub compiling: Vec<OsString>,
    /// The user's, which come last in every stage.
    pub flags: Vec<OsString>,
}

impl CommandLine {
    /// Adds arguments for compiling.
    pub fn add(&mut self, arguments: &[&str]) {
        self.compiling.extend(arguments.iter().map(OsString::from));
    }

    pub fn include(&mut self, dir: &Path) -> Result<()> {
        self.add(&["-I", shell_safe(dir)?]);
        Ok(())
    }

    pub fn arguments(&self) -> impl Iterator<Item = &OsString> {
        self.common.iter().chain(&self.compiling).chain(&self.flags)
    }

    /// The compiler with no argument.
    pub fn bare(&self) -> Command {
        let mut command = Command::new(&self.program);
        // hipcc reads this itself, and is stricter about its spelling.
        command.env("HIP_PLATFORM", self.platform.name());
        command
    }

    /// The compiler with the arguments that every stage gets first.
    pub fn command(&self) -> Command {
        let mut command = self.bare();
        command.args(&self.common);
        command
    }

    /// The compiler with all its arguments for a source, and `stage` before the user's.
    pub fn for_source(&self, stage: &[&str]) -> Command {
        let mut command = self.command();
        command.args(&self.compiling).args(stage).args(&self.flags);
        command
    }

    /// The user's flags without the one that names the sources' language, for a stage whose inputs are no sources.
    pub fn flags_without_language(&self) -> Vec<&OsString> {
        let (mut kept, mut flags) = (vec![], self.flags.iter());
        while let Some(flag) = flags.next() {
            match flag.to_str().unwrap_or_default() {
                "-x" | "--x" => drop(flags.next()),
                text if text.starts_with("-x=") || text.starts_with("--x=") => {}
                _ => kept.push(flag),
            }
        }
        kept
    }
}
