//! Finds the library of a sibling crate's header, and opens or links it.

use super::names::metadata_key;
use super::quirks::Loading;
use super::request::Request;
use crate::error::{Result, bail};
use crate::toolkit::libraries::{self, Lazy, Linked};
use crate::toolkit::link;
use crate::{Toolkit, cargo, dependent, files};
use std::path::PathBuf;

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

/// The name that the loader knows the library by, which saved bindings keep.
pub fn file_name(request: &Request, library: &str) -> Result<String> {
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
    let archive = request.target.archive(library);
    if request.builder.is_linked && by_file_name(request, &archive).is_some() {
        Ok(archive)
    } else {
        missing(request, library)
    }
}

/// Chooses how calls reach the library, and tells Cargo if that is by linking.
pub fn load(request: &Request, name: &str, library: &str, file_name: &str) -> Result<Loading> {
    let file = by_file_name(request, file_name);
    if let Some(file) = &file {
        cargo::watch(file)?;
    }
    if !request.builder.is_linked {
        let mut candidates = Vec::from_iter(file.filter(|file| !libraries::is_on_loader_path(file)));
        candidates.push(file_name.into());
        return Ok(Loading::Lazy(Lazy { candidates, ..Lazy::default() }));
    }
    let stem = if is_file_name(library) {
        library.trim_start_matches("lib").split('.').next().unwrap_or(library)
    } else {
        library
    };
    match if request.target.is_windows() {
        by_file_name(request, &request.target.archive(stem))
    } else {
        file
    } {
        Some(file) => {
            let is_static = files::name(&file).ends_with(".a");
            let linked = Linked { name: stem.into(), file, is_static, needs: &[] };
            if let Some(dir) = link::library(&linked, &request.target, &metadata_key("RPATH", name))? {
                dependent::add_rpath(cargo::text(&dir)?)?;
            }
        }
        None if is_file_name(library) && !request.target.is_windows() => {
            println!("cargo::rustc-link-lib=dylib:+verbatim={library}")
        }
        None if request.foundation.toolkit.root.is_none() => {
            link::impossible(request.builder.sources.product(), &request.foundation.toolkit)?
        }
        None => return missing(request, library),
    }
    Ok(Loading::Linked)
}
