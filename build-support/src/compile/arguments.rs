//! Gets users' text and paths unchanged through nvcc and hipcc, which start their stages through a shell.

use super::snapshots::digest;
use cuda_hip_toolkit::{Result, bail, cargo, files};
use std::ffi::OsString;
use std::path::{Path, PathBuf};

/// A header with this text. It is named by its contents, so a command that uses it changes only when they do.
pub fn header(text: &str) -> Result<PathBuf> {
    let file = cargo::out_dir()?.join(format!("kernels/{:x}.h", digest(text)));
    files::write(&file, text).map(|()| file)
}

/// A folder by which to find the HIP headers in `dir`. In a sysroot they stand among the C library's, which must come
/// after the C++ library's for `#include_next` to find them, so HIP's get a folder of their own.
pub fn apart_from_the_c_library(dir: &Path) -> Result<PathBuf> {
    #[cfg(unix)]
    if dir != Path::new("/usr/include") && dir.join("stdlib.h").is_file() {
        let link = cargo::out_dir()?.join(format!("kernels/{:x}/hip", digest(dir)));
        let folder = link.with_file_name("");
        if !link.is_symlink() {
            files::create_dir(&folder)?;
            std::os::unix::fs::symlink(dir.join("hip"), &link)
                .map_err(|cause| files::cannot("create", &link, cause))?;
        }
        return Ok(folder);
    }
    Ok(dir.into())
}

/// Flags for nvcc's host compiler, as one argument so that ccache takes none for nvcc's own. nvcc splits it at commas,
/// and pastes the parts into a shell command as they are.
pub fn for_host(flags: &[impl AsRef<str>]) -> OsString {
    let escape = |text: &str, special: &str| -> String {
        text.chars().flat_map(|c| special.contains(c).then_some('\\').into_iter().chain([c])).collect()
    };
    let quote = |flag: &str| match flag.chars().all(|c| c.is_alphanumeric() || "-_=+./,".contains(c)) {
        true => flag.to_owned(),
        false => format!("\"{}\"", escape(flag, if cfg!(windows) { "\"" } else { "\"\\$`" })),
    };
    let parts: Vec<_> = flags.iter().map(|flag| escape(&quote(flag.as_ref()), "\"\\,")).collect();
    format!("-Xcompiler={}", parts.join(",")).into()
}

/// Both compilers paste paths into shell commands, and nvcc splits them at commas.
pub fn shell_safe(path: &Path) -> Result<&str> {
    let text = cargo::text(path)?;
    match text.chars().find(|c| "$`\"',".contains(*c)) {
        Some(c) => {
            bail!("the GPU compiler would misread the {c:?} in the path {text}: rename that folder or file")
        }
        None => Ok(text),
    }
}

/// The word after `flag` in a command that a compiler has printed.
pub fn after<'a>(flag: &str, words: &[&'a str]) -> Option<&'a str> {
    words.iter().skip_while(|word| **word != flag).nth(1).copied()
}
