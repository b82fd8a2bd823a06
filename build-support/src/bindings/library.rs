//! Finds the libraries of a sibling crate's header, and opens or links them.

use super::names::metadata_key;
use super::quirks::Loading;
use super::request::Request;
use cuda_hip_toolkit::libraries::{self, Lazy, Linked};
use cuda_hip_toolkit::{Error, Result, Toolkit, bail, cargo, dependent, files, link};
use std::collections::HashSet;
use std::path::{Path, PathBuf};

/// Whether this is a whole file name, such as that of a library which comes with the driver.
fn is_file_name(library: &str) -> bool {
    library.ends_with(".dll") || library.ends_with(".so") || library.contains(".so.")
}

/// The parts that may hold it: the one with its header, or any if the header is the user's.
fn parts<'a>(request: &'a Request) -> &'a [Toolkit] {
    for part in &request.parts {
        if request.headers.iter().any(|header| part.include_dirs.iter().any(|dir| header.starts_with(dir))) {
            return std::slice::from_ref(part);
        }
    }
    &request.parts
}

fn by_file_name(request: &Request, name: &str) -> Option<PathBuf> {
    parts(request).iter().find_map(|part| part.library(name))
}

fn missing<T>(request: &Request, library: &str) -> Result<T> {
    let dirs: Vec<_> = parts(request).iter().flat_map(|part| part.library_dirs.clone()).collect();
    bail!(
        "found no library `{library}` for {} beside its header, in: {}.\nInstall it there, or name its `folder`. For one that comes \
         with the driver, give `library` its whole file name.",
        request.target.0,
        files::list(&dirs)
    )
}

/// The name that the loader knows each library by, which saved bindings keep.
pub fn file_names(request: &Request) -> Result<Vec<String>> {
    request.builder.libraries.iter().map(|library| file_name(request, library)).collect()
}

fn file_name(request: &Request, library: &str) -> Result<String> {
    if library.is_empty() || library.contains(['/', '\\', '\n', '\r', ':', '=', ',']) {
        bail!("{library:?} is not the name of a library, such as `cublas`; `folder` takes its place on disk");
    }
    if is_file_name(library) {
        return Ok(library.into());
    }
    for part in parts(request) {
        if let Some(file) = libraries::under_own_major(part, &request.target, library)? {
            return Ok(files::name(&file).into());
        }
    }
    let archives = [request.target.archive(library), format!("lib{library}_static.a")];
    match archives.into_iter().find(|archive| by_file_name(request, archive).is_some()) {
        Some(archive) if request.builder.is_linked => Ok(archive),
        Some(archive) => {
            bail!("`{library}` is here only as {archive}, which cannot be opened later: add `link(true)`")
        }
        None => missing(request, library),
    }
}

/// What the libraries export, if all of them are here to be read. A file that is no library, such as a linker's script, only
/// gets a warning, because it may still lead the linker to one.
pub fn exports(request: &Request, file_names: &[String]) -> Option<HashSet<String>> {
    let warn = |cause: &Error| cargo::warn(&format!("{cause}; so the headers' names decide what is bound"));
    let mut all = HashSet::new();
    for name in file_names {
        all.extend(super::binaries::exports(&by_file_name(request, name)?).inspect_err(warn).ok()?);
    }
    (!all.is_empty()).then_some(all)
}

/// Chooses how calls reach the libraries, and tells Cargo if that is by linking.
pub fn load(request: &Request, name: &str, file_names: &[String]) -> Result<Loading> {
    let files: Vec<_> = file_names.iter().map(|file_name| by_file_name(request, file_name)).collect();
    files.iter().flatten().try_for_each(|file| cargo::watch(file))?;
    let each = request.builder.libraries.iter().zip(file_names).zip(files);
    if !request.builder.is_linked {
        let lazy = each.map(|((library, file_name), file)| {
            let mut companions = vec![];
            file.iter().for_each(|file| add_companions(request, library, file, &mut companions));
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
            file => link_shared(request, name, library, file)?,
        }
    }
    link::archives(&libraries::with_their_parts(archives))?;
    Ok(Loading::Linked)
}

/// Adds what the system's loader would not find for `file`, each after those that it needs itself.
fn add_companions(request: &Request, library: &str, file: &Path, companions: &mut Vec<PathBuf>) {
    add_needed(request, file, companions, &mut HashSet::new());
    // A library for Windows may load its parts later and by their bare names, as cudnn64_9.dll does cudnn_ops64_9.dll.
    if request.target.is_windows() {
        let parts = files::starting_with(&file.with_file_name(""), &format!("{library}_"));
        for part in parts.into_iter().filter(|part| files::name(part).ends_with(".dll") && part != file) {
            add_needed(request, &part, companions, &mut HashSet::new());
            companions.push(part);
        }
    }
}

fn add_needed(request: &Request, file: &Path, companions: &mut Vec<PathBuf>, seen: &mut HashSet<String>) {
    // conda keeps these beside the toolkit's libraries, and the program's own must stay in charge.
    const OF_THE_COMPILER: [&str; 4] = ["libstdc++", "libgcc_s", "libgomp", "libc."];
    for name in super::binaries::needed_by(file).unwrap_or_default() {
        let beside = Some(file.with_file_name(&name)).filter(|beside| beside.is_file());
        let found = beside.or_else(|| request.parts.iter().find_map(|part| part.library(&name)));
        if let Some(found) =
            found.filter(|found| !libraries::is_on_loader_path(found) && !companions.contains(found))
            && !OF_THE_COMPILER.iter().any(|start| name.starts_with(start))
            && seen.insert(name)
        {
            add_needed(request, &found, companions, seen);
            companions.push(found);
        }
    }
}

fn link_shared(request: &Request, name: &str, library: &str, file: Option<PathBuf>) -> Result<()> {
    let stem = match is_file_name(library) {
        true => library.trim_start_matches("lib").split('.').next().unwrap_or(library),
        false => library,
    };
    let is_windows = request.target.is_windows();
    match if is_windows { by_file_name(request, &request.target.archive(stem)) } else { file } {
        Some(file) => {
            let linked = Linked { name: stem.into(), file, is_static: false, needs: &[] };
            if let Some(dir) = link::library(&linked, &request.target, &metadata_key("RPATH", name))? {
                dependent::add_rpath(cargo::text(&dir)?)?;
            }
        }
        None if is_file_name(library) && !is_windows => {
            println!("cargo::rustc-link-lib=dylib:+verbatim={library}")
        }
        None if request.foundation.toolkit.root.is_none() => {
            link::impossible(request.builder.sources.api, &request.foundation.toolkit)?
        }
        None => return missing(request, library),
    }
    Ok(())
}
