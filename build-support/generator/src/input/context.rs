//! What the stages need to know of any input.

use super::choices::Choices;
use super::quirks::Quirks;
use super::rules::Rules;
use crate::upstream::Upstream;
use cuda_hip_toolkit::toolkit::is_vendors_file;
use cuda_hip_toolkit::{HipPlatform, Target, files};
use std::path::{Path, PathBuf};

#[derive(Clone, Debug)]
pub struct Context {
    pub target: Target,
    pub platform: Option<HipPlatform>,
    /// The folder for the files that a parse needs.
    pub scratch: PathBuf,
    pub upstream: Upstream,
    pub owners: FileOwners,
    pub choices: Choices,
    pub statuses: Vec<Status>,
    pub rules: Rules,
    pub quirks: Quirks,
}

impl Context {
    pub fn owner(&self, file: &Path, is_system_header: bool) -> Owner {
        match file.as_os_str().is_empty() || file.starts_with(&self.scratch) {
            true => Owner::System,
            false => self.owners.of(file, is_system_header),
        }
    }
}

/// An enum that functions return, and its values for a missing library and for a missing function.
#[derive(Clone, Debug)]
pub struct Status {
    pub of_type: String,
    pub no_library: String,
    pub no_symbol: String,
}

impl Status {
    pub fn new(of_type: &str, no_library: &str, no_symbol: &str) -> Self {
        Self { of_type: of_type.into(), no_library: no_library.into(), no_symbol: no_symbol.into() }
    }
}

/// Whom a file belongs to, which decides what of it is bound.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Owner {
    User,
    /// The API or the library that the bindings are of.
    Library,
    /// The rest of the toolkit, whose types come along if they are used.
    Vendor,
    System,
}

impl Owner {
    pub fn is_bound(self) -> bool {
        matches!(self, Self::User | Self::Library)
    }
}

#[derive(Clone, Debug)]
pub struct FileOwners {
    /// The paths of the library's files start with one of these.
    pub library: Vec<PathBuf>,
    pub vendor_dirs: Vec<PathBuf>,
    /// The owner of any other file that the compiler does not take for the system's.
    pub otherwise: Owner,
}

impl FileOwners {
    pub fn of(&self, file: &Path, is_system_header: bool) -> Owner {
        let is_vendors = |dir: &PathBuf| file.starts_with(dir) && is_vendors_file(dir, file);
        match () {
            _ if self.library.iter().any(|start| files::starts_with(file, start)) => Owner::Library,
            _ if self.vendor_dirs.iter().any(is_vendors) => Owner::Vendor,
            _ if is_system_header => Owner::System,
            _ => self.otherwise,
        }
    }
}
