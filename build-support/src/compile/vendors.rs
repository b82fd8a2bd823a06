//! Chooses the vendor's compiler.

use super::compiler::Compiler;
use super::hipcc::Hipcc;
use super::named;
use super::nvcc::Nvcc;
use super::settings::Settings;
use cuda_hip_toolkit::{Environment, HipPlatform, Result, cargo};

pub fn compiler_for(settings: &Settings) -> Result<Box<dyn Compiler>> {
    Ok(match settings.cpp.platform()? {
        Some(HipPlatform::Amd) => Box::new(watching(Hipcc::new, settings)?),
        Some(HipPlatform::Nvidia) | None => Box::new(watching(Nvcc::new, settings)?),
    })
}

/// Sets a compiler up, and watches the variables that have a say in it. They are watched after a failure too, which another
/// setting may mend.
pub fn watching<T>(set_up: fn(&Settings, &Environment) -> Result<T>, settings: &Settings) -> Result<T> {
    let environment = Environment::of_build_script()?;
    let compiler = set_up(settings, &environment);
    environment.watch_consulted();
    named::variables().for_each(cargo::watch_variable);
    compiler
}
