//! How C++ is to be read, as every builder is told it: the vendor, the include folders and the macros.

// Without some of the crate's features, parts of this module are unused.
#![cfg_attr(not(all(feature = "bindgen", feature = "check")), allow(dead_code))]

use cuda_hip_toolkit::{Api, HipPlatform, Result, Toolkit, Version, bail, cargo, files};
use std::path::{Path, PathBuf};

#[derive(Clone, Debug, Default)]
pub struct Sources {
    pub api: Api,
    pub include_dirs: Vec<PathBuf>,
    defines: Vec<(String, String)>,
}

impl Sources {
    pub fn hip() -> Self {
        Self { api: Api::Hip, ..Self::default() }
    }

    pub fn include(&mut self, dir: &Path) {
        self.include_dirs.push(dir.into());
    }

    pub fn define(&mut self, name: &str, value: Option<&str>) {
        self.defines.push((name.into(), value.unwrap_or("1").into()));
    }

    pub fn platform(&self) -> Result<Option<HipPlatform>> {
        (self.api == Api::Hip).then(HipPlatform::of_dependency).transpose()
    }

    pub fn toolkit(&self) -> Result<Toolkit> {
        match self.api {
            Api::Cuda => Toolkit::cuda(),
            Api::Hip => Toolkit::hip(),
        }
    }

    /// The toolkit whose compiler and runtime serve these sources, which for HIP on NVIDIA is CUDA.
    pub fn compiling_toolkit(&self) -> Result<Toolkit> {
        if self.platform()? == Some(HipPlatform::Amd) { Toolkit::hip() } else { Toolkit::cuda() }
    }

    pub fn own_include_dirs(&self) -> Result<Vec<PathBuf>> {
        self.include_dirs.iter().map(|dir| files::absolute(dir)).collect()
    }

    /// Watches files that were read, and the user's folders, where a new header may come to hide one of them.
    pub fn watch<'a>(&self, read: impl IntoIterator<Item = &'a PathBuf>) -> Result<()> {
        let (folders, package) = (self.own_include_dirs()?, files::absolute(".".as_ref())?);
        folders.iter().try_for_each(|folder| cargo::watch_folder(folder))?;
        read.into_iter().try_for_each(|file| {
            if file.starts_with(&package) { cargo::watch_source(file) } else { cargo::watch(file) }
        })
    }

    /// The user's, then the toolkits'. CUDA's come before HIP's, which may be `/usr/include` with another CUDA in it.
    pub fn all_include_dirs(&self) -> Result<Vec<PathBuf>> {
        let mut dirs = self.own_include_dirs()?;
        dirs.extend(self.compiling_toolkit()?.include_dirs);
        if self.platform()? == Some(HipPlatform::Nvidia) {
            dirs.extend(Toolkit::hip()?.include_dirs);
        }
        Ok(dirs)
    }

    /// The user's macros, as names and values.
    pub fn defines(&self) -> Result<&[(String, String)]> {
        for (name, value) in &self.defines {
            let line = format!("#define {name} {value}");
            if line.contains(['\n', '\r']) || line.ends_with('\\') || name.is_empty() || name.contains('=') {
                bail!("{line:?} is no definition: give a name and a value apart, on one line");
            }
        }
        Ok(&self.defines)
    }

    pub fn definitions(&self) -> Result<String> {
        Ok(self.defines()?.iter().map(|(name, value)| format!("#define {name} {value}\n")).collect())
    }

    /// The user's macros, and the one by which a host compiler chooses HIP's platform.
    pub fn all_defines(&self) -> Result<Vec<(String, String)>> {
        let platform = self.platform()?.map(|platform| (platform.define().into(), "1".into()));
        Ok(platform.into_iter().chain(self.defines()?.iter().cloned()).collect())
    }

    /// What HIP's headers need before them, for a host compiler to read them as a device compiler does.
    pub fn hip_prelude(&self) -> Result<String> {
        if self.platform()? == Some(HipPlatform::Amd) {
            return Ok(include_str!("../embed/amd_on_the_host.h").into());
        }
        let is_too_old = self.platform()? == Some(HipPlatform::Nvidia)
            && Toolkit::hip()?.version < Version::new(5, 5)
            && Toolkit::cuda()?.version.major >= 12;
        Ok(if is_too_old { include_str!("../embed/removed_in_cuda_12.h") } else { "" }.into())
    }

    /// What gives a host compiler the names that a device compiler starts with, such as `float4`.
    pub fn runtime_include(&self) -> &'static str {
        match self.api {
            Api::Cuda => "#include <cuda_runtime.h>\n",
            Api::Hip => "#include <hip/hip_runtime.h>\n",
        }
    }
}

/// The package's file of this name, or else the first in one of `dirs`.
pub fn find(header: &Path, dirs: &[PathBuf]) -> Result<PathBuf> {
    let own = files::absolute(header)?;
    match if own.is_file() { Some(own) } else { files::first_in(dirs, header) } {
        Some(found) => Ok(found),
        None => bail!("{} is neither a file of this package nor in {}", header.display(), files::list(dirs)),
    }
}

/// An `#include` has no way to escape a quote.
pub fn include_line(file: &Path) -> Result<String> {
    match cargo::text(file)? {
        text if text.contains('"') => {
            bail!("C++ cannot include {text}: rename the folder or file with the quote in it")
        }
        text => Ok(format!("#include \"{text}\"\n")),
    }
}
