//! One compilation of the user's source with the questions after it.

use super::answers::Answers;
use super::devices::Device;
use super::inventory::{Inventory, Owner};
use super::tokens::words_in;
use crate::compile::refusals;
use cuda_hip_toolkit::{Result, files, programs};
use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Arc;

/// The file that the compiler's messages place the questions in, one on each line.
const QUESTIONS_FILE: &str = "cuda-hip-questions";

const DESCRIBE: &str = include_str!("../../../embed/check/describe.h");

/// The templates that answer the questions. Each record also tells of those `members` that it has.
pub fn describe(is_hand_written: bool, members: &BTreeSet<String>) -> String {
    let each: String = members.iter().map(|name| format!(" each({name})")).collect();
    let members = if each.is_empty() { each } else { format!("#define CUDA_HIP_MEMBERS(each){each}\n") };
    format!("#define CUDA_HIP_IS_HAND_WRITTEN {is_hand_written}\n{members}{DESCRIBE}")
}

pub struct Compiler {
    /// The compiler with its options, and no input file yet.
    pub command: Command,
    /// What a fault calls this side.
    pub side: &'static str,
    pub extension: &'static str,
    pub is_msvc: bool,
    /// What else a GPU compiler can do.
    pub device: Option<Arc<Device>>,
}

impl Compiler {
    pub fn command(&self) -> Command {
        programs::copy_of(&self.command)
    }

    pub fn copy(&self) -> Self {
        Self { command: self.command(), device: self.device.clone(), ..*self }
    }

    /// `macros` keeps their definitions in the output.
    pub fn preprocess(&self, stem: &Path, source: &str, macros: bool) -> Result<String> {
        let file = stem.with_extension(self.extension);
        files::write(&file, source)?;
        let mut command =
            programs::copy_of(self.device.as_ref().map_or(&self.command, |device| &device.host_pass));
        match &self.device {
            _ if !macros => &mut command,
            Some(device) => command.arg(&device.keep_macros),
            None => command.args(if self.is_msvc { &["/Zc:preprocessor", "/PD"][..] } else { &["-dD"] }),
        };
        programs::stdout_of(command.arg("-E").arg(file))
    }
}

/// Which of the questions a unit is asked.
#[derive(Clone, Copy)]
pub enum Role {
    Usual,
    PerThread,
    /// nvcc may lay types out in its own way, but leaves calls to the host's compiler.
    Data,
}

pub struct Compilation {
    pub compiler: Compiler,
    /// Where its files go, without an extension.
    pub stem: PathBuf,
    pub source: String,
    pub role: Role,
    pub inventory: Inventory,
    /// What the names of a whole header become in code that includes it.
    expansions: BTreeMap<String, String>,
    /// Every word of the source, its headers and their macros.
    pub words: HashSet<String>,
    pub answers: Answers,
    /// The answers as the test reads them.
    pub text: String,
    /// The user's files that `source` includes. A whole header of a vendor's has none.
    pub files: Vec<PathBuf>,
}

impl Compilation {
    pub fn new(compiler: Compiler, stem: PathBuf, source: String, role: Role) -> Self {
        let (inventory, expansions, words, answers, text, files) = Default::default();
        Self { compiler, stem, source, role, inventory, expansions, words, answers, text, files }
    }

    /// `expands` also finds what each of the header's own macros stands for.
    pub fn scan(&mut self, owner_of: &dyn Fn(&Path) -> Owner, expands: bool) -> Result<()> {
        let text = self.compiler.preprocess(&self.stem, &self.source, true)?;
        self.inventory = Inventory::scan(&text, owner_of);
        self.words = words_in(&text).chain(words_in(DESCRIBE)).map(String::from).collect();
        if expands && !self.inventory.macros.is_empty() {
            let probes: String =
                self.inventory.macros.iter().map(|name| format!("CUDA_HIP_PROBE {name}\n")).collect();
            let text = self.compiler.preprocess(&self.stem, &(self.source.clone() + &probes), false)?;
            let expansions = text.split("CUDA_HIP_PROBE").skip(1).map(|expansion| {
                expansion.lines().filter(|line| !line.starts_with('#')).collect::<String>().trim().to_owned()
            });
            self.expansions = self.inventory.macros.iter().cloned().zip(expansions).collect();
        }
        Ok(())
    }

    pub fn expansion<'a>(&'a self, name: &'a str) -> &'a str {
        self.expansions.get(name).map_or(name, String::as_str)
    }
}

/// Compiles `start` and the last of each question's lines, and drops the lines that are refused until none is. It returns
/// the first reason for each question that had a refusal.
pub fn compile(
    mut command: Command,
    file: &Path,
    start: &str,
    candidates: &mut [Vec<String>],
) -> Result<BTreeMap<usize, String>> {
    command.arg(file);
    let mut reasons = BTreeMap::new();
    loop {
        let lines: Vec<_> = candidates.iter().map(|lines| lines.last().map_or("", String::as_str)).collect();
        // Text that is preprocessed already takes only the short form of `#line`.
        let line = if file.extension() == Some("ii".as_ref()) && !cfg!(windows) { "#" } else { "#line" };
        files::write(file, &format!("{start}\n{line} 1 \"{QUESTIONS_FILE}\"\n{}\n", lines.join("\n")))?;
        let Err(failure) = programs::run(&mut command) else { return Ok(reasons) };
        let mut refused = refusals::in_file(QUESTIONS_FILE, failure.printed());
        refused.retain(|number, _| lines.get(*number).is_some_and(|line| !line.is_empty()));
        if refused.is_empty() {
            return Err(failure);
        }
        for (number, reason) in refused {
            candidates[number].pop();
            reasons.entry(number).or_insert(reason);
        }
    }
}
