//! Adds the likely cause to a compiler's failure, where its own message hides that.

use cuda_hip_toolkit::{Error, FailedProgram, error};
use std::process::ExitStatus;

/// How a shell, nvcc, GCC and clang each report a stage of theirs that was killed.
const STAGE_KILLED: [&str; 4] = [
    "Killed",
    "died due to signal 9",
    "Killed signal terminated program",
    "unable to execute command: Killed",
];

const SIGKILL: i32 = 9;

#[cfg(unix)]
fn signal(status: ExitStatus) -> Option<i32> {
    std::os::unix::process::ExitStatusExt::signal(&status)
}

#[cfg(not(unix))]
fn signal(_: ExitStatus) -> Option<i32> {
    None
}

/// Whether the compiler or one of its stages got `SIGKILL`, as when memory runs out. A shell exits with 128 and the signal.
fn is_killed(FailedProgram { status, printed, .. }: &FailedProgram) -> bool {
    let [by_shell, by_compilers @ ..] = STAGE_KILLED;
    signal(*status) == Some(SIGKILL)
        || status.code() == Some(128 + SIGKILL)
        || printed.lines().any(|line| line.starts_with(by_shell))
        || by_compilers.iter().any(|report| printed.contains(report))
}

/// Whether a signal ended the compiler, whose stages may then still be running.
pub fn is_interrupted(failure: &Error) -> bool {
    failure.failed_program().is_some_and(|failed| signal(failed.status).is_some() || is_killed(failed))
}

pub fn explained(failure: Error) -> Error {
    let Some(failed) = failure.failed_program() else { return failure };
    if is_killed(failed) || failed.printed.to_lowercase().contains("out of memory") {
        return error!(
            "{failure}\nThe compiler was stopped, most likely because memory ran out. Run fewer at once, with `jobs(1)` on \
             this `Kernels` or with `cargo build --jobs 1`."
        );
    }
    // glibc keeps its declarations in `bits`, as libstdc++ does in a folder below `c++`.
    let place =
        failed.printed.lines().find_map(|line| Some(line.split_once("): error")?.0.rsplit_once('(')?.0));
    match place.filter(|file| file.contains("/bits/") && !file.contains("/c++/")) {
        Some(file) => error!(
            "{failure}\nThe first error is in the C library's own {file}, so that library is most likely too new for this \
             nvcc. Use a newer CUDA, or a host compiler with an older C library, such as conda-forge's, in CUDAHOSTCXX. \
             For a source that needs no GNU extension, `.flag(\"-U_GNU_SOURCE\").flag(\"-D_DEFAULT_SOURCE\")` may do."
        ),
        None => failure,
    }
}
