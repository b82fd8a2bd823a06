//! The target's C and C++ compiler and its archiver, as the cc crate chooses them. Nothing else sets that crate up.

use crate::error::{Error, Result};
use crate::language::Language;
pub use cc::Tool;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

/// Cargo's profile is for the user's Rust, so it has no say here.
fn settings(language: Language, opt_level: u32) -> cc::Build {
    let mut build = cc::Build::new();
    build
        .cpp(language == Language::Cpp)
        .opt_level(opt_level)
        .debug(false)
        .warnings(false)
        .extra_warnings(false);
    build
}

impl From<cc::Error> for Error {
    fn from(cause: cc::Error) -> Self {
        error!("{cause}")
    }
}

/// The compiler with the target's flags alone.
pub fn find(language: Language, opt_level: u32) -> Result<Tool> {
    settings(language, opt_level).try_get_compiler().map_err(Error::from)
}

/// The compiler, set to read headers by the standard that bindings are generated with.
pub fn for_headers(
    language: Language,
    opt_level: u32,
    include_dirs: &[PathBuf],
    defines: &[(String, String)],
) -> Result<Tool> {
    let mut build = settings(language, opt_level);
    build.std(language.standard()).includes(include_dirs);
    for (name, value) in defines {
        build.define(name, value.as_str());
    }
    build.try_get_compiler().map_err(Error::from)
}

/// The flags that turn off warnings and link-time optimisation, under which an object has no symbols and no data to read.
pub fn readable_object_flags(tool: &Tool) -> [&'static str; 2] {
    if tool.is_like_msvc() { ["/w", "/GL-"] } else { ["-w", "-fno-lto"] }
}

/// The flags that compile to `object`.
pub fn output_flags(is_msvc: bool, object: &Path) -> Vec<OsString> {
    match is_msvc {
        true => vec!["-c".into(), format!("/Fo{}", object.display()).into()],
        false => vec!["-c".into(), "-o".into(), object.into()],
    }
}

/// Archives the objects in `OUT_DIR` and links them into the crate, with the standard library of their `language`.
/// `modifier` is one of rustc's, such as `+whole-archive`.
pub fn link_archive(
    name: &str,
    objects: &[PathBuf],
    language: Language,
    modifier: Option<&str>,
) -> Result<()> {
    let mut build = settings(language, 0);
    if let Some(modifier) = modifier {
        build.link_lib_modifier(modifier);
    }
    build.objects(objects).try_compile(&format!("lib{name}.a")).map_err(Error::from)
}
