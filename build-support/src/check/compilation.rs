//! One compilation of the user's source with the questions after it.

use super::answers::{Answers, PREFIX};
use super::inventory::{Declaration, Inventory, Origin};
use super::questions::Question;
use crate::error::{Error, Result};
use crate::files;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::process::Command;

/// The file that the compiler's messages place the questions in, one on each line.
const QUESTIONS_FILE: &str = "cuda-hip-questions";

pub struct Compiler {
    /// The compiler with its options, and no input file yet.
    pub command: Command,
    /// What a fault calls this side.
    pub side: &'static str,
    pub extension: &'static str,
    pub is_msvc: bool,
}

impl Compiler {
    fn command(&self) -> Command {
        files::copy_of(&self.command, &[], None)
    }

    /// `macros` keeps their definitions in the output.
    pub fn preprocess(&self, stem: &Path, source: &str, macros: bool) -> Result<String> {
        let file = stem.with_extension(self.extension);
        files::write(&file, source)?;
        let mut command = self.command();
        if macros {
            command.args(if self.is_msvc { &["/Zc:preprocessor", "/PD"][..] } else { &["-dD"] });
        }
        files::stdout_of(command.arg("-E").arg(file))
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
    stem: PathBuf,
    source: String,
    role: Role,
    pub inventory: Inventory,
    /// What the names of a whole header become in code that includes it.
    expansions: BTreeMap<String, String>,
    pub answers: Answers,
}

impl Compilation {
    pub fn new(compiler: Compiler, stem: PathBuf, source: String, role: Role) -> Self {
        let (inventory, expansions, answers) = Default::default();
        Self { compiler, stem, source, role, inventory, expansions, answers }
    }

    pub fn scan(&mut self, origin_of: &dyn Fn(&Path) -> Origin, macros: bool) -> Result<()> {
        self.inventory =
            Inventory::scan(&self.compiler.preprocess(&self.stem, &self.source, macros)?, origin_of);
        if !self.inventory.macros.is_empty() {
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

    /// The lines to try for a question, last first.
    fn candidates(&self, number: usize, question: &Question) -> Vec<String> {
        let Question { root, module, forms, .. } = question;
        let target = self.expansion(root);
        let declaration = self.inventory.declarations.get(target);
        let is_asked = match self.role {
            Role::Usual => !question.is_per_thread,
            Role::PerThread => question.is_per_thread,
            Role::Data => !question.is_function,
        };
        if !is_asked || (question.is_optional && !matches!(declaration, Some(Declaration::Type(_)))) {
            return vec![];
        }
        let global = BTreeSet::from([String::new()]);
        let mut namespaces: Vec<_> = self.inventory.namespaces.get(root).unwrap_or(&global).iter().collect();
        namespaces.sort_by_key(|namespace| *namespace != module);
        let mut lines = vec![];
        for name in namespaces.iter().map(|namespace| format!("{namespace}{root}")) {
            let mut forms = forms.clone();
            if let Some(Declaration::Function(function)) =
                declaration.filter(|_| question.is_function && !forms.is_empty())
            {
                // The compiler accepts the cast only if one of the overloads has exactly that type.
                let cast = format!("CUDA_HIP_ADDRESS(@, static_cast<{}>(&$))", function.prototype);
                forms.insert(if self.inventory.overloaded.contains(target) { 0 } else { forms.len() }, cast);
            }
            lines.extend(
                forms.iter().map(|form| form.replace('$', &name).replace('@', &format!("{PREFIX}{number}"))),
            );
        }
        lines.reverse();
        lines
    }

    /// Compiles until no question is refused. A refused one has no answer, and the compiler's reason.
    pub fn ask(&mut self, questions: &[Question], is_exact: bool) -> Result<()> {
        let mut candidates: Vec<_> = questions
            .iter()
            .enumerate()
            .map(|(number, question)| self.candidates(number, question))
            .collect();
        let unasked = |question: &Question| {
            if question.forms.is_empty() { "the headers do not declare it" } else { "" }
        };
        self.answers.by_question = questions.iter().map(|question| Err(unasked(question).into())).collect();
        let (file, object) =
            (self.stem.with_extension(self.compiler.extension), self.stem.with_extension("o"));
        // Device passes have no use for the questions, and cannot answer some.
        let on_host = "#if !defined(__CUDA_ARCH__) && !defined(__HIP_DEVICE_COMPILE__)";
        let start = format!(
            "{on_host}\n#define CUDA_HIP_IS_EXACT {is_exact}\n{}#endif\n{}{on_host}\n#line 1 \"{QUESTIONS_FILE}\"",
            include_str!("../../embed/check/describe.h"),
            self.source
        );
        loop {
            let lines: Vec<_> =
                candidates.iter().map(|lines| lines.last().map_or("", String::as_str)).collect();
            files::write(&file, &format!("{start}\n{}\n#endif\n", lines.join("\n")))?;
            let mut command = self.compiler.command();
            match self.compiler.is_msvc {
                true => command.arg(format!("/Fo{}", object.display())),
                false => command.arg("-o").arg(&object),
            };
            let Err(failure) = files::run(command.arg("-c").arg(&file)) else { break };
            let refused: BTreeMap<_, _> = refusals(&failure)
                .into_iter()
                .filter(|(number, _)| lines.get(*number).is_some_and(|line| !line.is_empty()))
                .collect();
            if refused.is_empty() {
                return Err(failure);
            }
            for (number, reason) in refused {
                candidates[number].pop();
                if self.answers.by_question[number].as_ref().is_err_and(String::is_empty) {
                    self.answers.by_question[number] = Err(reason);
                }
            }
        }
        self.answers.read(&std::fs::read(&object).map_err(|cause| files::cannot("read", &object, cause))?)
    }
}

/// The first message about each question. Compilers write `file:12:3: error: …` or `file(12): error: …`.
fn refusals(failure: &Error) -> BTreeMap<usize, String> {
    let mut refusals = BTreeMap::new();
    for line in failure.0.lines() {
        let Some((_, place)) = line.split_once(QUESTIONS_FILE) else { continue };
        let digits: String =
            place.trim_start_matches([':', '(']).chars().take_while(char::is_ascii_digit).collect();
        let Some(number) = digits.parse::<usize>().ok().and_then(|line| line.checked_sub(1)) else {
            continue;
        };
        let reason = place.split_once("error").map(|(_, reason)| reason.trim_start_matches([':', ' ']));
        // A note may point at a sound question, as GCC's "did you mean" does.
        if reason.is_some() || !place.contains("note:") || place.contains("requested here") {
            refusals
                .entry(number)
                .or_insert_with(|| reason.unwrap_or("the compiler refuses the question").into());
        }
    }
    refusals
}
