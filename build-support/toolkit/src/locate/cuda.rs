//! Where CUDA toolkits are, and what makes one complete.

use super::layout;
use super::search::{
    Needs, Search, SearchPlan, defined_number, prefixes_of, program_files, require_headers, search,
};
use crate::environment::Environment;
use crate::error::Result;
use crate::target::Target;
use crate::toolkit::Toolkit;
use crate::version::Version;
use crate::{files, libraries, programs};
use std::path::{Path, PathBuf};

static CUDA: SearchPlan = SearchPlan {
    name: "CUDA toolkit",
    floor: Version::new(11, 8),
    variables: &["CUDA_PATH", "CUDA_HOME", "CUDA_ROOT", "CUDAToolkit_ROOT"],
    sources: &[
        ("nvcc on PATH", |environment| Ok(prefixes_of(environment, "nvcc", behind_wrapper))),
        ("CONDA_PREFIX", |environment| Ok(Vec::from_iter(environment.path("CONDA_PREFIX")?))),
        ("VIRTUAL_ENV", |environment| Ok(Vec::from_iter(environment.path("VIRTUAL_ENV")?))),
        ("pkg-config", pkg_config_folders),
        ("system folders", system_folders),
    ],
    layouts: |folder, environment| layout::cuda(folder, &environment.target),
    landmarks: layout::cuda_landmarks,
    version_header: "cuda.h",
    version: |header| version_in(header, "CUDA_VERSION"),
    help: "Set CUDA_PATH to a toolkit's folder. To get one that needs no GPU and no root:\n  \
           python3 -m pip install --target DIR 'cuda-toolkit[cudart,nvcc,crt,cccl,nvvm,profiler,nvrtc]==13.0.*'\n\
           and set CUDA_PATH to DIR. To build with no toolkit, set CUDA_HIP_BINDINGS to saved bindings.",
};

/// The version that a macro states as 12040 for 12.4.
pub fn version_in(header: &str, name: &str) -> Option<Version> {
    defined_number(header, name).map(|number| Version::new(number / 1000, number % 1000 / 10))
}

pub fn cuda(environment: &Environment, needs: &Needs) -> Result<Search> {
    // The driver crate chooses for the runtime crate too, without knowing whether it is in the build.
    let inspect = |toolkit: &Toolkit| {
        Ok(check_runtime(toolkit, &environment.target).err().map(|error| error.to_string()))
    };
    search(&CUDA, environment, needs, &inspect)
}

/// Whether the runtime API can be generated from this toolkit and linked for the target.
pub fn check_runtime(toolkit: &Toolkit, target: &Target) -> Result<()> {
    require_headers(toolkit, &["cuda_runtime.h", "crt/host_config.h"])?;
    libraries::cudart(toolkit, target, false).map(drop)
}

/// The toolkit of the nvcc that a script starts. With `-v`, nvcc names its own folder before it refuses its input.
fn behind_wrapper(environment: &Environment, nvcc: &Path) -> Option<PathBuf> {
    let printed = environment.command(nvcc).args(["-v", "no-input"]).output().ok()?.stderr;
    let printed = String::from_utf8_lossy(&printed);
    let folder = Path::new(printed.lines().find_map(|line| line.strip_prefix("#$ _HERE_="))?);
    folder.parent().filter(|root| root.is_absolute() && Some(folder) != nvcc.parent()).map(PathBuf::from)
}

/// NVIDIA's modules have the version in their names (`cudart-13.0`), so they must be listed.
fn pkg_config_folders(environment: &Environment) -> Result<Vec<PathBuf>> {
    let program = environment.setting("PKG_CONFIG")?.map(PathBuf::from);
    let Some(program) = program.or_else(|| environment.programs("pkg-config").into_iter().next()) else {
        return Ok(vec![]);
    };
    for read_by_pkg_config in ["PKG_CONFIG_PATH", "PKG_CONFIG_LIBDIR"] {
        environment.setting(read_by_pkg_config)?;
    }
    let ask = |arguments: &[&str]| programs::stdout_of(environment.command(&program).args(arguments));
    let listing = ask(&["--list-all"])?;
    let names = listing.lines().filter_map(|line| line.split(' ').next());
    let mut modules: Vec<_> =
        names.filter(|name| *name == "cudart" || name.starts_with("cudart-")).map(PathBuf::from).collect();
    files::sort_by_version(&mut modules);
    let mut folders = vec![];
    for module in &modules {
        let include_dir =
            PathBuf::from(ask(&["--variable=includedir", files::name(module)])?.replace("\\ ", " "));
        folders.extend(include_dir.parent().map(PathBuf::from));
    }
    Ok(folders)
}

fn system_folders(environment: &Environment) -> Result<Vec<PathBuf>> {
    if environment.target.is_windows() {
        return program_files(environment, "NVIDIA GPU Computing Toolkit/CUDA");
    }
    let at = |path| environment.system_root.join(path);
    let versioned = files::starting_with(&at("usr/local"), "cuda-");
    Ok([vec![at("usr/local/cuda"), at("opt/cuda")], versioned, vec![at("usr")]].concat())
}
