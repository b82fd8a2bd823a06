//! C++ that is compiled after a source, some of whose lines the compiler may refuse.
//!
//! Such a line is labelled. When it fails, it is commented out and the source is compiled again. So the file that is left
//! beside the output tells which lines were refused, for as long as the output is current.

use super::refusals;
use cuda_hip_generator::input::include_line;
use cuda_hip_toolkit::{Error, Result, cargo, files};
use std::path::{Path, PathBuf};

const FILE: &str = "cuda-hip-epilogue.h";
const NO_WARNINGS: &str = "#ifdef __GNUC__\n#pragma GCC system_header\n#endif\n";
const LABEL: &str = " // Claim: ";
const REFUSED: &str = "// Refused: ";

/// One line of `code` that the compiler may refuse.
pub fn labelled(code: &str, label: &str) -> String {
    format!("{code}{LABEL}{label}")
}

pub struct Refusal {
    pub label: String,
    /// The compiler's.
    pub message: String,
}

pub struct Epilogue {
    file: PathBuf,
    pub text: String,
}

pub fn file_beside(output: &Path) -> PathBuf {
    output.with_file_name("with-epilogue").join(FILE)
}

impl Epilogue {
    /// Also returns the file to compile in place of `source`. That has the source's own name, which the compiler puts in
    /// its messages and symbols.
    pub fn after(source: &Path, text: &str, output: &Path) -> Result<(Self, PathBuf)> {
        let file = file_beside(output);
        let both = file.with_file_name(files::name(source));
        // The text names no `OUT_DIR`, so that the output serves a build that has another.
        let out_dir = cargo::out_dir()?;
        let source = match (source.strip_prefix(&out_dir), both.strip_prefix(&out_dir)) {
            (Ok(source), Ok(own)) => PathBuf::from_iter(own.iter().skip(1).map(|_| "..")).join(source),
            _ => source.into(),
        };
        files::write(&both, &(include_line(&source)? + &include_line(FILE.as_ref())?))?;
        Ok((Self { file, text: format!("{NO_WARNINGS}{text}") }, both))
    }

    /// Calls `compile` until it succeeds, or fails for a reason that is no labelled line's.
    pub fn compile<T>(&self, compile: impl Fn() -> Result<T>) -> Result<T> {
        let mut lines: Vec<_> = self.text.lines().map(String::from).collect();
        loop {
            files::write(&self.file, &(lines.join("\n") + "\n"))?;
            match compile() {
                Err(failure) if comment_out_refused(&mut lines, &failure) => {}
                outcome => return outcome,
            }
        }
    }

    /// The text that `output` was compiled with, without what was refused.
    pub fn accepted(output: &Path) -> Result<String> {
        let text = files::read(&file_beside(output))?;
        let lines = text.trim_start_matches(NO_WARNINGS).split_inclusive('\n');
        Ok(lines.filter(|line| !line.starts_with(REFUSED)).collect())
    }

    /// What was refused when `output` was compiled.
    pub fn refusals(output: &Path) -> Result<Vec<Refusal>> {
        let text = files::read(&file_beside(output))?;
        let refused = text.lines().filter_map(|line| line.strip_prefix(REFUSED)?.rsplit_once(LABEL));
        Ok(refused.map(|(message, label)| Refusal { label: label.into(), message: message.into() }).collect())
    }
}

/// Returns whether there was any such line.
fn comment_out_refused(lines: &mut [String], failure: &Error) -> bool {
    let mut has_changed = false;
    for (index, message) in refusals::in_file(FILE, failure.printed()) {
        if let Some(line) = lines.get_mut(index).filter(|line| !line.starts_with(REFUSED))
            && let Some((_, label)) = line.rsplit_once(LABEL)
        {
            *line = format!("{REFUSED}{message}{LABEL}{label}");
            has_changed = true;
        }
    }
    has_changed
}
