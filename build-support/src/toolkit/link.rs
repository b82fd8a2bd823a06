//! Tells Cargo what to link.

use super::libraries::{self, Linked};
use crate::error::Result;
use crate::target::Target;
use crate::{cargo, files};
use std::path::{Path, PathBuf};

/// Links a library that this crate owns, and exports the run-time path that it needs.
pub fn library(library: &Linked, target: &Target) -> Result<()> {
    run_time_path(library, target).map_or(Ok(()), |dir| cargo::export_path("RPATH", &dir))?;
    emit(library, "static", true)
}

/// Links a sibling crate's library, and returns the run-time path that it needs. It gets no link under its own
/// name, because such libraries look for one another in the folder that they were opened from.
pub(crate) fn sibling(library: &Linked, target: &Target) -> Result<Option<PathBuf>> {
    emit(library, "static", false).map(|()| run_time_path(library, target))
}

fn run_time_path(library: &Linked, target: &Target) -> Option<PathBuf> {
    let is_needed =
        !library.is_static && !target.is_windows() && !libraries::is_on_loader_path(&library.file);
    library.file.parent().filter(|_| is_needed).map(Path::to_path_buf)
}

/// Names a library that another crate already links, so that it follows this crate's code on the link line.
/// An archive is not copied into this crate: the linker then takes each member once.
#[cfg(feature = "kernels")]
pub fn again(library: &Linked) -> Result<()> {
    // The linker finds an archive under this kind too. rustc refuses `static:-bundle` twice for one name.
    emit(library, "dylib", true)
}

fn emit(library: &Linked, static_kind: &str, for_cargo_run: bool) -> Result<()> {
    let dir = search_dir()?;
    cargo::watch(&library.file)?;
    let file_name = files::name(&library.file);
    let is_versioned = file_name.contains(".so.");
    if is_versioned {
        place(&library.file, &dir.join(format!("lib{}.so", library.name)))?;
    }
    // `cargo run` finds a shared library here by its own name.
    if for_cargo_run || !is_versioned {
        place(&library.file, &dir.join(file_name))?;
    }
    let kind = if library.is_static { static_kind } else { "dylib" };
    println!("cargo::rustc-link-lib={kind}={}", library.name);
    library.needs.iter().for_each(|name| println!("cargo::rustc-link-lib=dylib={name}"));
    Ok(())
}

/// A folder of our own on the search path. The toolkit's may hold a libc or a libstdc++, as conda's does.
fn search_dir() -> Result<PathBuf> {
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

/// Links the driver. Wheels have no stub of it, so one is made from the bindings' own symbols.
#[cfg(feature = "cc")]
pub fn driver(toolkit: &crate::Toolkit, target: &Target, names: &crate::sys::Names) -> Result<()> {
    if target.is_windows() {
        return match toolkit.root {
            Some(_) => library(&libraries::driver_import_library(toolkit, target)?, target),
            None => impossible("CUDA", toolkit),
        };
    }
    let dir = search_dir()?;
    let source = cargo::out_dir()?.join("driver_stub.c");
    files::write(
        &source,
        &names.symbols().map(|symbol| format!("void {symbol}(void) {{}}\n")).collect::<String>(),
    )?;
    // `cargo run` puts this folder on the loader's path, so the file must not be called libcuda.
    let mut compiler = cc::Build::new().debug(false).opt_level(0).try_get_compiler()?.to_command();
    compiler.args(["-shared", "-nostdlib", "-Wl,-soname,libcuda.so.1", "-o"]);
    files::run(compiler.arg(dir.join("libcuda_driver_stub.so")).arg(source))?;
    println!("cargo::rustc-link-lib=dylib=cuda_driver_stub");
    Ok(())
}

/// For saved bindings with no toolkit: `cargo check` and `cargo doc` work, and linking fails with the cause.
/// A build script cannot tell which of these it is running for.
pub fn impossible(product: &str, toolkit: &crate::Toolkit) -> Result<()> {
    let major = toolkit.version.major;
    cargo::warn(&format!(
        "found no {product} {major} toolkit for the saved bindings, so this can be checked and documented \
         but not linked; cuda-hip-doctor shows where it looked"
    ));
    println!("cargo::rustc-link-lib=dylib=saved_bindings_need_a_{product}_{major}_toolkit_to_link");
    Ok(())
}
