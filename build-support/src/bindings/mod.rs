//! Rust bindings of a header: imported into a model and emitted, or read from a saved file.

// Without the feature `bindgen` only saved files are read, and what would guide a parse goes unused. Without `kernels`
// no source is read.
#![cfg_attr(not(all(feature = "bindgen", feature = "kernels")), allow(dead_code))]

#[cfg_attr(not(feature = "siblings"), path = "without_siblings.rs")]
mod binaries;
#[cfg(feature = "kernels")]
pub mod claims;
#[cfg(all(feature = "bindgen", feature = "kernels"))]
pub mod compare;
#[cfg(feature = "bindgen")]
mod emit;
mod frame;
#[cfg(feature = "bindgen")]
pub mod import;
mod library;
#[cfg(all(feature = "bindgen", feature = "kernels"))]
pub mod merge;
#[cfg(feature = "bindgen")]
pub mod model;
#[cfg(all(feature = "bindgen", feature = "kernels"))]
mod model_edits;
#[allow(missing_docs)] // public only through `sys`, as are the others with this attribute
pub mod names;
#[allow(missing_docs)]
pub mod parameters;
#[cfg(feature = "bindgen")]
pub mod primitive;
#[allow(missing_docs)]
pub mod quirks;
#[cfg(feature = "siblings")]
mod renames;
pub mod request;
#[allow(missing_docs)]
pub mod saved;
#[cfg(feature = "siblings")]
mod wrappers;
pub mod write;

pub use request::cannot_compile_over;

use crate::sources::Sources;
use cuda_hip_toolkit::{Result, Toolkit, Version, cargo};
use quirks::{Foundation, Quirks};
use std::path::{Path, PathBuf};

/// Generates Rust for a vendor's library or for your own header, on top of the -sys crate that is a direct dependency.
///
/// ```no_run
/// // build.rs
/// use cuda_hip_build::Bindings;
///
/// Bindings::cuda()
///     .header("cublas_v2.h")
///     .library("cublas")
///     .status("cublasStatus_t", "CUBLAS_STATUS_NOT_INITIALIZED", "CUBLAS_STATUS_NOT_SUPPORTED")
///     .write("cublas");
/// Bindings::cuda().header("src/kernels.h").write("kernels");
/// ```
///
/// ```text
/// // lib.rs
/// include!(concat!(env!("OUT_DIR"), "/cublas.rs"));
/// ```
///
/// Headers are read as C++17. What Rust cannot have is left out, and listed with its reason in the generated module
/// `left_out`; for your own header it is a build warning too.
#[derive(Clone, Debug, Default)]
pub struct Bindings {
    sources: Sources,
    headers: Vec<PathBuf>,
    libraries: Vec<String>,
    flags: Vec<String>,
    /// Names, each with its expression in C++.
    constants: Vec<(String, String)>,
    /// The names of the inline functions to bind, which may end with `*`.
    inlined: Vec<String>,
    folders: Vec<PathBuf>,
    is_linked: bool,
    statuses: Vec<Status>,
    /// Each module's path, with the name that it was written under.
    builds_on: Vec<(String, String)>,
    skips: Vec<(String, String)>,
    foundation: Option<Foundation>,
    quirks: Quirks,
}

#[derive(Clone, Debug)]
pub struct Status {
    of_type: String,
    no_library: String,
    no_symbol: String,
}

/// Bindings that have been written. `Check::generated` proves them.
#[derive(Clone, Debug)]
#[cfg_attr(not(feature = "check"), allow(dead_code))]
pub struct Generated {
    #[doc(hidden)]
    pub contents: saved::Contents,
    /// The file of generated items.
    pub(crate) items: PathBuf,
    /// The builder's settings, with the vendors' folders added to the include folders.
    pub(crate) sources: Sources,
    pub(crate) headers: Vec<PathBuf>,
    /// The paths of the bound files start with one of these. It is empty if a header is the user's.
    pub(crate) bound: Vec<PathBuf>,
    pub(crate) skips: Vec<(String, String)>,
    pub(crate) flags: Vec<String>,
    pub(crate) constants: Vec<(String, String)>,
}

