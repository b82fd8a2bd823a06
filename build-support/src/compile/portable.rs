//! Names for a build's files that are the same wherever the package and its `OUT_DIR` are.

use super::snapshots::digest;
use cuda_hip_toolkit::{Result, cargo, files};
use std::path::{Path, PathBuf};

const OUT_DIR: &str = "$OUT_DIR";

/// A file's path from `OUT_DIR`, if it is in there.
pub fn apart_from_out_dir(path: &Path) -> PathBuf {
    let below = cargo::out_dir().ok().and_then(|out_dir| path.strip_prefix(out_dir).ok());
    below.map_or(path.into(), |below| Path::new(OUT_DIR).join(below))
}

/// The opposite of [`apart_from_out_dir`].
pub fn in_out_dir(name: &Path) -> PathBuf {
    name.strip_prefix(OUT_DIR).map_or(name.into(), |below| cargo::out_dir().unwrap_or_default().join(below))
}

/// Whether it is a file that the user's build script has written, and not one of the builder's own.
pub fn is_generated(file: &Path) -> bool {
    apart_from_out_dir(file).strip_prefix(OUT_DIR).is_ok_and(|below| !below.starts_with("kernels"))
}

/// An argument without `OUT_DIR`, if it is a path there or names one of the builder's own files. In any other argument, such as
/// a macro's value, that folder may become part of the code.
pub fn argument(text: &str) -> String {
    let own = cargo::out_dir().unwrap_or_default().join("kernels/");
    apart_from_out_dir(text.as_ref()).to_string_lossy().replace(&*own.to_string_lossy(), OUT_DIR)
}

/// A file's path from `OUT_DIR` or from the package.
pub fn path(file: &Path) -> Result<PathBuf> {
    let name = apart_from_out_dir(file);
    Ok(name.strip_prefix(files::absolute(".".as_ref())?).unwrap_or(&name).into())
}

/// A number for `what` that no other crate in the program has for anything.
pub fn identity(what: impl std::hash::Hash) -> Result<u64> {
    Ok(digest((cargo::variable("CARGO_PKG_NAME")?, cargo::variable("CARGO_PKG_VERSION")?, what)))
}
