//! Has a compilation answer the questions.

use super::answers::PREFIX;
use super::compilation::{Compilation, Role, compile};
use super::devices::Device;
use super::question::Question;
use cuda_hip_toolkit::{Result, files, host_compiler, programs};

/// A compiler's memory grows with the number of questions in one file.
const QUESTIONS_AT_ONCE: usize = 6000;

impl Compilation {
    /// Has every question answered or refused.
    pub fn ask(&mut self, questions: &[Question], describe: &str) -> Result<()> {
        let written: Vec<_> = questions.iter().map(|question| self.candidates(question)).collect();
        let unanswered = |lines: &Option<_>| {
            Err(if lines.is_some() { "the headers do not declare it" } else { "" }.into())
        };
        self.answers.by_question = written.iter().map(unanswered).collect();
        let written: Vec<_> = written.into_iter().map(Option::unwrap_or_default).collect();
        let numbered = |(number, lines): (usize, &Vec<String>)| {
            lines.iter().map(|line| line.replace('@', &format!("{PREFIX}{number}"))).collect()
        };
        let mut candidates: Vec<Vec<_>> = written.iter().enumerate().map(numbered).collect();
        let (start, command, extension) = match self.compiler.device.as_deref() {
            Some(Device { host_stage: Some(command), .. }) => {
                (self.translate(describe, &mut candidates)?, command, "ii")
            }
            _ => (format!("{describe}{}", self.source), &self.compiler.command, self.compiler.extension),
        };
        for (part, lines) in candidates.chunks_mut(QUESTIONS_AT_ONCE).enumerate() {
            if part > 0 && lines.iter().all(Vec::is_empty) {
                continue;
            }
            let object = self.stem.with_extension("o");
            let mut command = programs::copy_of(command);
            command.args(host_compiler::output_flags(self.compiler.is_msvc, &object));
            for (number, reason) in compile(command, &self.stem.with_extension(extension), &start, lines)? {
                self.answers.by_question[part * QUESTIONS_AT_ONCE + number] = Err(reason);
            }
            self.answers.read(&files::read_bytes(&object)?)?;
        }
        for (number, question) in questions.iter().enumerate() {
            self.note_spelling(number, question);
        }
        let accepted = written.iter().zip(&candidates).map(|(all, left)| all[..left.len()].last());
        // The -sys crates bind the host's API. `Kernels` confirms a vendor's type on the device wherever a kernel has one.
        if !matches!(self.role, Role::Data) {
            self.compare_with_devices(&Vec::from_iter(accepted))?;
        }
        self.text = self.answers.text(self.compiler.side, &self.inventory.spellings);
        Ok(())
    }
}
