//! The -sys crate that a dependent's bindings stand on.

pub mod manifest;

use crate::cpp_settings::CppSettings;
use cuda_hip_generator::input::Toolkits;
use cuda_hip_generator::output::Support;
use cuda_hip_generator::upstream::UpstreamModule;
use cuda_hip_toolkit::toolkit::{DRIVER, HIP, RUNTIME, is_exported};
use cuda_hip_toolkit::{Api, Result, cargo, error};

pub struct SysCrate {
    /// Of its `DEP_*` variables.
    prefix: &'static str,
    name: &'static str,
    pub toolkits: Toolkits,
}

impl SysCrate {
    /// The one for this API that is a direct dependency.
    pub fn of(cpp: &CppSettings) -> Result<Self> {
        let toolkits = cpp.toolkits()?;
        let crates: &[_] = match cpp.api {
            Api::Hip => &[(HIP, "hip_runtime_sys")],
            Api::Cuda => {
                &[(RUNTIME, "cuda_runtime_sys"), (DRIVER, "cuda_driver_sys"), (HIP, "hip_runtime_sys")]
            }
        };
        let found = crates.iter().find(|(prefix, _)| is_exported(prefix));
        let &(prefix, name) = found.ok_or_else(|| error!("no -sys crate is a dependency"))?;
        Ok(Self { prefix, name, toolkits })
    }

    /// Its modules, whose types bindings reuse.
    pub fn modules(&self) -> Result<Vec<UpstreamModule>> {
        UpstreamModule::exported_by(self.prefix)
    }

    pub fn support(&self) -> Result<Support> {
        let package = cargo::variable(&format!("{}CUDA_HIP_PACKAGE", self.prefix))?;
        Ok(Support::SysCrate { own_name: self.name, renamed_to: manifest::renamed(&package)? })
    }
}
