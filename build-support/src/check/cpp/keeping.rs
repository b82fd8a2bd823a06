//! Keeps a compilation's answers until its sources or the questions change, by the cache that `Kernels` has.

use super::compilation::Compilation;
use super::inventory::Owner;
use super::question::Question;
use crate::compile::settings::Output;
use crate::compile::snapshots::digest;
use crate::compile::step::{Draft, Step, Work};
use cuda_hip_toolkit::{Result, cargo, files, programs};
use std::process::Stdio;

impl Compilation {
    /// Sets `text`. A compilation of a whole header is scanned already, since its questions come from that, and is not kept.
    pub fn answer(&mut self, questions: &[Question], describe: &str) -> Result<()> {
        if self.files.is_empty() {
            return self.ask(questions, describe);
        }
        let Some(device) = self.compiler.device.clone() else {
            self.scan(&|_| Owner::Other, false)?;
            cargo::watch_read(self.inventory.files.iter().filter(|file| file.is_file()))?;
            return self.ask(questions, describe);
        };
        let (draft, source) = (Draft::of(self.stem.join("answers")), self.stem.join("source.cu"));
        files::write(&source, &self.source)?;
        let mut command = device.variant.compiler.listing(Output::Library, &draft)?;
        command.arg(&source);
        let key = digest((env!("CUDA_HIP_BUILDERS_BUILD"), questions, describe));
        let step =
            Step { command, draft, inputs: [&self.files[..], &[source]].concat(), work: Work::Ask { key } };
        device.variant.cache.make(&step, || {
            // The scan comes first, because it reports a missing header once, and the listing once for each pass.
            self.scan(&|_| Owner::Other, false)?;
            programs::run(programs::copy_of(&step.command).stdout(Stdio::null()))?;
            self.ask(questions, describe)?;
            files::write(&step.draft.file(), &self.text).map(|()| String::new())
        })?;
        self.text = files::read(&step.draft.output)?;
        Ok(())
    }
}
