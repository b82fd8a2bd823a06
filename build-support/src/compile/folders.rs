//! Finds the sources in a folder.

use cuda_hip_toolkit::{Result, bail, cargo, error, files};
use glob::{MatchOptions, Pattern};
use std::path::{Path, PathBuf};

/// Every `.cu` and `.hip` file below `folder`, in the order of their paths, apart from hidden ones and Cargo's output.
pub fn sources_in(folder: &Path) -> Result<Vec<PathBuf>> {
    let folder = files::absolute(folder)?;
    match cargo::holds_output(&folder) {
        // Cargo cannot watch it, and a new file must not be missed.
        true => cargo::rerun_every_time()?,
        false => cargo::watch(&folder)?,
    }
    std::fs::read_dir(&folder).map_err(|cause| files::cannot("read the folder", &folder, cause))?;
    let pattern = format!("{}/**/*", Pattern::escape(cargo::text(&folder)?));
    let options = MatchOptions { require_literal_leading_dot: true, ..MatchOptions::new() };
    let mut sources = vec![];
    for path in glob::glob_with(&pattern, options).map_err(|cause| error!("{}: {cause}", folder.display()))? {
        let path = path.map_err(|cause| error!("{cause}"))?;
        let is_output = || path.ancestors().take_while(|above| *above != folder).any(cargo::is_output);
        if path.extension().is_some_and(|it| it == "cu" || it == "hip") && !path.is_dir() && !is_output() {
            sources.push(path);
        }
    }
    if sources.is_empty() {
        bail!("the folder {} has no .cu or .hip file", folder.display());
    }
    Ok(sources)
}
