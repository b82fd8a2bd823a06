//! Adds the likely cause to a compiler's failure, where its own message hides that.

use crate::error::{Error, error};

/// How Rust, a shell, nvcc, GCC and clang each report a program that a signal ended.
const KILLED: [&str; 6] = [
    "failed (signal: ",
    "failed (exit status: 137)",
    "\nKilled",
    "died due to signal 9",
    "Killed signal terminated program",
    "unable to execute command: Killed",
];

pub fn is_kill(failure: &Error) -> bool {
    KILLED.iter().any(|sign| failure.0.contains(sign))
}

pub fn explained(failure: Error) -> Error {
    let text = &failure.0;
    let is_other_signal = text.contains(KILLED[0]) && !text.contains("SIGKILL");
    if (is_kill(&failure) && !is_other_signal) || text.to_lowercase().contains("out of memory") {
        return error!(
            "{text}\nThe compiler was stopped, most likely because memory ran out. Run fewer at once, with `jobs(1)` on \
             this `Kernels` or with `cargo build --jobs 1`."
        );
    }
    // glibc keeps its declarations in `bits`, as libstdc++ does in a folder below `c++`.
    let place = text.lines().find_map(|line| Some(line.split_once("): error")?.0.rsplit_once('(')?.0));
    match place.filter(|file| file.contains("/bits/") && !file.contains("/c++/")) {
        Some(file) => error!(
            "{text}\nThe first error is in the C library's own {file}, so that library is most likely too new for this \
             nvcc. Use a newer CUDA, or a host compiler with an older C library, such as conda-forge's, in CUDAHOSTCXX. \
             For a source that needs no GNU extension, `.flag(\"-U_GNU_SOURCE\").flag(\"-D_DEFAULT_SOURCE\")` may do."
        ),
        None => failure,
    }
}
