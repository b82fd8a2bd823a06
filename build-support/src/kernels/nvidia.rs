//! The options of nvcc, for CUDA and for HIP on NVIDIA.

use super::arguments::{apart_from_the_c_library, for_host, header, shell_safe};
use super::compiler::{Compiler, has_debug_information};
use super::host::{self, Host};
use super::{Kernels, architectures};
use crate::sources::Sources;
use cuda_hip_toolkit::programs::{self, program_in};
use cuda_hip_toolkit::{Environment, HipPlatform, Result, Toolkit};
use std::ffi::OsString;
use std::path::PathBuf;
use std::process::Command;

/// What nvcc runs, from its own folder.
const NVCC_STAGES: [&str; 6] =
    ["cudafe++", "ptxas", "fatbinary", "nvlink", "nvcc.profile", "../nvvm/bin/cicc"];

impl Compiler {
    /// The host compiler that the user gives nvcc directly.
    pub(super) fn named_host_compiler(&self) -> Option<PathBuf> {
        let in_variable =
            |name| host::named_in(std::env::var(name).ok()?.split_whitespace()).map(PathBuf::from);
        let in_flags = host::named_in(self.flags.iter().filter_map(|flag| flag.to_str())).map(PathBuf::from);
        in_variable("NVCC_APPEND_FLAGS").or(in_flags).or_else(|| in_variable("NVCC_PREPEND_FLAGS"))
    }

    pub(super) fn configure_for_nvidia(
        &mut self,
        kernels: &Kernels,
        environment: &Environment,
        host: Host,
    ) -> Result<()> {
        let chosen = host.compiler.filter(|_| !self.has_flag(&["-ccbin", "--compiler-bindir"]));
        self.common.extend(chosen.iter().flat_map(|compiler| ["-ccbin".into(), compiler.into()]));
        if !host.flags.is_empty() {
            self.common.push(for_host(&host.flags));
        }
        // This takes a tenth off a small kernel's time, all in preprocessing. GCC can then no longer
        // keep its warnings out of the system's macros, so it is not for those who ask for warnings.
        if host.is_gcc && !self.flags.iter().any(|flag| flag.to_string_lossy().contains("-W")) {
            self.compiling.push(for_host(&["-ftrack-macro-expansion=0"]));
        }
        let folder = self.program.parent().unwrap_or(&self.program);
        let stages = NVCC_STAGES.iter().filter_map(|name| program_in(folder, name));
        self.stages =
            stages.chain(chosen.into_iter().chain(self.named_host_compiler()).filter_map(on_path)).collect();

        let list = kernels.architectures.as_deref().or(environment.setting("CUDAARCHS")?);
        // `--list-gpu-code` leaves out `sm_90a` and its kind.
        let help = programs::stdout_of(Command::new(&self.program).arg("--help"))?;
        self.takes_seed =
            help.contains("--frandom-seed") && !self.has_flag(&["-frandom-seed", "--frandom-seed"]);
        self.can_stop_after_syntax = help.contains("--fdevice-syntax-only");
        let nvcc = architectures::Nvcc::new(&self.program, &help, &self.target);
        self.common.extend(nvcc.flags(list, kernels.output)?.into_iter().map(OsString::from));
        let is_architecture = |flag: &&OsString| flag.to_string_lossy().contains("arch=compute_");
        self.architectures =
            match self.has_flag(&["-t=", "--threads"]) || self.flags.iter().any(|flag| flag == "-t") {
                true => 1,
                false => self.common.iter().chain(&self.flags).filter(is_architecture).count(),
            };

        self.add(&["-O3"]);
        for (is_on, flag) in
            [(kernels.device_debug, "-G"), (!kernels.device_debug && has_debug_information(), "-lineinfo")]
        {
            self.common.extend(is_on.then(|| flag.into()));
        }
        for (is_on, flag) in [
            (kernels.per_thread_default_stream, "--default-stream=per-thread"),
            (kernels.relocatable_device_code, "-rdc=true"),
        ] {
            self.compiling.extend(is_on.then(|| flag.into()));
        }
        // nvcc would otherwise take its own host's headers in a cross build.
        self.toolkit.include_dirs.clone().iter().try_for_each(|dir| self.include(dir))
    }

    pub(super) fn hip_on_nvidia(&mut self) -> Result<()> {
        Toolkit::hip()?
            .include_dirs
            .iter()
            .try_for_each(|dir| self.include(&apart_from_the_c_library(dir)?))?;
        // Some headers of HIP 5.2 test for the older name of the platform's macro.
        self.add(&["-x", "cu", "-D", HipPlatform::Nvidia.define(), "-D", "__HIP_PLATFORM_NVCC__"]);
        self.add(&["-include", shell_safe(&header(&Sources::hip().hip_prelude()?)?)?]);
        Ok(())
    }
}

/// Looked up here and not through `Environment`, because another `PATH` alone is no reason to build again.
fn on_path(program: PathBuf) -> Option<PathBuf> {
    let path = std::env::var_os("PATH").unwrap_or_default();
    let found = || std::env::split_paths(&path).find_map(|dir| program_in(&dir, program.to_str()?));
    if program.components().count() > 1 { Some(program).filter(|file| file.is_file()) } else { found() }
}
