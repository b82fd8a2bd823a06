//! File operations whose errors name the path.

use crate::error::{Error, Result};
use std::cmp::Reverse;
use std::path::{Path, PathBuf};
use std::{fs, io};

pub fn cannot(verb: &str, path: &Path, cause: io::Error) -> Error {
    error!("cannot {verb} {}: {cause}", path.display())
}

pub fn read_bytes(path: &Path) -> Result<Vec<u8>> {
    fs::read(path).map_err(|cause| cannot("read", path, cause))
}

pub fn read(path: &Path) -> Result<String> {
    Ok(String::from_utf8_lossy(&read_bytes(path)?).into_owned())
}

pub fn create_dir(path: &Path) -> Result<()> {
    fs::create_dir_all(path).map_err(|cause| cannot("create", path, cause))
}

/// A file that has these contents already keeps its date, so nothing is rebuilt on its account.
pub fn write(path: &Path, contents: &(impl AsRef<[u8]> + ?Sized)) -> Result<()> {
    if fs::read(path).is_ok_and(|old| old == contents.as_ref()) {
        return Ok(());
    }
    path.parent().map_or(Ok(()), create_dir)?;
    fs::write(path, contents).map_err(|cause| cannot("write", path, cause))
}

pub fn copy(from: &Path, to: &Path) -> Result<()> {
    write(to, &read_bytes(from)?)
}

/// Removes a file, which need not exist.
pub fn remove(path: &Path) -> Result<()> {
    match fs::remove_file(path) {
        Err(cause) if cause.kind() != io::ErrorKind::NotFound => Err(cannot("remove", path, cause)),
        _ => Ok(()),
    }
}

pub fn name(path: &Path) -> &str {
    path.file_name().and_then(|name| name.to_str()).unwrap_or_default()
}

pub fn list(paths: &[PathBuf]) -> String {
    paths.iter().map(|path| path.display().to_string()).collect::<Vec<_>>().join(", ")
}

/// The file `name` in the first of `dirs` that has one.
pub fn first_in(dirs: &[PathBuf], name: &Path) -> Option<PathBuf> {
    dirs.iter().map(|dir| dir.join(name)).find(|path| path.is_file())
}

/// Orders names by the numbers in them, so that `cuda-12.10` is after `cuda-12.9`.
pub fn numbers_in(name: &str) -> Vec<u32> {
    name.split(|c: char| !c.is_ascii_digit()).filter_map(|digits| digits.parse().ok()).collect()
}

/// The entries of `dir` whose names start with `prefix`, highest version first.
pub fn starting_with(dir: &Path, prefix: &str) -> Vec<PathBuf> {
    let entries = fs::read_dir(dir).into_iter().flatten().flatten().map(|entry| entry.path());
    let mut found: Vec<_> = entries.filter(|path| name(path).starts_with(prefix)).collect();
    sort_by_version(&mut found);
    found
}

/// Puts the highest version first.
pub fn sort_by_version(paths: &mut [PathBuf]) {
    paths.sort_by_key(|path| Reverse((numbers_in(name(path)), path.clone())));
}

/// `path`, and then what each link leads to, as far as the first that is no link.
pub fn link_chain(path: &Path) -> Vec<PathBuf> {
    let follow = |link: &PathBuf| Some(link.parent()?.canonicalize().ok()?.join(link.read_link().ok()?));
    // `exists` is false for links that form a loop, so following them below always ends.
    let mut chain = if path.exists() { vec![path.into()] } else { vec![] };
    while let Some(next) = chain.last().and_then(follow) {
        chain.push(next.components().collect());
    }
    chain
}

pub fn absolute(path: &Path) -> Result<PathBuf> {
    std::path::absolute(path).map_err(|cause| cannot("find", path, cause))
}

/// Compares text and not whole names, so `include/cublas_api.h` starts with `include/cublas`.
pub fn starts_with(path: &Path, start: &Path) -> bool {
    let text = |path: &Path| path.to_string_lossy().replace('\\', "/");
    text(path).starts_with(&text(start))
}
