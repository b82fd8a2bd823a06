//! Runs a compiler only if something that its output depends on has other contents than last time.
//!
//! Beside each output is a record, with the files that the compiler read and one digest of the command, those files and
//! the output. Whatever then happens to any of them, or to the record, the digest no longer fits.

use super::compiler::{Compiler, Setup};
use super::inputs::{Inputs, Scanner};
use super::named::{self, Named};
use super::snapshots::{self, Snapshots, digest};
use super::step::{Step, Work};
use super::{failures, system_headers};
use cuda_hip_toolkit::{Result, Toolkit, cargo, files};
use std::collections::BTreeSet;
use std::path::PathBuf;
use std::time::SystemTime;

pub struct Cache {
    /// Of the compilers, and of the variables that they read.
    tools: u64,
    /// Of the names of the system's headers.
    system_headers: Vec<u64>,
    /// The arguments that every step has.
    arguments: Vec<String>,
    contents: Snapshots<u64>,
    scanner: Scanner,
}

impl Cache {
    pub fn new(compiler: &dyn Compiler) -> Result<Self> {
        let Setup { line, toolkit, .. } = compiler.setup();
        let arguments: Vec<_> = line.arguments().map(|argument| argument.to_string_lossy().into()).collect();
        // nvcc reaches its headers by way of its own folder.
        let mut vendor_folders = toolkit.include_dirs.clone();
        vendor_folders.extend(line.program.parent().map(PathBuf::from));
        vendor_folders.extend(Toolkit::hip().into_iter().flat_map(|hip| hip.include_dirs));
        Ok(Self {
            tools: digest((
                compiler.digest_of_programs()?,
                Vec::from_iter(named::variables().map(std::env::var_os)),
            )),
            system_headers: system_headers::watched(&compiler.search_path()?, &arguments)?,
            arguments,
            contents: Snapshots::new(|contents| digest(contents)),
            scanner: Scanner::new(vendor_folders),
        })
    }

    /// `run` is called if the output is out of date. It writes the draft, and returns the compiler's warnings.
    pub fn make(&self, step: &Step, run: &dyn Fn() -> Result<String>) -> Result<()> {
        let (record, warnings) = (record_of(step), step.draft.output.with_extension("warnings"));
        if let (Some(inputs), Ok(printed)) = (self.inputs_if_current(step), files::read(&warnings)) {
            cargo::warn(&printed);
            return inputs.watch();
        }
        cargo::exit_if_orphaned();
        files::remove(&record)?;
        files::create_dir(&step.draft.folder)?;
        let start = SystemTime::now();
        let outcome = run();
        cargo::exit_if_orphaned();

        let listed = self.listed_inputs(step);
        let outcome = outcome.and_then(|printed| step.draft.publish().map(|()| printed));
        let is_interrupted = outcome.as_ref().is_err_and(failures::is_interrupted);
        if !is_interrupted {
            step.draft.discard()?;
        }
        let out_dir = cargo::out_dir()?;
        let text = listed.as_ref().ok().and_then(|inputs| {
            let text = self.record(step, inputs, outcome.is_ok())?;
            let others = inputs.files().filter(|file| !file.starts_with(&out_dir));
            (!snapshots::any_changed_since(others, start)).then_some(text)
        });
        // Without a record nothing says what the output was made from. When clang stops at a missing header, its list
        // lacks that one.
        if text.is_none()
            || is_interrupted
            || outcome.as_ref().is_err_and(|error| error.printed().contains("file not found"))
        {
            cargo::rerun_every_time()?;
        }
        listed.iter().try_for_each(Inputs::watch)?;
        let printed = outcome?;
        cargo::warn(&printed);
        files::write(&warnings, &printed)?;
        text.map_or(Ok(()), |text| files::write(&record, &text))
    }

    /// A digest of the tools and of all that the step's listing has named.
    pub fn digest_of_listing(&self, step: &Step) -> Result<u64> {
        let inputs = self.listed_inputs(step)?;
        // A file that cannot be read may hold anything, so the digest is then one that no cache has seen.
        Ok(self.digest_of(&inputs).unwrap_or_else(|| digest(SystemTime::now())))
    }

    /// A quick sign that a step will have to run.
    pub fn has_new_source(&self, step: &Step) -> bool {
        let start = self.contents.get(&step.inputs[0]).map(|contents| format!("{contents:x} "));
        !files::read(&record_of(step))
            .is_ok_and(|record| start.is_some_and(|start| record.starts_with(&start)))
    }

    fn listed_inputs(&self, step: &Step) -> Result<Inputs> {
        let headers = if matches!(step.work, Work::Link) { vec![] } else { step.draft.listed_headers()? };
        self.inputs(step, headers)
    }

    fn inputs(&self, step: &Step, listed: Vec<PathBuf>) -> Result<Inputs> {
        let named = Named::of(&self.arguments);
        let read: BTreeSet<_> = step.inputs.iter().cloned().chain(listed).collect();
        match step.work {
            Work::Link => Ok(Inputs::of_link(read, named)),
            _ => self.scanner.inputs(&step.inputs[0], read, named),
        }
    }

    fn digest_of(&self, inputs: &Inputs) -> Option<u64> {
        let contents: Vec<_> =
            inputs.read.iter().map(|file| self.contents.get(file)).collect::<Option<_>>()?;
        Some(digest((self.tools, &inputs.read, contents, &inputs.within_reach, &inputs.listings)))
    }

    /// The source's digest and the whole step's, and then a line for each file that was read.
    fn record(&self, step: &Step, inputs: &Inputs, has_output: bool) -> Option<String> {
        let command = (step.command.get_program(), Vec::from_iter(step.command.get_args()));
        let key = match &step.work {
            Work::Read { key, .. } => *key,
            Work::Compile { epilogue: Some(epilogue), .. } => digest(&epilogue.text),
            _ => 0,
        };
        let output = if has_output { self.contents.get(&step.draft.output)? } else { 0 };
        let whole = digest((command, key, &self.system_headers, self.digest_of(inputs)?, output));
        let lines: Vec<_> = inputs.read.iter().map(|file| cargo::text(file).ok()).collect::<Option<_>>()?;
        Some(format!("{:x} {whole:x}\n{}", self.contents.get(&step.inputs[0])?, lines.join("\n")))
    }

    fn inputs_if_current(&self, step: &Step) -> Option<Inputs> {
        let record = files::read(&record_of(step)).ok().filter(|_| !self.has_new_source(step))?;
        let inputs = self.inputs(step, record.lines().skip(1).map(PathBuf::from).collect()).ok()?;
        (self.record(step, &inputs, true)? == record).then_some(inputs)
    }
}

fn record_of(step: &Step) -> PathBuf {
    step.draft.output.with_extension("record")
}
