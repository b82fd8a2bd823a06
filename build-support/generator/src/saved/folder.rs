//! Where saved bindings are.

use cuda_hip_toolkit::{Api, Environment, HipPlatform, Result};
use std::path::{Path, PathBuf};

pub fn file_in(dir: &Path, name: &str) -> PathBuf {
    dir.join(format!("{name}.bindings"))
}

/// The folder of a package whose saved bindings serve on docs.rs.
pub const FOR_DOCS: &str = "docs-bindings";

pub fn is_on_docs_rs(environment: &Environment) -> Result<bool> {
    Ok(environment.setting("DOCS_RS")?.is_some())
}

/// The folder that `CUDA_HIP_BINDINGS` names, unless it holds only the other API's bindings. On docs.rs it is
/// otherwise the package's own.
pub fn folder_for(api: Api, environment: &Environment) -> Result<Option<PathBuf>> {
    let (cuda, hip) = (&["cuda-driver", "cuda-runtime"], &["hip-amd", "hip-nvidia"]);
    let (own, other) = if api == Api::Cuda { (cuda, hip) } else { (hip, cuda) };
    let holds = |dir: &Path, names: &[&str]| names.iter().any(|name| file_in(dir, name).exists());
    let Some(dir) = environment.path("CUDA_HIP_BINDINGS")? else {
        let package =
            std::env::var_os("CARGO_MANIFEST_DIR").map(|package| Path::new(&package).join(FOR_DOCS));
        let is_on_docs_rs = is_on_docs_rs(environment)?;
        return Ok(package.filter(|dir| is_on_docs_rs && dir.is_dir()));
    };
    Ok((holds(&dir, own) || !holds(&dir, other)).then_some(dir))
}

/// The name that tells the two HIP platforms apart.
pub fn name_for(name: &str, platform: Option<HipPlatform>) -> String {
    platform.map_or(name.into(), |platform| format!("{name}-{}", platform.name()))
}