/// Whether `name` is `pattern`, or starts with it if that ends with `*`.
pub fn matches(pattern: &str, name: &str) -> bool {
    pattern.strip_suffix('*').map_or(name == pattern, |start| name.starts_with(start))
}

impl Bindings {
    /// For CUDA. It needs `cuda-runtime-sys` or `cuda-driver-sys` as a direct dependency.
    pub fn cuda() -> Self {
        Self::default()
    }

    /// For HIP. It needs `hip-runtime-sys` as a direct dependency.
    pub fn hip() -> Self {
        Self { sources: Sources::hip(), ..Self::default() }
    }

    /// Adds a header: the package's file, or else one in an include folder, a [`folder`](Self::folder) or the toolkit.
    ///
    /// Of the headers that it includes, your own are bound too, and so are those whose functions the library exports.
    pub fn header(&mut self, path: impl AsRef<Path>) -> &mut Self {
        self.headers.push(path.as_ref().into());
        self
    }

    /// Adds a folder to search for your own headers.
    pub fn include(&mut self, dir: impl AsRef<Path>) -> &mut Self {
        self.sources.include(dir.as_ref());
        self
    }

    /// Defines a macro, as 1 if the value is `None`.
    pub fn define<'a>(&mut self, name: &str, value: impl Into<Option<&'a str>>) -> &mut Self {
        self.sources.define(name, value.into());
        self
    }

    /// Passes one argument to libclang and to the C++ compiler, such as `-std=c++20`.
    pub fn flag(&mut self, flag: impl AsRef<std::ffi::OsStr>) -> &mut Self {
        self.flags.push(flag.as_ref().to_string_lossy().into());
        self
    }

    /// Adds a library that has the functions, such as `cublas`. The file that is installed with the header is opened at
    /// the first call. With no library, functions are plain `extern "C"`.
    ///
    /// For a library that comes with the driver, give its whole file name, such as `libnvidia-ml.so.1`.
    pub fn library(&mut self, name: &str) -> &mut Self {
        if !self.libraries.iter().any(|known| known == name.trim()) {
            self.libraries.push(name.trim().into());
        }
        self
    }

    /// Binds any constant expression of C++ under a name: a macro's call such as `"NCCL_VERSION(2, 20, 5)"`, or a type with
    /// its initialiser, such as `"ncclConfig_t NCCL_CONFIG_INITIALIZER"`.
    pub fn constant(&mut self, name: &str, expression: &str) -> &mut Self {
        let expression = Vec::from_iter(expression.lines().map(str::trim)).join(" ");
        self.constants.push((name.trim().into(), expression.trim().trim_end_matches(';').into()));
        self
    }

    /// Binds an inline function, or those that start alike if the name ends with `*`, through wrappers that the C++
    /// compiler builds. Their calls into a lazily bound library stay lazy.
    pub fn inline(&mut self, name: &str) -> &mut Self {
        self.inlined.push(name.trim().into());
        self
    }

    /// Adds the folder of a library that is installed outside the toolkit: the one with `include` and `lib` in it.
    pub fn folder(&mut self, dir: impl AsRef<Path>) -> &mut Self {
        self.folders.push(dir.as_ref().into());
        self
    }

    /// Links the library in the ordinary way. The program then cannot start without it, unless it is an archive.
    pub fn link(&mut self, on: bool) -> &mut Self {
        self.is_linked = on;
        self
    }

    /// Names an enum that functions return, in which zero is success, and what they return when the library is
    /// missing and when it lacks the function. It may also be a field of their result. The enum gains `result()`, `Display` and `Error`.
    pub fn status(&mut self, of_type: &str, no_library: &str, no_symbol: &str) -> &mut Self {
        let (of_type, no_library, no_symbol) =
            (of_type.trim().into(), no_library.trim().into(), no_symbol.trim().into());
        self.statuses.push(Status { of_type, no_library, no_symbol });
        self
    }

    /// Reuses the types of other bindings: those in the module `path`, which were written under `name`.
    ///
    /// They come from earlier in this build script, as with `("crate", "cublas")`, or from a direct dependency that
    /// has a `links` key, as with `("cublas_sys", "cublas")`.
    pub fn builds_on(&mut self, path: &str, name: &str) -> &mut Self {
        self.builds_on.push((path.trim().replace('-', "_"), name.trim().into()));
        self
    }

    /// Leaves out a name, or those that start alike if it ends with `*`, and lists it with this reason and no warning.
    pub fn skip(&mut self, name: &str, reason: &str) -> &mut Self {
        self.skips.push((name.trim().into(), reason.trim().into()));
        self
    }

    /// For `Kernels`, whose `settings` decide what its sources declare.
    #[cfg(feature = "kernels")]
    pub(crate) fn of_sources(sources: &Sources, files: &[PathBuf], settings: Vec<String>) -> Self {
        let quirks = Quirks { language: quirks::Language::Preprocessed, settings, ..Quirks::default() };
        Self { sources: sources.clone(), headers: files.into(), quirks, ..Self::default() }
    }

    /// For the three -sys crates, which have no dependency to stand on.
    #[doc(hidden)]
    pub fn for_sys_crate(&mut self, foundation: Foundation, quirks: Quirks) -> &mut Self {
        (self.foundation, self.quirks) = (Some(foundation), quirks);
        self
    }

    /// Writes `OUT_DIR/NAME.rs`, for the crate to `include!`. A failure ends the build with its message.
    pub fn write(&self, name: &str) -> Generated {
        cargo::or_exit(self.try_write(name))
    }

    /// Writes the bindings, or returns the reason why there are none.
    pub fn try_write(&self, name: &str) -> Result<Generated> {
        cargo::once(&[cargo::output_file("bindings", name, ".rs")?], || write::write(self, name))
    }

    /// The generated items alone, for a target, with no build script around. It serves the generator's tests.
    #[doc(hidden)]
    #[cfg(feature = "bindgen")]
    pub fn items_for(&self, target: &str, toolkit_headers: &Path, scratch: &Path) -> Result<String> {
        let builder = self.standing_on(&[toolkit_headers.into()]);
        let request = builder.request_for(target, scratch)?;
        let (model, users_files) = import::import(&request)?;
        Ok(write::contents_of(&request, &model, &users_files)?.rust)
    }

    /// The items of a toolkit's C header as libclang alone gives them, and with bindgen, each as text. It serves the
    /// generator's tests.
    #[doc(hidden)]
    #[cfg(feature = "bindgen")]
    pub fn both_models_for(
        &self,
        target: &str,
        toolkit_headers: &[PathBuf],
        scratch: &Path,
    ) -> Result<[Vec<String>; 2]> {
        let (language, inline) = (quirks::Language::C, quirks::Inline::Constructors);
        let quirks = Quirks { language, inline, bound_folder: Some(""), ..Quirks::default() };
        let builder = Self { quirks, ..self.standing_on(toolkit_headers) };
        let request = builder.request_for(target, scratch)?;
        let models = [import::lower_headers(&request)?, import::import(&request)?];
        Ok(models.map(|(model, _)| model.items.values().map(|item| format!("{item:?}")).collect()))
    }

    fn standing_on(&self, toolkit_headers: &[PathBuf]) -> Self {
        let mut toolkit = Toolkit::absent(Version::new(0, 0));
        toolkit.include_dirs = toolkit_headers.into();
        Self { foundation: Some(Foundation::on(toolkit)), ..self.clone() }
    }

    fn request_for(&self, target: &str, scratch: &Path) -> Result<request::Request<'_>> {
        request::Request::new(self, cuda_hip_toolkit::Target(target.into()), scratch.into(), true)
    }
}
