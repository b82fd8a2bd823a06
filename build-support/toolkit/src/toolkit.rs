//! The chosen toolkit, and its journey to dependents as `DEP_*` metadata.

use crate::error::Result;
use crate::version::Version;
use crate::{cargo, files};
use std::path::{Path, PathBuf};
use std::{env, fmt};

// What starts the `DEP_*` variables of each -sys crate.
pub const DRIVER: &str = "DEP_CUDA_DRIVER_SYS_";
pub const RUNTIME: &str = "DEP_CUDA_RUNTIME_SYS_";
pub const HIP: &str = "DEP_HIP_RUNTIME_SYS_";
pub const CUDA_UNDER_HIP: &str = "DEP_HIP_RUNTIME_SYS_CUDA_";

/// The CUDA or HIP installation that the bindings are built with.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Toolkit {
    /// The version of the headers that the bindings were generated from.
    pub version: Version,
    /// `None` when saved bindings are built with no toolkit; the other paths are then empty too.
    pub root: Option<PathBuf>,
    /// The folders to give a C or C++ compiler, in order.
    pub include_dirs: Vec<PathBuf>,
    /// The folders that hold the target's libraries. None of them holds the driver stub.
    pub library_dirs: Vec<PathBuf>,
    /// nvcc or hipcc, if the toolkit has one that runs on this machine.
    pub compiler: Option<PathBuf>,
}

/// Whether the path of `file` starts with `start`, which is a toolkit's include folder or the start of a name in one.
///
/// A toolkit in the `usr/include` of a system or a sysroot stands among the C library's headers, and there only their names tell them apart.
pub fn is_vendors_file(start: &Path, file: &Path) -> bool {
    const STARTS: [&str; 7] = ["cu", "nv", "hip", "roc", "channel_", "device_", "vector_"];
    const ENDS: [&str; 2] = ["_types.h", "_defines.h"];
    if !start.ends_with("usr/include") {
        return files::starts_with(file, start);
    }
    STARTS.iter().any(|word| files::starts_with(file, &start.join(word)))
        || (file.parent() == Some(start) && ENDS.iter().any(|end| files::name(file).ends_with(end)))
}

impl Toolkit {
    /// The CUDA toolkit of whichever -sys crate is a direct dependency.
    pub fn cuda() -> Result<Self> {
        match [RUNTIME, DRIVER, CUDA_UNDER_HIP].into_iter().find(|prefix| is_exported(prefix)) {
            Some(prefix) => Self::import(prefix),
            None => {
                bail!("no CUDA toolkit is known: add cuda-runtime-sys or cuda-driver-sys to [dependencies]")
            }
        }
    }

    /// The HIP installation of `hip-runtime-sys`, which must be a direct dependency.
    pub fn hip() -> Result<Self> {
        if !is_exported(HIP) {
            bail!("no HIP installation is known: add hip-runtime-sys to [dependencies]");
        }
        Self::import(HIP)
    }

    /// Where the header `name`, as written in an `#include`, is.
    pub fn header(&self, name: &str) -> Option<PathBuf> {
        files::first_in(&self.include_dirs, name.as_ref())
    }

    /// Where the library with this file name is.
    pub fn library(&self, file_name: &str) -> Option<PathBuf> {
        files::first_in(&self.library_dirs, file_name.as_ref())
    }

    /// The files in its library folders whose names start so; in each folder, the highest version first.
    #[doc(hidden)]
    pub fn libraries_starting_with(&self, start: &str) -> Vec<PathBuf> {
        self.library_dirs.iter().flat_map(|dir| files::starting_with(dir, start)).collect()
    }

    #[doc(hidden)]
    pub fn absent(version: Version) -> Self {
        Self { version, root: None, include_dirs: vec![], library_dirs: vec![], compiler: None }
    }

    fn import(prefix: &str) -> Result<Self> {
        let get = |key: &str| env::var_os(format!("{prefix}{key}"));
        let list = |key| get(key).map_or(vec![], |joined| env::split_paths(&joined).collect());
        Ok(Self {
            version: cargo::variable(&format!("{prefix}VERSION"))?.parse()?,
            root: get("ROOT").map(PathBuf::from),
            include_dirs: list("INCLUDE"),
            library_dirs: list("LIB"),
            compiler: get("COMPILER").map(PathBuf::from),
        })
    }

    #[doc(hidden)]
    pub fn export(&self, prefix: &str) -> Result<()> {
        cargo::export(&format!("{prefix}VERSION"), &self.version.to_string());
        for &(key, path) in &[("ROOT", &self.root), ("COMPILER", &self.compiler)] {
            if let Some(path) = path {
                cargo::export_path(&format!("{prefix}{key}"), path)?;
            }
        }
        for &(key, dirs) in &[("INCLUDE", &self.include_dirs), ("LIB", &self.library_dirs)] {
            let joined = env::join_paths(dirs).map_err(|cause| {
                error!("{self} cannot be used from there ({cause}): link to it by another name")
            })?;
            if !joined.is_empty() {
                cargo::export_path(&format!("{prefix}{key}"), joined.as_ref())?;
            }
        }
        Ok(())
    }
}

impl fmt::Display for Toolkit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.root {
            Some(root) => write!(f, "{} in {}", self.version, root.display()),
            None => write!(f, "{} from saved bindings", self.version),
        }
    }
}

pub fn is_exported(prefix: &str) -> bool {
    env::var_os(format!("{prefix}VERSION")).is_some()
}

/// What HIP runs on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum HipPlatform {
    /// AMD's runtime library.
    Amd,
    /// Inline functions over CUDA.
    Nvidia,
}

impl HipPlatform {
    /// The platform that `hip-runtime-sys`, a direct dependency, is built for.
    pub fn of_dependency() -> Result<Self> {
        Toolkit::hip()?;
        Self::parse(&cargo::variable(&format!("{HIP}PLATFORM"))?)
    }

    /// `amd` or `nvidia`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Amd => "amd",
            Self::Nvidia => "nvidia",
        }
    }

    /// The macro that selects this platform in HIP's headers.
    pub fn define(self) -> &'static str {
        match self {
            Self::Amd => "__HIP_PLATFORM_AMD__",
            Self::Nvidia => "__HIP_PLATFORM_NVIDIA__",
        }
    }

    pub(crate) fn parse(text: &str) -> Result<Self> {
        // hipcc still takes the older names.
        match text.to_lowercase().as_str() {
            "amd" | "hcc" => Ok(Self::Amd),
            "nvidia" | "nvcc" => Ok(Self::Nvidia),
            _ => bail!("HIP_PLATFORM={text:?} is neither `amd` nor `nvidia`"),
        }
    }
}
