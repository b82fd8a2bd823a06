//! Finds the types that a GPU sees otherwise than the host does, as under `#ifdef __CUDA_ARCH__`.

use super::answers::Native;
use super::compilation::{Compilation, compile};
use super::inventory::{Inventory, Origin, marked_file};
use crate::error::Result;
use crate::files;
use crate::kernels::Device;
use std::hash::Hasher;
use std::path::Path;

const ASSERTIONS: &str = include_str!("../../embed/check/same_on_the_device.h");

impl Compilation {
    /// Asserts the host's answers in each pass for a GPU. `lines` has the line that each question was answered by.
    pub fn compare_with_devices(&mut self, lines: &[Option<&String>]) -> Result<()> {
        let Some(device) = &self.compiler.device else { return Ok(()) };
        if !self.passes_differ(device)? {
            return Ok(());
        }
        let assertion = |(line, answer): (&Option<&String>, &std::result::Result<_, _>)| {
            let line = line
                .filter(|line| line.starts_with("CUDA_HIP_TYPE(") || line.starts_with("CUDA_HIP_FIELD("))?;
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
        let mut command = files::copy_of(&device.device_code);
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

    /// Compiling for every architecture is slow, so it is left out if the user's declarations read the same in each pass.
    fn passes_differ(&self, device: &Device) -> Result<bool> {
        let file = self.stem.with_extension("cu");
        files::write(&file, &self.source)?;
        let is_users = |file: &Path| {
            let system = ["/usr/include", "/usr/lib"].map(Path::new);
            !device
                .vendor_folders
                .iter()
                .map(AsRef::as_ref)
                .chain(system)
                .any(|folder| file.starts_with(folder))
        };
        let users_text = |pass| -> Result<String> {
            let (text, mut is_kept) = (files::stdout_of(files::copy_of(pass).arg("-E").arg(&file))?, false);
            let lines = text.lines().filter(|line| {
                let marked = marked_file(line);
                is_kept = marked.map_or(is_kept, |file| is_users(file.as_ref()));
                is_kept && marked.is_none() && !line.trim().is_empty()
            });
            Ok(lines.flat_map(|line| [line, "\n"]).collect())
        };
        let declarations =
            |text: &str| Inventory::scan(&format!("# 1 \"\"\n{text}"), &|_| Origin::Other).digest.finish();
        let on_host = users_text(&device.host_pass)?;
        for pass in &device.device_passes {
            let on_device = users_text(pass)?;
            if on_device != on_host && declarations(&on_device) != declarations(&on_host) {
                return Ok(true);
            }
        }
        Ok(false)
    }
}
