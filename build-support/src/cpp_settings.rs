//! How C++ is to be read, as every builder is told it: the vendor, the include folders and the macros.

use cuda_hip_generator::input::Toolkits;
use cuda_hip_toolkit::{Api, HipPlatform, Result, Toolkit, Version, bail, cargo, files};
use std::path::{Path, PathBuf};

#[derive(Clone, Debug, Default)]
pub struct CppSettings {
    pub api: Api,
    pub include_dirs: Vec<PathBuf>,
    defines: Vec<(String, String)>,
}

impl CppSettings {
    pub fn hip() -> Self {
        Self { api: Api::Hip, ..Self::default() }
    }

    pub fn include(&mut self, dir: &Path) {
        self.include_dirs.push(dir.into());
    }

    pub fn define(&mut self, name: &str, value: Option<&str>) {
        self.defines.push((name.into(), value.unwrap_or("1").into()));
    }

    #[cfg(feature = "kernels")]
    pub fn redefine(&mut self, name: &str, value: Option<&str>) {
        self.defines.retain(|(earlier, _)| earlier != name);
        self.define(name, value);
    }

    pub fn platform(&self) -> Result<Option<HipPlatform>> {
        (self.api == Api::Hip).then(HipPlatform::of_dependency).transpose()
    }

    pub fn toolkits(&self) -> Result<Toolkits> {
        let platform = self.platform()?;
        let main = if platform.is_some() { Toolkit::hip() } else { Toolkit::cuda() }?;
        let cuda_under_hip = (platform == Some(HipPlatform::Nvidia)).then(Toolkit::cuda).transpose()?;
        Ok(Toolkits { main, platform, cuda_under_hip })
    }

    pub fn own_include_dirs(&self) -> Result<Vec<PathBuf>> {
        self.include_dirs.iter().map(|dir| files::absolute(dir)).collect()
    }

    /// Watches the user's folders, where a new header may come to hide one that was read.
    pub fn watch_include_dirs(&self) -> Result<()> {
        self.own_include_dirs()?.iter().try_for_each(|folder| cargo::watch_folder(folder))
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

    /// The macros, as saved bindings record them.
    pub fn recorded(&self) -> impl Iterator<Item = String> {
        self.defines.iter().map(|(name, value)| format!("define {name}={value}"))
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
