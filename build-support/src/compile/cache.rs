//! Runs a compiler only if something that its output depends on has other contents than last time.
//!
//! Beside each output is a record, with the files that the compiler read and one digest of the command, those files and
//! the output. Whatever then happens to any of them, or to the record, the digest no longer fits.

use super::compiler::{Compiler, Setup};
use super::inputs::{Inputs, Scanner};
use super::named::{self, Named};
use super::portable::{self, apart_from_out_dir};
use super::snapshots::{self, Snapshots, digest};
use super::step::{Step, Work};
use super::{failures, other_builds, system_headers};
use cuda_hip_toolkit::{Result, Toolkit, cargo, error, files};
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

const RECORD: &str = "record";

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
    pub fn make(&self, step: &Step, run: impl FnOnce() -> Result<String>) -> Result<()> {
        let (record, warnings) = (record_of(step), step.draft.output.with_extension("warnings"));
        let current = || self.inputs_if_current(step).zip(files::read(&warnings).ok());
        let paths = (&*step.draft.output, &*warnings, &*record);
        let adopted = || other_builds::adopt(paths, |record| self.has_same_start(step, record), current);
        if let Some((inputs, printed)) = current().or_else(adopted) {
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
        files::write(&duration_file(step), &start.elapsed().unwrap_or_default().as_millis().to_string())?;
        text.map_or(Ok(()), |text| files::write(&record, &text))
    }

    /// A digest of the tools and of all that the step's listing has named.
    pub fn digest_of_listing(&self, step: &Step) -> Result<u64> {
        let inputs = self.listed_inputs(step)?;
        // A file that cannot be read may hold anything, so the digest is then one that no cache has seen.
        Ok(self.digest_of(&inputs).unwrap_or_else(|| digest(SystemTime::now())))
    }

    /// The files that were read to make `output`, apart from the toolkit's.
    pub fn users_files(&self, output: &Path) -> Result<Vec<PathBuf>> {
        let record = files::read(&output.with_extension(RECORD));
        let record =
            record.map_err(|_| error!("a file changed while the kernels were compiled: build again"))?;
        Ok(files_in(&record).into_iter().filter(|file| !self.scanner.is_vendors(file)).collect())
    }

    /// A quick sign that a step will have to run.
    pub fn has_new_source(&self, step: &Step) -> bool {
        !files::read(&record_of(step)).is_ok_and(|record| self.has_same_start(step, &record))
    }

    fn has_same_start(&self, step: &Step, record: &str) -> bool {
        self.start_of_record(step).is_some_and(|start| record.starts_with(&start))
    }

    /// A digest of the source and the command.
    fn start_of_record(&self, step: &Step) -> Option<String> {
        let arguments =
            step.command.get_args().map(|argument| portable::argument(&argument.to_string_lossy()));
        let command = (step.command.get_program(), Vec::from_iter(arguments));
        Some(format!("{:x} ", digest((self.contents.get(&step.inputs[0])?, command))))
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
        let names =
            |paths: &BTreeSet<PathBuf>| Vec::from_iter(paths.iter().map(|path| apart_from_out_dir(path)));
        let listings =
            Vec::from_iter(inputs.listings.iter().map(|(folder, names)| (apart_from_out_dir(folder), names)));
        Some(digest((self.tools, names(&inputs.read), contents, names(&inputs.within_reach), listings)))
    }

    /// Its start and a digest of the rest of the step, and then a line for each file that was read.
    fn record(&self, step: &Step, inputs: &Inputs, has_output: bool) -> Option<String> {
        let key = match &step.work {
            // A reading names the user's files, so one of a file that the build script wrote serves no other `OUT_DIR`.
            Work::Read { key, .. } => {
                digest((key, inputs.read.iter().find(|file| portable::is_generated(file))))
            }
            Work::Compile { epilogue: Some(epilogue), .. } => digest(&epilogue.text),
            #[cfg(feature = "check")]
            Work::Ask { key } => *key,
            _ => 0,
        };
        let output = if has_output { self.contents.get(&step.draft.output)? } else { 0 };
        let rest = digest((key, &self.system_headers, self.digest_of(inputs)?, output));
        let line = |file: &PathBuf| cargo::text(&apart_from_out_dir(file)).ok().map(String::from);
        let lines: Vec<_> = inputs.read.iter().map(line).collect::<Option<_>>()?;
        Some(format!("{}{rest:x}\n{}", self.start_of_record(step)?, lines.join("\n")))
    }

    fn inputs_if_current(&self, step: &Step) -> Option<Inputs> {
        let record = files::read(&record_of(step)).ok().filter(|record| self.has_same_start(step, record))?;
        let inputs = self.inputs(step, files_in(&record)).ok()?;
        (self.record(step, &inputs, true)? == record).then_some(inputs)
    }
}

fn record_of(step: &Step) -> PathBuf {
    step.draft.output.with_extension(RECORD)
}

fn files_in(record: &str) -> Vec<PathBuf> {
    record.lines().skip(1).map(|line| portable::in_out_dir(line.as_ref())).collect()
}

fn duration_file(step: &Step) -> PathBuf {
    step.draft.output.with_extension("milliseconds")
}

/// How long the step took when it last ran.
pub fn last_duration(step: &Step) -> Option<u64> {
    files::read(&duration_file(step)).ok()?.parse().ok()
}
