//! Tells Cargo what to link.

use crate::api::Api;
use crate::error::Result;
use crate::libraries::{self, Linked};
use crate::target::Target;
use crate::{cargo, files};
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

/// Links a library into this crate. If programs need a run-time path to find it, that folder is returned, and is exported to
/// dependents under `key`.
pub fn library(library: &Linked, target: &Target, key: &str) -> Result<Option<PathBuf>> {
    emit(library, "static")?;
    let Some(dir) = run_time_path(library, target) else { return Ok(None) };
    cargo::export_path(key, &dir)?;
    // `cargo run` and `cargo test` give the loader every search folder that is inside the target folder, so programs find the
    // library with no rpath. rustc keeps a search folder of the kind `dependency` from the linker, which must not see the
    // toolkit's other libraries.
    if cfg!(unix) {
        for folder in by_way_of_target_folder(&link_to_folder(library)?) {
            println!("cargo::rustc-link-search=dependency={}", cargo::text(&folder)?);
        }
    }
    Ok(Some(dir))
}

/// Paths to a place in `OUT_DIR` that start in the target folder, where `build.build-dir` has put `OUT_DIR` elsewhere. Cargo only
/// compares the start of a path. It tells a build script that folder by putting it first on the script's own loader path.
fn by_way_of_target_folder(place: &Path) -> Vec<PathBuf> {
    let loader_path = std::env::var_os("LD_LIBRARY_PATH").unwrap_or_default();
    let is_profile = |folder: &PathBuf| {
        place.ancestors().any(|own| own.ends_with(Path::new(files::name(folder)).join("build")))
    };
    let Some(for_host) = std::env::split_paths(&loader_path).next().filter(is_profile) else {
        return vec![place.into()];
    };
    // With `--target`, the programs are in a folder of that name.
    let (all, target) = (for_host.with_file_name(""), std::env::var("TARGET").unwrap_or_default());
    let folders = [all.join(target).join(files::name(&for_host)), for_host];
    if folders.iter().any(|folder| place.starts_with(folder)) {
        return vec![place.into()];
    }
    let to_root = PathBuf::from_iter(all.canonicalize().unwrap_or(all).iter().map(|_| "..").chain([".."]));
    folders.map(|folder| folder.join(&to_root).join(place.strip_prefix("/").unwrap_or(place))).into()
}

/// Links a vendor's archives, and after them the system libraries that their C++ needs. An archive may be most of a
/// gigabyte, so none is copied into the crate.
pub fn archives(files: &[PathBuf]) -> Result<()> {
    for (index, file) in files.iter().enumerate() {
        let name = files::name(file).trim_start_matches("lib").trim_end_matches(".a").into();
        let needs: &[&str] = if index + 1 == files.len() { &["stdc++", "dl", "rt", "pthread"] } else { &[] };
        emit(&Linked { name, file: file.clone(), is_static: true, needs }, "static:-bundle")?;
    }
    Ok(())
}

/// Makes a symbolic link in `OUT_DIR` to the library's folder. A link to the file alone would not do: a library seeks the
/// libraries that it needs beside the path that it was opened by.
fn link_to_folder(library: &Linked) -> Result<PathBuf> {
    let link = cargo::out_dir()?.join(format!("lib/folder-of-{}", library.name));
    place(library.file.parent().unwrap_or(&library.file), &link).map(|()| link)
}

fn run_time_path(library: &Linked, target: &Target) -> Option<PathBuf> {
    let is_needed =
        !library.is_static && !target.is_windows() && !libraries::is_on_loader_path(&library.file);
    library.file.parent().filter(|_| is_needed).map(Path::to_path_buf)
}

/// Links a library that a -sys crate links already, so that on the linker's command line it also follows this crate's objects,
/// which use it. An archive is not copied into this crate, so the program still gets one copy of it.
pub fn again(library: &Linked) -> Result<()> {
    // rustc refuses `static:-bundle` twice for one name.
    static DONE: Mutex<BTreeSet<String>> = Mutex::new(BTreeSet::new());
    let is_new = DONE.lock().unwrap_or_else(PoisonError::into_inner).insert(library.name.clone());
    // Told of a `dylib`, rustc would link the archive again into each user of a Rust `dylib`.
    if is_new { emit(library, "static:-bundle") } else { Ok(()) }
}

/// Puts the library in the search folder under the name that the linker seeks, and links it. `static_kind` is how rustc is to
/// take an archive.
pub(crate) fn emit(library: &Linked, static_kind: &str) -> Result<()> {
    let dir = search_dir()?;
    cargo::watch(&library.file)?;
    let file_name = files::name(&library.file);
    let is_versioned = file_name.contains(".so.");
    let for_linker =
        dir.join(if is_versioned { format!("lib{}.so", library.name) } else { file_name.into() });
    if is_versioned && cfg!(unix) {
        // GNU ld also seeks the library's own dependencies beside the path that it is given. So it gets a linker script that
        // leads into the library's folder, and not a link to the file.
        files::remove(&for_linker)?;
        files::write(
            &for_linker,
            &format!("INPUT(\"{}/{file_name}\")\n", files::name(&link_to_folder(library)?)),
        )?;
    } else {
        place(&library.file, &for_linker)?;
    }
    let kind = if library.is_static { static_kind } else { "dylib" };
    println!("cargo::rustc-link-lib={kind}={}", library.name);
    library.needs.iter().for_each(|name| println!("cargo::rustc-link-lib=dylib={name}"));
    Ok(())
}

/// Adds a folder in `OUT_DIR` to the linker's search path. The toolkit's own folder is never added, because it may hold a libc or
/// a libstdc++ that would replace the system's, as conda's does.
pub(crate) fn search_dir() -> Result<PathBuf> {
    let dir = cargo::out_dir()?.join("lib");
    files::create_dir(&dir)?;
    println!("cargo::rustc-link-search=native={}", cargo::text(&dir)?);
    Ok(dir)
}

fn place(file: &Path, at: &Path) -> Result<()> {
    files::remove(at)?;
    #[cfg(unix)]
    let placed = std::os::unix::fs::symlink(file, at);
    #[cfg(not(unix))]
    let placed = std::fs::copy(file, at).map(drop);
    placed.map_err(|cause| files::cannot("create", at, cause))
}

/// For saved bindings with no toolkit: `cargo check` and `cargo doc` work, and linking fails with the cause.
/// A build script cannot tell which of these it is running for.
pub fn impossible(api: Api, toolkit: &crate::toolkit::Toolkit) -> Result<()> {
    let major = toolkit.version.major;
    cargo::warn(&format!(
        "found no {api} {major} toolkit for the saved bindings, so this can be checked and documented \
         but not linked; cuda-hip-doctor shows where it looked. After installing one, set {api}_PATH or run `cargo clean`."
    ));
    println!("cargo::rustc-link-lib=dylib=saved_bindings_need_a_{api}_{major}_toolkit_to_link");
    Ok(())
}
