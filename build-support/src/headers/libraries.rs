//! Finds the libraries of a sibling crate's header, and opens or links them.

use super::resolved::Resolved;
use cuda_hip_generator::binaries;
use cuda_hip_generator::names::metadata_key;
use cuda_hip_generator::output::Loading;
use cuda_hip_toolkit::libraries::{self, Lazy, Linked};
use cuda_hip_toolkit::{Error, Result, Toolkit, bail, cargo, dependent, files, link};
use std::collections::HashSet;
use std::path::{Path, PathBuf};

/// Whether this is a whole file name, such as that of a library which comes with the driver.
fn is_file_name(library: &str) -> bool {
    library.ends_with(".dll") || library.ends_with(".so") || library.contains(".so.")
}

/// The installations that may hold a library: the one with its header, or any if the header is the user's.
fn installations<'a>(resolved: &'a Resolved) -> &'a [Toolkit] {
    for installation in &resolved.installations {
        if resolved
            .headers
            .iter()
            .any(|header| installation.include_dirs.iter().any(|dir| header.starts_with(dir)))
        {
            return std::slice::from_ref(installation);
        }
    }
    &resolved.installations
}

fn by_file_name(resolved: &Resolved, name: &str) -> Option<PathBuf> {
    installations(resolved).iter().find_map(|installation| installation.library(name))
}

fn missing<T>(resolved: &Resolved, library: &str) -> Result<T> {
    let dirs: Vec<_> =
        installations(resolved).iter().flat_map(|installation| installation.library_dirs.clone()).collect();
    bail!(
        "found no library `{library}` for {} beside its header, in: {}.\nInstall it there, or name its `folder`. For one that comes \
         with the driver, give `library` its whole file name.",
        resolved.target.0,
        files::list(&dirs)
    )
}

/// The name that the loader knows each library by, which saved bindings keep.
pub fn file_names(resolved: &Resolved) -> Result<Vec<String>> {
    resolved.settings.libraries.iter().map(|library| file_name(resolved, library)).collect()
}

fn file_name(resolved: &Resolved, library: &str) -> Result<String> {
    if library.is_empty() || library.contains(['/', '\\', '\n', '\r', ':', '=', ',']) {
        bail!("{library:?} is not the name of a library, such as `cublas`; `folder` takes its place on disk");
    }
    if is_file_name(library) {
        return Ok(library.into());
    }
    for installation in installations(resolved) {
        if let Some(file) = libraries::under_own_major(installation, resolved.target, library)? {
            return Ok(files::name(&file).into());
        }
    }
    let archives = [resolved.target.archive(library), format!("lib{library}_static.a")];
    match archives.into_iter().find(|archive| by_file_name(resolved, archive).is_some()) {
        Some(archive) if resolved.settings.is_linked => Ok(archive),
        Some(archive) => {
            bail!("`{library}` is here only as {archive}, which cannot be opened later: add `link(true)`")
        }
        None => missing(resolved, library),
    }
}

/// What the libraries export, if all of them are here to be read. A file that is no library, such as a linker's script, only
/// gets a warning, because it may still lead the linker to one.
pub fn exports(resolved: &Resolved, file_names: &[String]) -> Option<HashSet<String>> {
    let warn = |cause: &Error| cargo::warn(&format!("{cause}; so the headers' names decide what is bound"));
    let mut all = HashSet::new();
    for name in file_names {
        all.extend(binaries::exports(&by_file_name(resolved, name)?).inspect_err(warn).ok()?);
    }
    (!all.is_empty()).then_some(all)
}

/// Chooses how calls reach the libraries, and tells Cargo if that is by linking.
pub fn load(resolved: &Resolved, name: &str, file_names: &[String]) -> Result<Loading> {
    if file_names.is_empty() {
        return Ok(Loading::Plain);
    }
    let files: Vec<_> = file_names.iter().map(|file_name| by_file_name(resolved, file_name)).collect();
    files.iter().flatten().try_for_each(|file| cargo::watch(file))?;
    let each = resolved.settings.libraries.iter().zip(file_names).zip(files);
    if !resolved.settings.is_linked {
        let lazy = each.map(|((library, file_name), file)| {
            let mut companions = vec![];
            file.iter().for_each(|file| add_companions(resolved, library, file, &mut companions));
            let mut candidates = Vec::from_iter(file.filter(|file| !libraries::is_on_loader_path(file)));
            candidates.push(file_name.into());
            Lazy { candidates, companions, is_system: false }
        });
        return Ok(Loading::Lazy(lazy.collect()));
    }
    let mut archives = vec![];
    for ((library, _), file) in each {
        match file {
            Some(file) if files::name(&file).ends_with(".a") => archives.push(file),
            file => link_shared(resolved, name, library, file)?,
        }
    }
    link::archives(&libraries::with_their_parts(archives))?;
    Ok(Loading::Linked)
}

/// Adds what the system's loader would not find for `file`, each after those that it needs itself.
fn add_companions(resolved: &Resolved, library: &str, file: &Path, companions: &mut Vec<PathBuf>) {
    add_needed(resolved, file, companions, &mut HashSet::new());
    // A library for Windows may load its parts later and by their bare names, as cudnn64_9.dll does cudnn_ops64_9.dll.
    if resolved.target.is_windows() {
        let parts = files::starting_with(&file.with_file_name(""), &format!("{library}_"));
        for part in parts.into_iter().filter(|part| files::name(part).ends_with(".dll") && part != file) {
            add_needed(resolved, &part, companions, &mut HashSet::new());
            companions.push(part);
        }
    }
}

fn add_needed(resolved: &Resolved, file: &Path, companions: &mut Vec<PathBuf>, seen: &mut HashSet<String>) {
    // conda keeps these beside the toolkit's libraries, and the program's own must stay in charge.
    const OF_THE_COMPILER: [&str; 4] = ["libstdc++", "libgcc_s", "libgomp", "libc."];
    for name in binaries::needed_by(file).unwrap_or_default() {
        let beside = Some(file.with_file_name(&name)).filter(|beside| beside.is_file());
        let found = beside
            .or_else(|| resolved.installations.iter().find_map(|installation| installation.library(&name)));
        if let Some(found) =
            found.filter(|found| !libraries::is_on_loader_path(found) && !companions.contains(found))
            && !OF_THE_COMPILER.iter().any(|start| name.starts_with(start))
            && seen.insert(name)
        {
            add_needed(resolved, &found, companions, seen);
            companions.push(found);
        }
    }
}

fn link_shared(resolved: &Resolved, name: &str, library: &str, file: Option<PathBuf>) -> Result<()> {
    let stem = match is_file_name(library) {
        true => library.trim_start_matches("lib").split('.').next().unwrap_or(library),
        false => library,
    };
    let is_windows = resolved.target.is_windows();
    match if is_windows { by_file_name(resolved, &resolved.target.archive(stem)) } else { file } {
        Some(file) => {
            let linked = Linked { name: stem.into(), file, is_static: false, needs: &[] };
            if let Some(dir) = link::library(&linked, resolved.target, &metadata_key("RPATH", name))? {
                dependent::add_rpath(cargo::text(&dir)?)?;
            }
        }
        None if is_file_name(library) && !is_windows => {
            println!("cargo::rustc-link-lib=dylib:+verbatim={library}")
        }
        None if resolved.toolkits.main.root.is_none() => {
            link::impossible(resolved.toolkits.api(), &resolved.toolkits.main)?
        }
        None => return missing(resolved, library),
    }
    Ok(())
}
