//! Talking to Cargo from a build script.

use crate::error::Result;
use std::collections::HashSet;
use std::env;
use std::path::{Path, PathBuf};
use std::sync::{LazyLock, Mutex, MutexGuard, PoisonError};

/// A variable that Cargo gives every build script.
pub fn variable(name: &str) -> Result<String> {
    env::var(name).map_err(|cause| error!("{name}: {cause}; this must run in a Cargo build script"))
}

pub fn out_dir() -> Result<PathBuf> {
    variable("OUT_DIR").map(PathBuf::from)
}

/// The file in `OUT_DIR` for what a builder's caller has named.
pub fn output_file(what: &str, name: &str, extension: &str) -> Result<PathBuf> {
    if name.chars().all(|c| c == '.') || !name.chars().all(|c| c.is_alphanumeric() || "_-.".contains(c)) {
        bail!("{name:?} cannot name {what}: use letters, digits, `_`, `-` and `.`");
    }
    Ok(out_dir()?.join(format!("{name}{extension}")))
}

/// The outputs of this run of the build script.
fn made() -> MutexGuard<'static, Vec<PathBuf>> {
    static MADE: Mutex<Vec<PathBuf>> = Mutex::new(vec![]);
    MADE.lock().unwrap_or_else(PoisonError::into_inner)
}

pub fn has_made(output: &Path) -> bool {
    made().iter().any(|made| made == output)
}

/// Makes these outputs, unless this build script has made one already, which would be replaced. A failure may be retried.
pub fn once<T>(outputs: &[PathBuf], make: impl FnOnce() -> Result<T>) -> Result<T> {
    {
        let mut made = made();
        if let Some(output) = outputs.iter().find(|output| made.contains(*output)) {
            bail!(
                "this build script has already made {}: give the second another name",
                crate::files::name(output)
            );
        }
        made.extend_from_slice(outputs);
    }
    make().inspect_err(|_| made().retain(|output| !outputs.contains(output)))
}

/// Whether the crate being built has this feature on.
pub fn feature(name: &str) -> bool {
    env::var_os(format!("CARGO_FEATURE_{}", name.to_uppercase())).is_some()
}

/// A path as text that is safe in a directive, where a line break would start another directive.
pub fn text(path: &Path) -> Result<&str> {
    match path.to_str() {
        Some(text) if !text.contains(['\n', '\r']) => Ok(text),
        _ => bail!("Cargo cannot be given the path {path:?}: it is not one line of UTF-8"),
    }
}

/// Many sources include the same headers, and Cargo would look at each once for every line.
static WATCHED: LazyLock<Mutex<HashSet<String>>> = LazyLock::new(Mutex::default);

/// Reruns the build script when `path` changes, unless the script itself writes it and so changes it in every build.
pub fn watch(path: &Path) -> Result<()> {
    let text = text(path)?;
    let is_new = WATCHED.lock().unwrap_or_else(PoisonError::into_inner).insert(text.into());
    if is_new && !out_dir().is_ok_and(|own| path.starts_with(own)) {
        println!("cargo::rerun-if-changed={text}");
    }
    Ok(())
}

/// Watches a user's file, and its folder. Cargo compares dates, so only the folder tells it that an older file has been moved
/// over this one.
pub fn watch_source(file: &Path) -> Result<()> {
    watch(file)?;
    let places = crate::files::link_chain(&crate::files::absolute(file)?);
    places.iter().filter_map(|place| place.parent()).try_for_each(watch_folder)
}

/// Watches the files that a compiler has read, and the folders of those that are in this package.
pub fn watch_read<'a>(files: impl IntoIterator<Item = &'a PathBuf>) -> Result<()> {
    let package = crate::files::absolute(".".as_ref())?;
    files
        .into_iter()
        .try_for_each(|file| if file.starts_with(&package) { watch_source(file) } else { watch(file) })
}

