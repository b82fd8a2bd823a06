//! Loads libclang.

use clang_sys::{SharedLibrary, get_library, load, set_library};
use cuda_hip_toolkit::{Result, cargo, error};
use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError};

/// Loads libclang for this thread. clang-sys panics at any call before that.
pub fn load_library() -> Result<()> {
    // The search for it is slow, so threads share the first one's.
    static FOUND: Mutex<Option<Arc<SharedLibrary>>> = Mutex::new(None);
    let mut found = FOUND.lock().unwrap_or_else(PoisonError::into_inner);
    if found.is_some() {
        set_library(found.clone());
        return Ok(());
    }
    cargo::watch_variable("LIBCLANG_PATH");
    load().map_err(|cause| {
        error!(
            "cannot load libclang, which reads the headers: {cause}\nInstall libclang-dev (Debian, Ubuntu), \
             clang-devel (Fedora) or LLVM (Windows), or set LIBCLANG_PATH to its folder. To build without it, \
             set CUDA_HIP_BINDINGS to saved bindings."
        )
    })?;
    *found = get_library();
    Ok(())
}

/// The file that libclang is loaded from.
pub fn library_file() -> Result<PathBuf> {
    load_library()?;
    Ok(get_library().map(|library| library.path().into()).unwrap_or_default())
}
