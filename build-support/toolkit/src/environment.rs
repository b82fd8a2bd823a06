//! The settings of a build, as a value, read the way people type them.

use crate::cargo;
use crate::error::Result;
use crate::programs::program_in;
use crate::target::Target;
use std::cell::RefCell;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;

pub struct Environment {
    pub target: Target,
    /// Where `/usr` and `/opt` are.
    pub system_root: PathBuf,
    variables: Vec<(OsString, OsString)>,
    consulted: RefCell<Vec<String>>,
    missed: RefCell<Vec<PathBuf>>,
}

impl Environment {
    pub fn new(target: Target, system_root: PathBuf, variables: Vec<(OsString, OsString)>) -> Self {
        Self { target, system_root, variables, consulted: RefCell::default(), missed: RefCell::default() }
    }

    pub fn of_process(target: Target) -> Self {
        Self::new(target, "/".into(), std::env::vars_os().collect())
    }

    pub fn of_build_script() -> Result<Self> {
        Ok(Self::of_process(Target(cargo::variable("TARGET")?)))
    }

    /// Reruns the build script when a variable that was consulted changes, and for no other.
    pub fn watch_consulted(&self) {
        self.consulted.borrow().iter().for_each(|name| cargo::watch_variable(name));
    }

    /// Notes a path at which a search would have found something.
    pub fn note_missed(&self, path: PathBuf) {
        self.missed.borrow_mut().push(path);
    }

    /// Reruns the build script when one of those appears.
    pub fn watch_missed(&self) -> Result<()> {
        cargo::watch_for(&self.missed.borrow())
    }

    fn raw(&self, name: &str) -> Option<&OsString> {
        self.consulted.borrow_mut().push(name.into());
        let matches =
            |key: &OsString| if cfg!(windows) { key.eq_ignore_ascii_case(name) } else { key == name };
        self.variables.iter().find(|(key, _)| matches(key)).map(|(_, value)| value)
    }

    /// A variable without surrounding space or quotes. Empty counts as unset.
    pub fn setting(&self, name: &str) -> Result<Option<&str>> {
        let Some(raw) = self.raw(name) else { return Ok(None) };
        let Some(text) = raw.to_str() else { bail!("{name}={raw:?} is not UTF-8") };
        let text = text.trim();
        let unquoted = ['"', '\''].iter().find_map(|&quote| text.strip_prefix(quote)?.strip_suffix(quote));
        let text = unquoted.unwrap_or(text).trim();
        Ok((!text.is_empty()).then_some(text))
    }

    /// A variable that holds one absolute path.
    pub fn path(&self, name: &str) -> Result<Option<PathBuf>> {
        let Some(text) = self.setting(name)? else { return Ok(None) };
        if text.contains(['\n', '\r']) {
            bail!("{name}={text:?} has a line break in it");
        }
        let mut path = PathBuf::from(text);
        if let (Ok(below_home), Some(home)) = (path.strip_prefix("~"), std::env::home_dir()) {
            path = home.join(below_home);
        }
        if path.is_relative() {
            bail!(
                "{name}={text} is a relative path, and each build script runs in a different folder. \
                 Give the absolute path, or set it under [env] in .cargo/config.toml with `relative = true`."
            );
        }
        Ok(Some(path.components().collect()))
    }

    /// Every program of this name on `PATH`, as it is found there.
    pub fn programs(&self, name: &str) -> Vec<PathBuf> {
        let dirs = self.raw("PATH").into_iter().flat_map(std::env::split_paths);
        let mut found = vec![];
        for dir in dirs.filter(|dir| dir.is_absolute()) {
            found.extend(program_in(&dir, name));
            if found.is_empty() {
                self.note_missed(dir.join(name));
            }
        }
        found
    }

    /// A command that sees this environment.
    pub fn command(&self, program: &Path) -> Command {
        let mut command = Command::new(program);
        command.env_clear().envs(self.variables.iter().cloned());
        command
    }
}
