//! Finds and runs other programs.

use crate::error::{Error, FailedProgram, Result};
use crate::files;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

/// The program of this name in `dir`, with the ending that it has on Windows.
pub fn program_in(dir: &Path, name: &str) -> Option<PathBuf> {
    let suffixes: &[&str] = if cfg!(windows) { &[".exe", ".bat"] } else { &[""] };
    suffixes.iter().map(|suffix| dir.join(format!("{name}{suffix}"))).find(|path| path.is_file())
}

/// Runs a program to its end. A failure carries everything that it printed.
pub fn run(command: &mut Command) -> Result<Output> {
    run_reporting(command, |output| [output.stdout, output.stderr].concat())
}

/// For a program whose standard output is its product. A failure leaves that out, since it may be most of a preprocessed source.
pub fn stdout_of(command: &mut Command) -> Result<String> {
    Ok(String::from_utf8_lossy(&run_reporting(command, |output| output.stderr)?.stdout).trim().to_owned())
}

fn run_reporting(command: &mut Command, messages: fn(Output) -> Vec<u8>) -> Result<Output> {
    let program = PathBuf::from(command.get_program());
    let output = command.output().map_err(|cause| files::cannot("run", &program, cause))?;
    if !output.status.success() {
        let (status, printed) = (output.status, String::from_utf8_lossy(&messages(output)).into());
        return Err(Error::of_program(FailedProgram { program, status, printed }));
    }
    Ok(output)
}

/// `Command` is not `Clone`.
pub fn copy_of(command: &Command) -> Command {
    with_arguments_of(Command::new(command.get_program()), command)
}

/// `start`, followed by the arguments of `command` and with its variables.
pub fn with_arguments_of(mut start: Command, command: &Command) -> Command {
    start.args(command.get_args()).envs(command.get_envs().filter_map(|(name, value)| Some((name, value?))));
    start
}
