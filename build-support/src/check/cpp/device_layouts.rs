//! Finds the types that a GPU sees otherwise than the host does, as under `#ifdef __CUDA_ARCH__`.

use super::answers::{Answer, Native};
use super::compilation::{Compilation, compile};
use cuda_hip_toolkit::{Result, programs};

const ASSERTIONS: &str = include_str!("../../../embed/check/same_on_the_device.h");
/// The questions that it has.
const FORMS: [&str; 3] = ["CUDA_HIP_TYPE(", "CUDA_HIP_FIELD(", "CUDA_HIP_PRIVATE_FIELD("];

impl Compilation {
    /// Asserts the host's answers in each pass for a GPU. `lines` has the line that each question was answered by.
    pub fn compare_with_devices(&mut self, lines: &[Option<&String>]) -> Result<()> {
        let Some(device) = &self.compiler.device else { return Ok(()) };
        let types = &self.answers.types;
        let assertion = |(line, answer): (&Option<&String>, &std::result::Result<Answer, _>)| {
            let (line, answer) =
                (line.filter(|line| FORMS.iter().any(|form| line.starts_with(form)))?, answer.as_ref().ok()?);
            Some(line.replace('@', &on_host(types, answer.of_type, answer.number)?))
        };
        let mut assertions: Vec<_> =
            lines.iter().zip(&self.answers.by_question).map(assertion).map(Vec::from_iter).collect();
        // No question names an instance of a template, so each is asserted under the name that the compiler has printed.
        let mut instances = vec![];
        for (index, Native { name, members, .. }) in
            types.iter().enumerate().filter(|(_, it)| !it.members.is_empty())
        {
            let field = |member: &Native| {
                Some(format!(
                    "CUDA_HIP_FIELD({}, {}, {name})",
                    on_host(types, member.parts[0], member.size)?,
                    member.name
                ))
            };
            let whole = on_host(types, index, 0).map(|layout| format!("CUDA_HIP_TYPE({layout}, {name})"));
            for line in members.iter().map(|member| field(&types[*member])).chain([whole]).flatten() {
                assertions.push(vec![line]);
                instances.push(index);
            }
        }
        if assertions.iter().all(Vec::is_empty) {
            return Ok(());
        }
        let mut command = programs::copy_of(&device.device_code);
        if device.host_stage.is_some() {
            command.arg("-o").arg(self.stem.with_extension("fatbin"));
        }
        let start = format!("{ASSERTIONS}{}", self.source);
        let refusals = compile(command, &self.stem.with_extension("cu"), &start, &mut assertions)?;
        // Any other refusal is of a type that only the host has.
        for (number, _) in refusals.into_iter().filter(|(_, reason)| reason.contains("cuda_hip_differs")) {
            match self.answers.by_question.get_mut(number) {
                Some(answer) => answer.iter_mut().for_each(|answer| {
                    answer.objections.push(": a GPU sees another layout than the host does".into())
                }),
                None => self.answers.types[instances[number - lines.len()]].differs_on_device = true,
            }
        }
        Ok(())
    }
}

/// The host's answer about a type at this offset, as the assertions take it. `None` for a type with no size.
fn on_host(types: &[Native], of_type: usize, offset: u64) -> Option<String> {
    let (Native { size, alignment, .. }, mut element) = (&types[of_type], &types[of_type]);
    while element.kind == "array" {
        element = &types[element.parts[0]];
    }
    (*size > 0).then(|| format!("({offset}, {size}, {alignment}, {})", element.kind == "float"))
}
