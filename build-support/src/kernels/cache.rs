//! Runs a compiler only if something that its output depends on has other contents than last time.
//!
//! Beside each output is a record of the command and of every file that it read. The record is removed before the
//! compiler starts and written after it has succeeded, so an interrupted build never leaves one beside a wrong output.

use crate::error::Result;
use crate::{cargo, files};
use std::collections::{BTreeSet, HashMap};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::{Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::{Mutex, PoisonError};
use std::time::SystemTime;

/// Another release of Rust may give other numbers, which only costs a compilation.
pub fn digest(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

/// Of a program's size and both its ends, where a linker puts its build's identity and its section table.
/// Reading all of a toolkit's programs would take longer than a small kernel does.
pub fn digest_of_program(program: &Path) -> Option<u64> {
    const END: u64 = 32 << 10;
    let (mut file, mut ends) = (std::fs::File::open(program).ok()?, vec![]);
    let size = file.metadata().ok()?.len();
    file.by_ref().take(END).read_to_end(&mut ends).ok()?;
    file.seek(SeekFrom::Start(size.saturating_sub(END))).and_then(|_| file.read_to_end(&mut ends)).ok()?;
    Some(digest((size, ends)))
}

pub struct Step {
    pub command: Command,
    pub output: PathBuf,
    /// What it is known to read. The compiler lists the rest in [`Step::depfile`], if it is asked to.
    pub inputs: Vec<PathBuf>,
    pub has_depfile: bool,
    /// Work of our own that makes the output from what the command wrote, with a digest of what else that depends on.
    pub sequel: Option<(u64, Sequel)>,
}

type Sequel = Box<dyn Fn() -> Result<()> + Send + Sync>;

impl Step {
    pub fn depfile(output: &Path) -> PathBuf {
        output.with_extension("d")
    }

    /// clang's other list, with one path on each line.
    pub fn header_list(output: &Path) -> PathBuf {
        output.with_extension("headers")
    }

    /// The headers in either list. It is an error if the compiler wrote neither.
    fn listed_headers(&self) -> Result<Vec<PathBuf>> {
        let in_rule = files::read(&Self::depfile(&self.output)).map(|rule| prerequisites(&rule));
        let Ok(list) = files::read(&Self::header_list(&self.output)) else { return in_rule };
        let paths: BTreeSet<_> = list.lines().map(|line| PathBuf::from(line.replace("\\\\", "\\"))).collect();
        Ok(paths.into_iter().chain(in_rule.unwrap_or_default()).collect())
    }

    fn record(&self) -> PathBuf {
        self.output.with_extension("record")
    }
}

pub struct Cache {
    /// Of the compilers, and of the variables that they read.
    tools: u64,
    /// Sources share most of their headers, so each is read once for as long as its date and size stay.
    seen: Mutex<HashMap<PathBuf, (SystemTime, u64, u64)>>,
}

impl Cache {
    pub fn new(tools: u64) -> Self {
        Self { tools, seen: Mutex::default() }
    }

    /// When the file was last written, and a digest of its contents.
    fn read(&self, file: &Path) -> Option<(SystemTime, u64)> {
        let metadata = file.metadata().ok()?;
        let (date, size, seen) = (metadata.modified().ok()?, metadata.len(), || {
            self.seen.lock().unwrap_or_else(PoisonError::into_inner)
        });
        let known = seen().get(file).copied().filter(|known| (known.0, known.1) == (date, size));
        let contents = known.map(|known| known.2).or_else(|| Some(digest(std::fs::read(file).ok()?)))?;
        seen().insert(file.into(), (date, size, contents));
        Some((date, contents))
    }

    /// `run` gets the command if the output is out of date, and returns the compiler's warnings.
    pub fn make(&self, step: &Step, run: &dyn Fn(&Command) -> Result<String>) -> Result<()> {
        let command = (step.command.get_program(), Vec::from_iter(step.command.get_args()));
        let key = format!("{:x}", digest((self.tools, command, step.sequel.as_ref().map(|(key, _)| key))));
        let warnings = step.output.with_extension("warnings");
        if let Some(inputs) = self.inputs_if_current(step, &key) {
            cargo::warn(&files::read(&warnings)?);
            return inputs.iter().try_for_each(|input| cargo::watch(input));
        }
        for stale in
            [&step.record(), &step.output, &Step::depfile(&step.output), &Step::header_list(&step.output)]
        {
            files::remove(stale)?;
        }
        files::write(&warnings, "")?;
        let start = SystemTime::now();
        let outcome = run(&step.command).and_then(|warnings| match &step.sequel {
            // The compiler will print the preprocessor's warnings again.
            Some((_, sequel)) => sequel().map(|()| String::new()),
            None => Ok(warnings),
        });

        let listed = if step.has_depfile { step.listed_headers() } else { Ok(vec![]) };
        // When clang stops at a missing header it still writes its list of headers, which then lacks that one.
        if listed.is_err() || outcome.as_ref().is_err_and(|failure| failure.0.contains("file not found")) {
            // A missing header could appear in any folder, so after a failure the script runs every time.
            cargo::rerun_every_time()?;
        }
        let mut inputs = step.inputs.clone();
        inputs.extend(listed.iter().flatten().cloned());
        inputs.iter().try_for_each(|input| cargo::watch(input))?;
        let printed = outcome?;
        cargo::warn(&printed);
        files::write(&warnings, &printed)?;

        // With no list of headers, or if a file changed while the compiler ran, nothing says what the output was made from.
        let end = SystemTime::now();
        let line = |file: &PathBuf| {
            let (_, contents) =
                self.read(file).filter(|(date, _)| *file == step.output || !(start..=end).contains(date))?;
            Some(format!("{contents:x} {}\n", cargo::text(file).ok()?))
        };
        match inputs
            .iter()
            .chain([&step.output])
            .map(line)
            .collect::<Option<String>>()
            .filter(|_| listed.is_ok())
        {
            Some(lines) => files::write(&step.record(), &format!("{key}\n{lines}{key}")),
            None => Ok(()),
        }
    }

    /// A quick sign that a step will have to run.
    pub fn has_new_source(&self, step: &Step) -> bool {
        let line = self.read(&step.inputs[0]).map(|(_, contents)| format!("\n{contents:x} "));
        !files::read(&step.record()).is_ok_and(|record| line.is_some_and(|line| record.contains(&line)))
    }

    /// The files that the output was made from, if none has changed. A record has its key at both ends, so that one
    /// which an interrupted build cut short is refused.
    fn inputs_if_current(&self, step: &Step, key: &str) -> Option<Vec<PathBuf>> {
        let record =
            files::read(&step.record()).ok().filter(|_| step.output.with_extension("warnings").is_file())?;
        let lines = record.strip_prefix(key)?.strip_prefix('\n')?.strip_suffix(key)?.lines();
        let unchanged = |line: &str| {
            let (contents, file) = line.split_once(' ')?;
            (u64::from_str_radix(contents, 16).ok()? == self.read(file.as_ref())?.1).then(|| file.into())
        };
        lines.map(unchanged).collect()
    }
}

/// The files that a make rule depends on: the source and its headers.
fn prerequisites(rule: &str) -> Vec<PathBuf> {
    let rule = rule.replace("\\\r\n", " ").replace("\\\n", " ").replace("\\ ", "\0").replace("\\#", "#");
    let words = rule.split_ascii_whitespace().skip_while(|word| !word.ends_with(':')).skip(1);
    // Cargo would rebuild for ever on account of a file that is not there.
    words.map(|word| PathBuf::from(word.replace('\0', " "))).filter(|path| path.is_file()).collect()
}
