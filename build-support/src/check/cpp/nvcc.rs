//! Keeps the questions away from nvcc's front end.
//!
//! That writes C++ out again for the host's compiler, and misspells the types that have no name. So nvcc translates the
//! source alone, and the questions are added to its result with their macros expanded.

use super::compilation::Compilation;
use cuda_hip_toolkit::{Result, bail, files, programs};

const MARK: &str = "CUDA_HIP_NEXT_PART";

impl Compilation {
    /// Returns the source and then `describe` as the host's compiler takes them, and expands the candidates.
    pub fn translate(&self, describe: &str, candidates: &mut [Vec<String>]) -> Result<String> {
        let (includes, templates): (Vec<_>, Vec<_>) =
            describe.lines().partition(|line| line.starts_with("#include"));
        let (includes, source) = (includes.join("\n"), &self.source);
        let (file, translated) = (self.stem.with_extension("cu"), self.stem.with_extension("ii"));
        files::write(&file, &format!("{includes}\n{source}"))?;
        programs::run(self.compiler.command().arg("-cuda").arg(&file).arg("-o").arg(&translated))?;

        let lines: String = candidates.iter().flatten().map(|line| format!("{MARK} {line}\n")).collect();
        let text = format!("{includes}\n{MARK}\n{}\n{MARK}\n{source}{lines}", templates.join("\n"));
        let text = self.compiler.preprocess(&self.stem, &text, false)?;
        let on_one_line =
            |part: &str| Vec::from_iter(part.lines().filter(|line| !line.starts_with('#'))).join(" ");
        let parts: Vec<_> = text.split(MARK).collect();
        if parts.len() != 3 + candidates.iter().flatten().count() {
            bail!("a macro of the source has swallowed a question in {}", file.display());
        }
        for (line, part) in candidates.iter_mut().flatten().zip(&parts[3..]) {
            *line = on_one_line(part);
        }
        Ok(format!("{}\n{}", files::read(&translated)?, on_one_line(parts[1])))
    }
}
