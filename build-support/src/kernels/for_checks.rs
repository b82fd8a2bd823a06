//! The GPU compilers as `Check` runs them.

use super::compiler::{Compiler, has_flag, without_language};
use super::{Kernels, Output};
use crate::sources::Sources;
use cuda_hip_toolkit::{HipPlatform, Result};
use std::ffi::OsString;
use std::process::Command;

pub struct Device {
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
pub fn for_checks(sources: &Sources, flags: &[OsString]) -> Result<(Command, Device)> {
    let is_amd = sources.platform()? == Some(HipPlatform::Amd);
    let names_architecture =
        !is_amd && has_flag(flags, &["-arch", "--gpu-architecture", "-gencode", "--generate-code"]);
    let mut flags = flags.to_vec();
    flags.extend((!has_flag(&flags, &["-std", "--std"])).then(|| "-std=c++17".into()));
    flags.push("-w".into());
    let compiler_of = |output| {
        let mut compiler = Compiler::new(&Kernels {
            sources: sources.clone(),
            flags: flags.clone(),
            architectures: names_architecture.then(|| "OFF".into()),
            output,
            // Relocatable code may call what another source defines.
            relocatable_device_code: !is_amd,
            ..Kernels::default()
        })?;
        compiler.compiling.retain(|flag| flag != "-O3");
        Result::Ok(compiler)
    };
    let with = |compiler: &Compiler, last: &[&str]| {
        let mut command = compiler.command();
        command.args(&compiler.compiling).args(&flags).args(last);
        command
    };
    let for_all = compiler_of(Output::Fatbin)?;
    let host_pass = for_all.in_pass(&for_all.passes()?[0]);
    let (command, device_code, host_stage) = if is_amd {
        let device_code = with(&for_all, &["--cuda-device-only", "-fsyntax-only", "-ferror-limit=0"]);
        (with(&for_all, &["--cuda-host-only", "-fno-lto", "-ferror-limit=0"]), device_code, None)
    } else {
        // PTX is for one architecture.
        let for_one = compiler_of(Output::Ptx)?;
        let mut host_stage = for_one.command();
        host_stage.args(without_language(&flags));
        // nvcc would have the text preprocessed a second time.
        host_stage.args((!for_one.target.is_windows()).then_some("-Xcompiler=-fno-lto,-x,c++-cpp-output"));
        let mut device_code = with(&for_all, &["--fatbin"]);
        device_code.args(for_all.can_stop_after_syntax.then_some("-fdevice-syntax-only"));
        (with(&for_one, &[]), device_code, Some(host_stage))
    };
    Ok((command, Device { host_pass, keep_macros: for_all.keep_macros(), device_code, host_stage }))
}
