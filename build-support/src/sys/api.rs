//! What a -sys crate says about an API, and what it gets back.

use super::Names;
use crate::error::{Result, error};
use crate::{HipPlatform, Toolkit, cargo, files};
use std::path::{Path, PathBuf};

/// One C API: one parse, one Rust module, one saved file.
pub struct Api<'a> {
    /// Names the header in `wrapper/` and the generated file.
    pub name: &'static str,
    pub toolkit: &'a Toolkit,
    /// For a HIP API, its platform.
    pub hip: Option<HipPlatform>,
    /// For HIP on NVIDIA, the CUDA toolkit that its inline functions call.
    pub cuda: Option<&'a Toolkit>,
    /// The features that add headers. The wrapper sees `gl` as the macro `FEATURE_GL`.
    pub features: Vec<&'static str>,
    /// The enum that its functions return.
    pub status: &'static str,
    /// The macro that selects the per-thread default stream, if the API has streams.
    pub per_thread_define: Option<&'static str>,
    /// Functions whose per-thread form is inline in C, each with the Rust statement that it runs first.
    pub per_thread_inline: &'static [(&'static str, &'static str)],
    /// Bindings whose items are re-exported, where this header has the same, and not defined again.
    pub upstream: Vec<&'a Upstream>,
    /// Upstream items to re-export, though this header does not mention them.
    pub reexported: Vec<String>,
    /// Patterns of names to leave out.
    pub excluded: &'static [&'static str],
}

impl<'a> Api<'a> {
    pub fn new(name: &'static str, toolkit: &'a Toolkit, status: &'static str) -> Self {
        Self {
            name,
            toolkit,
            hip: None,
            cuda: None,
            features: vec![],
            status,
            per_thread_define: None,
            per_thread_inline: &[],
            upstream: vec![],
            reexported: vec![],
            excluded: &[],
        }
    }

    /// The name that tells the two HIP platforms apart.
    pub fn full_name(&self) -> String {
        full_name(self.name, self.hip)
    }

    /// CUDA's come first, because HIP's may be `/usr/include`, with another CUDA in it.
    pub fn include_dirs(&self) -> impl Iterator<Item = &'a PathBuf> {
        self.cuda.into_iter().chain([self.toolkit]).flat_map(|toolkit| &toolkit.include_dirs)
    }

    /// The error for headers that a C compiler rejects.
    pub fn cannot_compile(&self, diagnostics: &str) -> crate::Error {
        let Self { toolkit, .. } = self;
        let errors: Vec<_> = diagnostics.lines().filter(|line| line.contains("error")).take(3).collect();
        let errors = errors.join("\n  ");
        match self.cuda {
            None => error!("the headers of the toolkit {toolkit} do not compile:\n  {errors}\nReinstall it."),
            Some(cuda) => error!(
                "HIP {toolkit} does not compile with CUDA {cuda}:\n  {errors}\nSet CUDA_PATH to a release that \
                 this HIP supports (HIP 5 and 6 need 11.8 to 12.9), or HIP_PATH to a newer HIP."
            ),
        }
    }

    pub fn wrapper(&self) -> Result<PathBuf> {
        let crate_dir = PathBuf::from(cargo::variable("CARGO_MANIFEST_DIR")?);
        let link = crate_dir.join("wrapper");
        // A checkout without symbolic links has the link's target as the text of a file.
        let dir = if link.is_file() { crate_dir.join(files::read(&link)?.trim()) } else { link };
        Ok(dir.join(format!("{}.h", self.name)))
    }
}

pub fn full_name(name: &str, hip: Option<HipPlatform>) -> String {
    hip.map_or(name.into(), |platform| format!("{name}-{}", platform.name()))
}

/// Bindings that others build on.
pub struct Upstream {
    /// The Rust path of their module.
    pub path: &'static str,
    pub names: Names,
}

impl Upstream {
    /// `dim3`, and each type that has a constructor, with the constructor.
    pub fn vector_names(&self) -> Vec<String> {
        let types = self.names.0.keys().filter_map(|name| name.strip_prefix("make_"));
        types.flat_map(|name| [name.into(), format!("make_{name}")]).chain(["dim3".into()]).collect()
    }

    /// The API `name` of the dependency whose module is at `path`.
    pub fn of_dependency(path: &'static str, name: &str) -> Result<Self> {
        let links = path.split("::").next().unwrap_or(path).to_uppercase();
        let dir = cargo::variable(&format!("DEP_{links}_GENERATED"))?;
        Ok(Self { path, names: Names::parse(&files::read(&Path::new(&dir).join(format!("{name}.names")))?)? })
    }
}

#[derive(Debug, PartialEq, Eq)]
pub struct Bindings {
    pub rust: String,
    pub names: Names,
    /// C functions that call the header's inline ones, where `WRAPPER_MARK` ends each name.
    pub wrappers: String,
}

#[cfg(any(feature = "bindgen", feature = "cc"))]
/// Stands for [`wrapper_suffix`] in C that is compiled once for each stream mode.
pub const WRAPPER_MARK: &str = "__WRAPPER";

#[cfg(any(feature = "bindgen", feature = "cc"))]
pub fn wrapper_suffix(per_thread: bool) -> &'static str {
    if per_thread { "_hip_runtime_sys_per_thread" } else { "_hip_runtime_sys" }
}

/// HIP's inline functions are C++ that mostly passes for C. Newer compilers refuse the rest unless told so.
#[cfg(any(feature = "bindgen", feature = "cc"))]
pub const INLINE_C_FLAGS: [&str; 4] = [
    "-Wno-implicit-int",
    "-Wno-implicit-function-declaration",
    "-Wno-incompatible-pointer-types",
    "-Wno-int-conversion",
];
