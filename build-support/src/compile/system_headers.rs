//! The folders in which the compiler seeks headers by itself.
//!
//! A header that is installed there may hide another, or be found by a `__has_include` in any library. They are too many to
//! scan for the names that they seek, so any new name counts as a change.

use super::arguments::{header, shell_safe};
use super::command_line::CommandLine;
use super::named::Named;
use super::snapshots::digest_of_names;
use cuda_hip_toolkit::{Result, cargo, files};
use std::collections::BTreeSet;
use std::ffi::OsString;
use std::path::PathBuf;

/// A digest of the names in the folders of `search_path` that `arguments` do not name, which Cargo is told to watch.
pub fn watched(search_path: &[PathBuf], arguments: &[String]) -> Result<Vec<u64>> {
    let users = Named::of(arguments).folders;
    let users: BTreeSet<_> = users.iter().filter_map(|folder| folder.canonicalize().ok()).collect();
    let all: BTreeSet<_> = search_path.iter().filter_map(|folder| folder.canonicalize().ok()).collect();
    let own = &all - &users;
    let is_outermost = |folder: &&PathBuf| !folder.ancestors().skip(1).any(|outer| own.contains(outer));
    let folders = own.iter().filter(is_outermost).filter(|folder| !cargo::holds_output(folder));
    folders.map(|folder| cargo::watch(folder).map(|()| digest_of_names(folder))).collect()
}

/// The search path that the compiler prints when it is given `verbose`.
pub fn printed_by(line: &CommandLine, verbose: &[OsString]) -> Result<Vec<PathBuf>> {
    let empty = header("")?.with_extension("cpp");
    files::write(&empty, "")?;
    let mut command = line.command();
    command.args(line.flags_without_language()).args(verbose);
    // A mistake in the flags is left for the compilation to report.
    let printed =
        command.args(["-E", shell_safe(&empty)?]).output().map(|output| output.stderr).unwrap_or_default();
    // In any language, GCC and clang print each folder on a line of its own after a space.
    Ok(String::from_utf8_lossy(&printed)
        .lines()
        .filter_map(|line| line.strip_prefix(' '))
        .map(PathBuf::from)
        .filter(|path| path.is_dir())
        .collect())
}
