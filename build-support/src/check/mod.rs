//! Holds Rust declarations to the C++ that they stand for.
//!
//! The build script lists the Rust items and has the C++ compiler describe each one. The test that it writes has
//! rustc describe them too, and compares.

pub mod cpp;
mod harness;
mod rust;
mod settings;
mod stages;

use crate::cpp_settings::CppSettings;
use crate::headers::Generated;
use cpp::vendor_header::{Observed, VendorHeader};
use cuda_hip_toolkit::{Result, cargo};
use settings::{Authorship, Settings};
use std::ffi::{OsStr, OsString};
use std::path::Path;

/// Writes a test that holds Rust declarations to a C++ header or source. It needs the feature `check`.
///
/// ```no_run
/// // build.rs
/// cuda_hip_build::Check::cuda().header("src/kernels.cu").rust("src/ffi.rs", "crate::ffi").write("ffi_check");
/// ```
///
/// ```text
/// #[cfg(test)]
/// mod check { include!(concat!(env!("OUT_DIR"), "/ffi_check.rs")); }
/// ```
///
/// The test names every item that C++ lacks or declares differently. It needs no GPU and no driver, and
/// nothing of the C++ is linked or run.
#[derive(Clone, Debug, Default)]
pub struct Check {
    settings: Settings,
}

impl Check {
    /// Against CUDA C++. It needs `cuda-runtime-sys` or `cuda-driver-sys` as a direct dependency.
    pub fn cuda() -> Self {
        Self::default()
    }

    /// Against HIP C++. It needs `hip-runtime-sys` as a direct dependency.
    pub fn hip() -> Self {
        Self { settings: Settings { cpp: CppSettings::hip(), ..Settings::default() } }
    }

    /// Against the header of bindings that [`Bindings`](crate::Bindings) wrote, which are included in `module`.
    ///
    /// It is exact, and for a vendor's header it also finds what the bindings lack.
    ///
    /// ```no_run
    /// let cublas = cuda_hip_build::Bindings::cuda().header("cublas_v2.h").library("cublas").write("cublas");
    /// cuda_hip_build::Check::generated(&cublas, "crate").write("cublas_check");
    /// ```
    pub fn generated(bindings: &Generated, module: &str) -> Self {
        let Generated { items, settings, bound } = bindings.clone();
        let crate::headers::Settings { cpp, headers, flags, choices, .. } = settings;
        let cuda_hip_generator::input::Choices { skips, constants, .. } = choices;
        let vendor_header = (!bound.is_empty()).then(|| VendorHeader {
            own: bound,
            exclusions: skips,
            ..VendorHeader::default()
        });
        let flags = flags.into_iter().map(OsString::from).collect();
        let (authorship, rust) = (Authorship::Generated, vec![(items, module.trim().into())]);
        Self {
            settings: Settings {
                cpp,
                headers,
                flags,
                rust,
                authorship,
                is_exact: true,
                skips: vec![],
                pairs: vec![],
                constants,
                vendor_header,
            },
        }
    }

    /// Adds a header or a source: the package's file, or else one in an include folder or in the toolkit.
    ///
    /// Headers are read together, in order. Each source is compiled on its own.
    pub fn header(&mut self, path: impl AsRef<Path>) -> &mut Self {
        self.settings.headers.push(path.as_ref().into());
        self
    }

    /// Adds a Rust file and the files of its modules. `module` is its own path, such as `crate::ffi`.
    pub fn rust(&mut self, file: impl AsRef<Path>, module: &str) -> &mut Self {
        self.settings.rust.push((file.as_ref().into(), module.trim().into()));
        self
    }

    /// Adds a folder to search for headers.
    pub fn include(&mut self, dir: impl AsRef<Path>) -> &mut Self {
        self.settings.cpp.include(dir.as_ref());
        self
    }

    /// Defines a macro, as 1 if the value is `None`.
    pub fn define<'a>(&mut self, name: &str, value: impl Into<Option<&'a str>>) -> &mut Self {
        self.settings.cpp.define(name, value.into());
        self
    }

    /// Passes one argument to the compiler, such as the `-std=c++20` or `-arch=sm_90` that a source needs.
    pub fn flag(&mut self, flag: impl AsRef<OsStr>) -> &mut Self {
        self.settings.flags.push(flag.as_ref().into());
        self
    }

    /// Also refuses what cannot change the bytes: `*mut c_void` for a typed pointer, an integer for a handle,
    /// and other signedness or constness.
    pub fn exact(&mut self, on: bool) -> &mut Self {
        self.settings.is_exact = on;
        self
    }

    /// Lets a type of another crate stand for a C++ type of another name, if the two have one size and alignment. The Rust is
    /// spelled as your declarations spell it, as in `"F"`, or as a path from the crate's root, as in `"field::Felt"`.
    pub fn same_type(&mut self, in_rust: &str, in_cpp: &str) -> &mut Self {
        self.settings.pairs.push((in_rust.trim().into(), in_cpp.trim().into()));
        self
    }

    /// Leaves out an item, a module, a field (`Params.spare`) or a macro's call (`bitflags!`). A name that ends with `*` is
    /// a prefix. The test prints the reason.
    pub fn skip(&mut self, name: &str, reason: &str) -> &mut Self {
        self.settings.skips.push((name.trim().into(), reason.trim().into()));
        self
    }

    /// Marks the Rust as generated bindings of the whole of a header.
    #[doc(hidden)]
    pub fn vendor_header(&mut self, vendor_header: VendorHeader) -> &mut Self {
        (self.settings.vendor_header, self.settings.authorship) =
            (Some(vendor_header), Authorship::Generated);
        self.exact(true)
    }

    /// Writes the test to `OUT_DIR/NAME.rs`. A source that does not compile ends the build with the compiler's
    /// messages.
    pub fn write(&self, name: &str) {
        cargo::or_exit(self.try_write(name));
    }

    /// Writes the test, or returns the reason why there is none.
    pub fn try_write(&self, name: &str) -> Result<()> {
        self.observe(name).map(drop)
    }

    /// Writes the test, and tells what C++ said of the functions.
    #[doc(hidden)]
    pub fn observe(&self, name: &str) -> Result<Observed> {
        let file = cargo::output_file("a check", name, ".rs")?;
        cargo::once(std::slice::from_ref(&file), || stages::write(&self.settings, name, &file))
    }
}
