//! Where HIP installations are, and what makes one complete.

use super::layout;
use super::search::{
    Needs, Search, SearchPlan, defined_number, prefixes_of, program_files, require_headers, search,
};
use crate::environment::Environment;
use crate::error::Result;
use crate::toolkit::{HipPlatform, Toolkit};
use crate::version::Version;
use crate::{files, libraries, programs};
use std::path::{Path, PathBuf};

const HIP: SearchPlan = SearchPlan {
    name: "HIP installation",
    floor: Version::new(5, 2),
    variables: &["HIP_PATH", "ROCM_PATH"],
    sources: &[
        ("hipconfig on PATH", hipconfig_folders),
        ("amdclang++ on PATH", amdclang_folders),
        ("system folders", system_folders),
    ],
    layouts: |folder, environment| layout::hip(folder, &environment.target),
    landmarks: |folder| vec![folder.join("include/hip")],
    version_header: "hip/hip_version.h",
    version: version_in,
    help: "Install ROCm, or libamdhip64-dev on Debian and Ubuntu, or set HIP_PATH to the folder that holds \
           include/hip. To build with no toolkit, set CUDA_HIP_BINDINGS to saved bindings.",
};

pub fn version_in(header: &str) -> Option<Version> {
    Some(Version::new(
        defined_number(header, "HIP_VERSION_MAJOR")?,
        defined_number(header, "HIP_VERSION_MINOR")?,
    ))
}

pub fn hip_platform(environment: &Environment) -> Result<HipPlatform> {
    environment.setting("HIP_PLATFORM")?.map_or(Ok(HipPlatform::Amd), HipPlatform::parse)
}

pub fn hip(environment: &Environment, platform: HipPlatform, needs: &Needs) -> Result<Search> {
    let inspect = |toolkit: &Toolkit| {
        require_headers(toolkit, &["hip/hip_runtime_api.h"])?;
        if platform == HipPlatform::Nvidia {
            return require_headers(toolkit, &["hip/nvidia_detail/nvidia_hip_runtime_api.h"]).map(|()| None);
        }
        libraries::check_major(toolkit, "amdhip64")?;
        Ok(libraries::amdhip64(toolkit, &environment.target).err().map(|error| error.to_string()))
    };
    search(&HIP, environment, needs, &inspect)
}

fn hipconfig_folders(environment: &Environment) -> Result<Vec<PathBuf>> {
    let ask = |hipconfig: &PathBuf| {
        let answer = PathBuf::from(programs::stdout_of(environment.command(hipconfig).arg("--path"))?);
        // hipconfig resolves links, so its folder would not show that a link is later pointed at another release.
        let is_same = |prefix: &&Path| prefix.canonicalize().is_ok_and(|real| real == answer);
        Ok(hipconfig.ancestors().nth(2).filter(is_same).unwrap_or(&answer).to_path_buf())
    };
    environment.programs("hipconfig").iter().take(1).map(ask).collect()
}

fn amdclang_folders(environment: &Environment) -> Result<Vec<PathBuf>> {
    let outside_llvm = |prefix: PathBuf| {
        prefix
            .ancestors()
            .find(|folder| !["llvm", "lib"].contains(&files::name(folder)))
            .map(Path::to_path_buf)
    };
    Ok(prefixes_of(environment, "amdclang++", |_, _| None).into_iter().filter_map(outside_llvm).collect())
}

fn system_folders(environment: &Environment) -> Result<Vec<PathBuf>> {
    if environment.target.is_windows() {
        return program_files(environment, "AMD/ROCm");
    }
    let at = |path| environment.system_root.join(path);
    Ok([vec![at("opt/rocm")], files::starting_with(&at("opt"), "rocm-"), vec![at("usr")]].concat())
}
