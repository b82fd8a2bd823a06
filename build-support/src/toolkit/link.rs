//! Tells Cargo what to link.

use super::libraries::{self, Linked};
use crate::error::Result;
use crate::target::Target;
use crate::{cargo, files};
use std::path::{Path, PathBuf};

/// Links a library that this crate owns, and exports the run-time path that it needs under `key`.
pub fn library(library: &Linked, target: &Target, key: &str) -> Result<Option<PathBuf>> {
    emit(library, "static")?;
    let Some(dir) = run_time_path(library, target) else { return Ok(None) };
    cargo::export_path(key, &dir)?;
    // `cargo run` adds search folders inside the build folder to the loader's path. One of the kind `crate` does only
    // that, and never reaches the linker.
    if cfg!(unix) {
        println!("cargo::rustc-link-search=dependency={}", cargo::text(&link_to_folder(library)?)?);
    }
    Ok(Some(dir))
}

/// Links a vendor's archives, with the system's libraries that such C++ needs. They are not copied into the crate, because
/// one may be most of a gigabyte.
pub fn archives(files: &[PathBuf]) -> Result<()> {
    for (index, file) in files.iter().enumerate() {
        let name = files::name(file).trim_start_matches("lib").trim_end_matches(".a").into();
        let needs: &[&str] = if index + 1 == files.len() { &["stdc++", "dl", "rt", "pthread"] } else { &[] };
        emit(&Linked { name, file: file.clone(), is_static: true, needs }, "static:-bundle")?;
    }
    Ok(())
}

/// Links to the library's whole folder. Opened through a link to its file alone, it would not find its neighbours.
fn link_to_folder(library: &Linked) -> Result<PathBuf> {
    let link = cargo::out_dir()?.join(format!("lib/folder-of-{}", library.name));
    place(library.file.parent().unwrap_or(&library.file), &link).map(|()| link)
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
    // The archive is named as a `dylib`, under which the linker finds it too, because rustc refuses `static:-bundle`
    // twice for one name.
    emit(library, "dylib")
}

fn emit(library: &Linked, static_kind: &str) -> Result<()> {
    let dir = search_dir()?;
    cargo::watch(&library.file)?;
    let file_name = files::name(&library.file);
    let is_versioned = file_name.contains(".so.");
    let for_linker =
        dir.join(if is_versioned { format!("lib{}.so", library.name) } else { file_name.into() });
    if is_versioned && cfg!(unix) {
        // A linker script, because GNU's linker seeks those imports as the loader does.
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
            Some(_) => emit(&libraries::driver_import_library(toolkit, target)?, "static"),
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
         but not linked; cuda-hip-doctor shows where it looked. After installing one, set {product}_PATH or run `cargo clean`."
    ));
    println!("cargo::rustc-link-lib=dylib=saved_bindings_need_a_{product}_{major}_toolkit_to_link");
    Ok(())
}