/// Watches all that is in a folder, unless Cargo's own output is among that and would change it in every build.
pub fn watch_folder(folder: &Path) -> Result<()> {
    let is_known =
        text(folder).is_ok_and(|text| WATCHED.lock().unwrap_or_else(PoisonError::into_inner).contains(text));
    if !is_known && folder.is_dir() && !holds_output(folder) { watch(folder) } else { Ok(()) }
}

/// With `build.build-dir` set, the target folder is not above `OUT_DIR`. Cargo leaves its tag in both.
pub fn holds_output(folder: &Path) -> bool {
    let is_above = |out_dir: PathBuf| {
        out_dir.starts_with(folder)
            || folder
                .canonicalize()
                .is_ok_and(|real| out_dir.canonicalize().is_ok_and(|own| own.starts_with(real)))
    };
    out_dir().is_ok_and(is_above) || is_output(&folder.join("target"))
}

/// Whether it is Cargo's target folder, or another cache.
pub fn is_output(folder: &Path) -> bool {
    folder.join("CACHEDIR.TAG").exists()
}

/// Reruns the build script when one of these missing paths appears, whatever its date.
///
/// Told to watch a missing path, Cargo would rerun the script in every build. In a folder that it watches, it passes over a link
/// that leads nowhere, and takes the link's own date once it leads somewhere. So the script ends by making such links.
#[cfg(unix)]
pub fn watch_for(missing: &[PathBuf]) -> Result<()> {
    let folder = out_dir()?.join("awaited");
    std::fs::remove_dir_all(&folder).ok();
    if missing.is_empty() {
        return Ok(());
    }
    crate::files::create_dir(&folder)?;
    let link =
        |(number, path): (usize, &PathBuf)| std::os::unix::fs::symlink(path, folder.join(number.to_string()));
    let made = missing.iter().filter(|path| !path.exists()).enumerate().try_for_each(link);
    // The folder's own date would count as a change.
    let dated = made.and_then(|()| std::fs::File::open(&folder)?.set_modified(std::time::UNIX_EPOCH));
    // Some file systems have no links. A build works without them.
    if dated.is_ok() {
        println!("cargo::rerun-if-changed={}", text(&folder)?);
    }
    Ok(())
}

/// Windows lets only some users make links.
#[cfg(not(unix))]
pub fn watch_for(_: &[PathBuf]) -> Result<()> {
    Ok(())
}

/// Cargo reruns a build script for as long as a path that it watches is missing.
pub fn rerun_every_time() -> Result<()> {
    println!("cargo::rerun-if-changed={}", text(&out_dir()?.join("never written"))?);
    Ok(())
}

/// Ends a build script whose Cargo has been killed, because a newer run may be using its `OUT_DIR`. Only Cargo reads the
/// script's output, so writing then fails.
pub fn exit_if_orphaned() {
    if std::io::Write::write_all(&mut std::io::stdout(), b"\n").is_err() {
        std::process::exit(1);
    }
}

pub fn watch_variable(name: &str) {
    println!("cargo::rerun-if-env-changed={name}");
}

/// Dependents see this as `DEP_<links>_<key>`.
pub fn export(key: &str, value: &str) {
    println!("cargo::metadata={key}={value}");
}

pub fn export_path(key: &str, path: &Path) -> Result<()> {
    export(key, text(path)?);
    Ok(())
}

pub fn warn(message: &str) {
    message.lines().for_each(|line| println!("cargo::warning={line}"));
}

/// Ends the build with the error as its only message.
pub fn or_exit<T>(result: Result<T>) -> T {
    result.unwrap_or_else(|error| {
        error.to_string().lines().for_each(|line| println!("cargo::error={line}"));
        // Cargo would repeat the error until something watched changes, and its remedy may be a file anywhere.
        rerun_every_time().ok();
        // `cargo::error` fails the build. Another exit status would bury it under every directive so far.
        std::process::exit(0)
    })
}
