//! The builder `Bindings`. Its work is done in `headers`.

use crate::cpp_settings::CppSettings;
use crate::headers::{self, Generated, Settings};
use cuda_hip_generator::input::Status;
use cuda_hip_toolkit::{Result, cargo};
use std::path::Path;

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
    settings: Settings,
}

impl Bindings {
    /// For CUDA. It needs `cuda-runtime-sys` or `cuda-driver-sys` as a direct dependency.
    pub fn cuda() -> Self {
        Self::default()
    }

    /// For HIP. It needs `hip-runtime-sys` as a direct dependency.
    pub fn hip() -> Self {
        Self { settings: Settings { cpp: CppSettings::hip(), ..Settings::default() } }
    }

    /// Adds a header: the package's file, or else one in an include folder, a [`folder`](Self::folder) or the toolkit.
    ///
    /// Of the headers that it includes, your own are bound too, and so are those whose functions the library exports.
    pub fn header(&mut self, path: impl AsRef<Path>) -> &mut Self {
        self.settings.headers.push(path.as_ref().into());
        self
    }

    /// Adds a folder to search for your own headers.
    pub fn include(&mut self, dir: impl AsRef<Path>) -> &mut Self {
        self.settings.cpp.include(dir.as_ref());
        self
    }

    /// Defines a macro, as 1 if the value is `None`.
    pub fn define<'a>(&mut self, name: &str, value: impl Into<Option<&'a str>>) -> &mut Self {
        self.settings.cpp.define(name, value.into());
        self
    }

    /// Passes one argument to libclang and to the C++ compiler, such as `-std=c++20`.
    pub fn flag(&mut self, flag: impl AsRef<std::ffi::OsStr>) -> &mut Self {
        self.settings.flags.push(flag.as_ref().to_string_lossy().into());
        self
    }

    /// Adds a library that has the functions, such as `cublas`. The file that is installed with the header is opened at
    /// the first call. With no library, functions are plain `extern "C"`.
    ///
    /// For a library that comes with the driver, give its whole file name, such as `libnvidia-ml.so.1`.
    pub fn library(&mut self, name: &str) -> &mut Self {
        if !self.settings.libraries.iter().any(|known| known == name.trim()) {
            self.settings.libraries.push(name.trim().into());
        }
        self
    }

    /// Binds any constant expression of C++ under a name: a macro's call such as `"NCCL_VERSION(2, 20, 5)"`, or a type with
    /// its initialiser, such as `"ncclConfig_t NCCL_CONFIG_INITIALIZER"`.
    pub fn constant(&mut self, name: &str, expression: &str) -> &mut Self {
        self.settings.choices.constant(name, expression);
        self
    }

    /// Binds an inline function, or those that start alike if the name ends with `*`, through wrappers that the C++
    /// compiler builds. Their calls into a lazily bound library stay lazy.
    pub fn inline(&mut self, name: &str) -> &mut Self {
        self.settings.inlined.push(name.trim().into());
        self
    }

    /// Adds the folder of a library that is installed outside the toolkit: the one with `include` and `lib` in it.
    pub fn folder(&mut self, dir: impl AsRef<Path>) -> &mut Self {
        self.settings.folders.push(dir.as_ref().into());
        self
    }

    /// Links the library in the ordinary way. The program then cannot start without it, unless it is an archive.
    pub fn link(&mut self, on: bool) -> &mut Self {
        self.settings.is_linked = on;
        self
    }

    /// Names an enum that functions return, in which zero is success, and what they return when the library is
    /// missing and when it lacks the function. It may also be a field of their result. The enum gains `result()`, `Display` and `Error`.
    pub fn status(&mut self, of_type: &str, no_library: &str, no_symbol: &str) -> &mut Self {
        self.settings.statuses.push(Status::new(of_type.trim(), no_library.trim(), no_symbol.trim()));
        self
    }

    /// Reuses the types of other bindings: those in the module `path`, which were written under `name`.
    ///
    /// They come from earlier in this build script, as with `("crate", "cublas")`, or from a direct dependency that
    /// has a `links` key, as with `("cublas_sys", "cublas")`.
    pub fn builds_on(&mut self, path: &str, name: &str) -> &mut Self {
        self.settings.builds_on.push((path.trim().replace('-', "_"), name.trim().into()));
        self
    }

    /// Leaves out a name, in which `*` stands for any text, and lists it with this reason and no warning.
    pub fn skip(&mut self, name: &str, reason: &str) -> &mut Self {
        self.settings.choices.skip(name, reason);
        self
    }

    /// Makes a type of C++, such as `__half` or `View<float>`, a type of yours wherever it stands. The Rust is a path from
    /// another crate or from `crate`, as in `half::f16`.
    ///
    /// The crate does not compile unless the two have the same size and alignment. Your type must be `Copy` and `Debug`, and valid
    /// for whatever bits C++ gives it, zeros included.
    pub fn map_type(&mut self, in_cpp: &str, in_rust: &str) -> &mut Self {
        self.settings.choices.map_type(in_cpp, in_rust);
        self
    }

    /// Derives more traits, such as `PartialEq` or `bytemuck::Pod`, for a struct, a union or an enum. In its name, `*` stands for
    /// any text. A type with padding cannot be `Pod`.
    pub fn derive(&mut self, name: &str, traits: impl IntoIterator<Item: AsRef<str>>) -> &mut Self {
        self.settings.choices.derive(name, traits);
        self
    }

    /// Writes `OUT_DIR/NAME.rs`, for the crate to `include!`. A failure ends the build with its message.
    pub fn write(&self, name: &str) -> Generated {
        cargo::or_exit(self.try_write(name))
    }

    /// Writes the bindings, or returns the reason why there are none.
    pub fn try_write(&self, name: &str) -> Result<Generated> {
        cargo::once(&[cargo::output_file("bindings", name, ".rs")?], || {
            let written = headers::write(&self.settings, name)?;
            #[cfg(feature = "kernels")]
            crate::typed::declared::note_declared(
                self.settings.cpp.api,
                name,
                &written.kernels,
                written.model,
            )?;
            Ok(written.generated)
        })
    }

    /// The generated items alone, for a target, with no build script around. It serves the generator's tests.
    #[doc(hidden)]
    pub fn items_for(&self, target: &str, toolkit_headers: &Path, scratch: &Path) -> Result<String> {
        headers::items_for(&self.settings, target, toolkit_headers, scratch)
    }
}
