//! Runs a compiler through a program such as ccache, and without it if that program is what fails.

use super::failures;
use super::steps::INPUTS_MACRO;
use cuda_hip_toolkit::{Result, cargo, programs};
use std::ffi::OsString;
use std::process::{Command, Output};
use std::sync::Once;

/// `inputs` is a digest of all that the compiler reads. A compiler cache has its own idea of the inputs: ccache looks at one of
/// nvcc's passes, and at no variable. With our digest among the arguments, it can serve only what was made from the same files.
pub fn run(launcher: &OsString, options: &[OsString], command: &Command, inputs: u64) -> Result<Output> {
    static FOUND_AT_FAULT: Once = Once::new();
    let inputs = format!("-D{INPUTS_MACRO}=inputs_{inputs:x}");
    let directly = || programs::run(programs::copy_of(command).arg(&inputs));
    if FOUND_AT_FAULT.is_completed() {
        return directly();
    }
    let mut start = Command::new(launcher);
    start.args(options).arg(command.get_program()).arg(&inputs);
    match programs::run(&mut programs::with_arguments_of(start, command)) {
        // sccache runs nvcc's stages itself, so each release of it knows only the releases of nvcc before it.
        Err(failure) if failure.failed_program().is_some() && !failures::is_interrupted(&failure) => {
            let output = directly()?;
            FOUND_AT_FAULT.call_once(|| {
                cargo::warn(&format!(
                    "{} fails with this GPU compiler, so kernels are compiled without it. Set CMAKE_CUDA_COMPILER_LAUNCHER or \
                     CMAKE_HIP_COMPILER_LAUNCHER to an empty value to spare the attempt.",
                    launcher.display()
                ))
            });
            Ok(output)
        }
        outcome => outcome,
    }
}
