//! The folders in which the compiler seeks headers by itself.
//!
//! A header that is installed there may hide another, or be found by a `__has_include` in any library. They are too many to
//! scan for the names that they seek, so any new name counts as a change.

use super::arguments::{for_host, header, shell_safe};
use super::compiler::{Compiler, without_language};
use super::named::Named;
use super::snapshots::digest_of_names;
use cuda_hip_toolkit::{Result, cargo, files};
use std::collections::BTreeSet;
use std::path::PathBuf;

/// A digest of the names in those folders, which Cargo is told to watch.
pub fn watched(compiler: &Compiler) -> Result<Vec<u64>> {
    let users = Named::of(&compiler.all_arguments()).folders;
    let users: BTreeSet<_> = users.iter().filter_map(|folder| folder.canonicalize().ok()).collect();
    let all: BTreeSet<_> =
        search_path(compiler)?.iter().filter_map(|folder| folder.canonicalize().ok()).collect();
    let own = &all - &users;
    let is_outermost = |folder: &&PathBuf| !folder.ancestors().skip(1).any(|outer| own.contains(outer));
    let folders = own.iter().filter(is_outermost).filter(|folder| !cargo::holds_output(folder));
    folders.map(|folder| cargo::watch(folder).map(|()| digest_of_names(folder))).collect()
}

fn search_path(compiler: &Compiler) -> Result<Vec<PathBuf>> {
    if !compiler.is_amd && compiler.target.is_windows() {
        return Ok(std::env::var_os("INCLUDE").iter().flat_map(std::env::split_paths).collect());
    }
    let empty = header("")?.with_extension("cpp");
    files::write(&empty, "")?;
    let mut command = compiler.command();
    command.args(without_language(&compiler.flags));
    command.args(if compiler.is_amd { vec!["-v".into(), "-xc++".into()] } else { vec![for_host(&["-v"])] });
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
