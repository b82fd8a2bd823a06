//! What a user's build script has chosen for the Rust, in `Bindings` and `Kernels` alike.

use crate::patterns::matches;
use cuda_hip_toolkit::{Result, bail, cargo};

#[derive(Clone, Debug, Default, Hash)]
pub struct Choices {
    /// Patterns of the names to leave out, each with its reason.
    pub skips: Vec<(String, String)>,
    /// Names, each with its expression in C++.
    pub constants: Vec<(String, String)>,
    /// Types of C++, each with the Rust type that stands for it.
    pub mapped_types: Vec<(String, String)>,
    /// Patterns of types' names, each with a trait to derive.
    pub derives: Vec<(String, String)>,
}

fn on_one_line(text: &str) -> String {
    Vec::from_iter(text.lines().map(str::trim)).join(" ").trim().trim_end_matches(';').into()
}

impl Choices {
    pub fn skip(&mut self, name: &str, reason: &str) {
        self.skips.push((name.trim().into(), reason.trim().into()));
    }

    pub fn constant(&mut self, name: &str, expression: &str) {
        self.constants.push((name.trim().into(), on_one_line(expression)));
    }

    pub fn map_type(&mut self, in_cpp: &str, in_rust: &str) {
        self.mapped_types.push((on_one_line(in_cpp), on_one_line(in_rust)));
    }

    /// A trait may also be several with commas between them, as in `#[derive]`.
    pub fn derive(&mut self, pattern: &str, traits: impl IntoIterator<Item: AsRef<str>>) {
        for list in traits {
            let each = list.as_ref().split(',').map(str::trim).filter(|name| !name.is_empty());
            self.derives.extend(each.map(|name| (pattern.trim().into(), name.into())));
        }
    }

    /// Types and traits are pasted into generated code, so they must be no more than that.
    pub fn validate(&self) -> Result<()> {
        let is_made_of = |text: &str, others: &str| {
            !text.is_empty() && text.chars().all(|c| c.is_alphanumeric() || others.contains(c))
        };
        if let Some((skipped, _)) = self.skips.iter().find(|(_, reason)| reason.is_empty()) {
            bail!("give a reason for skipping `{skipped}`");
        }
        for (index, (in_cpp, in_rust)) in self.mapped_types.iter().enumerate() {
            if !is_made_of(in_cpp, "_:<>, *&()-") || !is_made_of(in_rust, "_:<>, *&()[];") {
                bail!("`map_type({in_cpp:?}, {in_rust:?})` takes a type of C++ and then one of Rust");
            }
            if self.mapped_types[..index].iter().any(|(earlier, _)| earlier == in_cpp) {
                bail!("`map_type` is given `{in_cpp}` twice");
            }
        }
        match self.derives.iter().find(|(_, name)| !is_made_of(name, "_:")) {
            Some((pattern, name)) => {
                bail!("`{pattern}` cannot derive {name:?}, which is not the path of a trait")
            }
            None => Ok(()),
        }
    }

    /// It is no error, because a script may map the types of both vendors, or of a header that only some GPUs include.
    pub fn warn_of_unknown_types(&self, is_known: &dyn Fn(usize) -> bool) {
        for (_, (in_cpp, _)) in self.mapped_types.iter().enumerate().filter(|(index, _)| !is_known(*index)) {
            cargo::warn(&format!("`map_type` finds no type `{in_cpp}`"));
        }
    }

    pub fn skip_reason(&self, name: &str) -> Option<&str> {
        self.skips.iter().find(|(pattern, _)| matches(pattern, name)).map(|(_, reason)| reason.as_str())
    }

    /// The constants, as saved bindings record them.
    pub fn recorded_constants(&self) -> impl Iterator<Item = String> {
        self.constants.iter().map(|(name, expression)| format!("constant {name} {expression}"))
    }

    /// The same for the rest.
    pub fn recorded(&self) -> impl Iterator<Item = String> {
        let skips = self.skips.iter().map(|(name, _)| format!("skip {name}"));
        let mapped = self.mapped_types.iter().map(|(in_cpp, in_rust)| format!("map_type {in_cpp} {in_rust}"));
        skips
            .chain(mapped)
            .chain(self.derives.iter().map(|(pattern, name)| format!("derive {pattern} {name}")))
    }
}
