//! The GPU compilers as `Check` runs them.

use crate::compile::compiler::Compiler;
use crate::compile::nvcc::Nvcc;
use crate::compile::settings::{Output, Settings};
use crate::compile::variant::Variant;
use crate::compile::vendors;
use crate::cpp_settings::CppSettings;
use cuda_hip_toolkit::{HipPlatform, Result};
use std::ffi::OsString;
use std::process::Command;
use std::sync::Arc;

pub struct Device {
    /// With every architecture.
    pub variant: Arc<Variant>,
    /// Given `-E`, it writes what the host's pass sees.
    pub host_pass: Command,
    /// The flag that leaves the definitions of macros in what that writes.
    pub keep_macros: OsString,
    /// It compiles a source for every architecture, and nothing for the host.
    pub device_code: Command,
    /// nvcc's host compiler, for what `nvcc -cuda` has written.
    pub host_stage: Option<Command>,
}

/// The compiler as it would read these sources, with no stage chosen, and set to spend little on device code.
pub fn compiler_for(cpp: &CppSettings, flags: &[OsString]) -> Result<(Command, Device)> {
    let mut settings =
        Settings { cpp: cpp.clone(), flags: flags.into(), output: Output::Fatbin, ..Settings::default() };
    settings.flags.extend((!settings.has_flag(&["-std", "--std"])).then(|| "-std=c++17".into()));
    settings.flags.push("-w".into());
    if cpp.platform()? == Some(HipPlatform::Amd) { hipcc(&settings) } else { nvcc(settings) }
}

fn hipcc(settings: &Settings) -> Result<(Command, Device)> {
    let variant = Variant::new(settings)?;
    let device_code =
        unoptimised(&*variant.compiler, &["--cuda-device-only", "-fsyntax-only", "-ferror-limit=0"]);
    let command = unoptimised(&*variant.compiler, &["--cuda-host-only", "-fno-lto", "-ferror-limit=0"]);
    Ok((command, Device::new(variant, device_code, None)?))
}

fn nvcc(mut settings: Settings) -> Result<(Command, Device)> {
    if settings.has_flag(&["-arch", "--gpu-architecture", "-gencode", "--generate-code"]) {
        settings.architectures = Some("OFF".into());
    }
    // Relocatable code may call what another source defines.
    settings.relocatable_device_code = true;
    let for_all = Variant::new(&settings)?;

    // PTX is for one architecture.
    let for_one = vendors::watching(Nvcc::new, &Settings { output: Output::Ptx, ..settings })?;
    let front_end_only = &Vec::from_iter(for_one.front_end_only());
    let device_code = unoptimised(&*for_all.compiler, &[&["--fatbin"], &front_end_only[..]].concat());
    let mut host_stage = for_one.setup.line.command();
    host_stage.args(for_one.setup.line.flags_without_language());
    // nvcc would have the text preprocessed a second time.
    host_stage.args((!for_one.setup.target.is_windows()).then_some("-Xcompiler=-fno-lto,-x,c++-cpp-output"));
    Ok((unoptimised(&for_one, front_end_only), Device::new(for_all, device_code, Some(host_stage))?))
}

fn unoptimised(compiler: &dyn Compiler, last: &[&str]) -> Command {
    let mut line = compiler.setup().line.clone();
    line.compiling.retain(|flag| flag != "-O3");
    let mut command = line.for_source(&[]);
    command.args(last);
    command
}

impl Device {
    fn new(variant: Arc<Variant>, device_code: Command, host_stage: Option<Command>) -> Result<Self> {
        let (host_pass, keep_macros) =
            (variant.compiler.in_pass(&variant.passes()?[0]), variant.compiler.keep_macros());
        Ok(Self { variant, host_pass, keep_macros, device_code, host_stage })
    }
}
