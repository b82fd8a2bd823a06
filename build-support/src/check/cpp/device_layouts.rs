//! Finds the types that a GPU sees otherwise than the host does, as under `#ifdef __CUDA_ARCH__`.

use super::answers::Native;
use super::compilation::{Compilation, compile};
use cuda_hip_toolkit::{Result, programs};

const ASSERTIONS: &str = include_str!("../../../embed/check/same_on_the_device.h");
/// The questions that it has.
const FORMS: [&str; 3] = ["CUDA_HIP_TYPE(", "CUDA_HIP_FIELD(", "CUDA_HIP_PRIVATE_FIELD("];

impl Compilation {
    /// Asserts the host's answers in each pass for a GPU. `lines` has the line that each question was answered by.
    pub fn compare_with_devices(&mut self, lines: &[Option<&String>]) -> Result<()> {
        let Some(device) = &self.compiler.device else { return Ok(()) };
        let assertion = |(line, answer): (&Option<&String>, &std::result::Result<_, _>)| {
            let line = line.filter(|line| FORMS.iter().any(|form| line.starts_with(form)))?;
            let super::answers::Answer { of_type, number, .. } = answer.as_ref().ok()?;
            let Native { size, alignment, .. } = self.answers.types[*of_type];
            let mut element = &self.answers.types[*of_type];
            while element.kind == "array" {
                element = &self.answers.types[element.parts[0]];
            }
            (size > 0).then(|| {
                line.replace('@', &format!("({number}, {size}, {alignment}, {})", element.kind == "float"))
            })
        };
        let mut assertions: Vec<_> =
            lines.iter().zip(&self.answers.by_question).map(assertion).map(Vec::from_iter).collect();
        if assertions.iter().all(Vec::is_empty) {
            return Ok(());
        }
        let mut command = programs::copy_of(&device.device_code);
        if device.host_stage.is_some() {
            command.arg("-o").arg(self.stem.with_extension("fatbin"));
        }
        let start = format!("{ASSERTIONS}{}", self.source);
        for (number, reason) in compile(command, &self.stem.with_extension("cu"), &start, &mut assertions)? {
            // Any other refusal is of a type that only the host has.
            if let (Ok(answer), true) =
                (&mut self.answers.by_question[number], reason.contains("cuda_hip_differs"))
            {
                answer.objections.push(": a GPU sees another layout than the host does".into());
            }
        }
        Ok(())
    }
}
