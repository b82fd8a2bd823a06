//! What a `Kernels` has been told about compiling.

use super::file_options::FileOptions;
use crate::cpp_settings::CppSettings;
use cuda_hip_toolkit::Result;
use std::ffi::OsString;
use std::path::Path;

/// What [`Kernels`](crate::Kernels) makes.
///
/// A module, which is any of these but the library, comes with a Rust expression for its bytes: a
/// `&'static [u8]` that is aligned and ends with a zero, as `cuModuleLoadData` and `hipModuleLoadData` need.
///
/// ```text
/// static SUM: &[u8] = include!(concat!(env!("OUT_DIR"), "/sum.fatbin.rs"));
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Output {
    /// A static library, linked into the crate, with the host code that launches its kernels.
    #[default]
    Library,
    /// `OUT_DIR/NAME.ptx`, for the oldest of the architectures. NVIDIA only.
    Ptx,
    /// `OUT_DIR/NAME.cubin`, machine code for exactly one architecture. NVIDIA only.
    Cubin,
    /// `OUT_DIR/NAME.fatbin`, a module for all the architectures. On AMD, a bundle of code objects.
    Fatbin,
}

#[derive(Clone, Debug, Default)]
pub struct Settings {
    pub cpp: CppSettings,
    pub flags: Vec<OsString>,
    pub architectures: Option<String>,
    /// The oldest of those to compile for.
    pub oldest_architecture: Option<String>,
    pub for_files: Vec<FileOptions>,
    pub output: Output,
    pub per_thread_default_stream: bool,
    pub relocatable_device_code: bool,
    pub device_debug: bool,
    pub jobs: Option<usize>,
}

impl Settings {
    /// These settings with some files' options. Of two that set one thing, the later holds.
    pub fn with(&self, options: &[&FileOptions]) -> Self {
        let mut own = self.clone();
        for FileOptions { architectures, oldest, defines, flags, .. } in options {
            own.architectures = architectures.clone().or(own.architectures);
            own.oldest_architecture = oldest.clone().or(own.oldest_architecture);
            defines.iter().for_each(|(name, value)| own.cpp.redefine(name, value.as_deref()));
            own.flags.extend_from_slice(flags);
        }
        own
    }

    /// These settings with the options whose patterns match a source.
    pub fn for_source(&self, source: &Path) -> Result<Self> {
        let mut own = vec![];
        for options in &self.for_files {
            own.extend(options.applies_to(source)?.then_some(options));
        }
        Ok(self.with(&own))
    }

    pub fn has_flag(&self, starts: &[&str]) -> bool {
        self.flags.iter().any(|flag| starts.iter().any(|start| flag.to_string_lossy().starts_with(start)))
    }

    /// Whether to keep line numbers, which follows Cargo's profile.
    pub fn has_line_information(&self) -> bool {
        !self.device_debug && std::env::var("DEBUG").is_ok_and(|level| level != "false")
    }

    /// The macros as `#define` lines. Both compilers start their stages through a shell, which would change a value on the
    /// command line.
    pub fn definitions(&self) -> Result<String> {
        Ok(self.cpp.defines()?.iter().map(|(name, value)| format!("#define {name} {value}\n")).collect())
    }
}
