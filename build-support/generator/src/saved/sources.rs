//! The user's files that saved bindings were made from.

use super::document::{checksum, without_trailing_space};
use cuda_hip_toolkit::{Result, cargo, files};
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

/// The name and the checksum of each file that another machine would have too.
pub fn checksums(files: &BTreeSet<PathBuf>) -> Result<Vec<(String, String)>> {
    let names = files.iter().map(|file| name_of_source(file)).collect::<Result<BTreeSet<_>>>()?;
    names.into_iter().flatten().map(|name| checksum_of(&name).map(|sum| (name, sum))).collect()
}

/// How a source that the build script writes is recorded.
const IN_OUT_DIR: &str = "$OUT_DIR/";

/// How a source is recorded, so that it is found on another machine. `None` for one that lies elsewhere on each.
fn name_of_source(file: &Path) -> Result<Option<String>> {
    let file = files::absolute(file)?;
    let text = |path: &Path| Result::Ok(cargo::text(path)?.replace('\\', "/"));
    if let Ok(out_dir) = cargo::out_dir() {
        // `Kernels` writes its macros to files of its own, and those are among the settings already.
        if let Some(name) = file.strip_prefix(&out_dir).ok().filter(|name| !name.starts_with("kernels")) {
            return Ok(Some(format!("{IN_OUT_DIR}{}", text(name)?)));
        }
        if out_dir.ancestors().nth(2).is_some_and(|all_scripts| file.starts_with(all_scripts)) {
            return Ok(None);
        }
    }
    // A build script runs in its package's folder.
    file.strip_prefix(files::absolute(".".as_ref())?).ok().map(text).transpose()
}

pub fn source_named(name: &str) -> PathBuf {
    name.strip_prefix(IN_OUT_DIR).map_or(name.into(), |name| cargo::out_dir().unwrap_or_default().join(name))
}

pub fn checksum_of(name: &str) -> Result<String> {
    Ok(checksum(&without_trailing_space(&files::read(&source_named(name))?)))
}
