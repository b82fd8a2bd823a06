//! What a `Bindings` has been told.

use crate::cpp_settings::CppSettings;
use cuda_hip_generator::input::{Choices, Status};
use cuda_hip_generator::saved::setting_for;
use cuda_hip_toolkit::{Result, bail, files};
use std::path::PathBuf;

#[derive(Clone, Debug, Default)]
pub struct Settings {
    pub cpp: CppSettings,
    pub headers: Vec<PathBuf>,
    pub libraries: Vec<String>,
    pub flags: Vec<String>,
    /// The names of the inline functions to bind, which may end with `*`.
    pub inlined: Vec<String>,
    pub folders: Vec<PathBuf>,
    pub is_linked: bool,
    pub statuses: Vec<Status>,
    /// Each module's path, with the name that it was written under.
    pub builds_on: Vec<(String, String)>,
    pub choices: Choices,
}

impl Settings {
    pub fn validate(&self, name: &str) -> Result<()> {
        if self.headers.is_empty() {
            bail!("the bindings `{name}` have no `header`");
        }
        if self.is_linked && self.libraries.is_empty() {
            bail!("the bindings `{name}` have no `library` to `link`");
        }
        self.choices.validate()
    }

    /// As saved bindings record them. A header's folder differs between machines, and its contents are checked apart.
    pub fn recorded(&self) -> Vec<String> {
        let mut all: Vec<_> =
            self.headers.iter().map(|header| format!("header {}", files::name(header))).collect();
        all.extend(self.cpp.recorded());
        all.extend(self.libraries.iter().map(|name| format!("library {name}")));
        all.extend(self.flags.iter().filter_map(|flag| setting_for(flag)));
        all.extend(self.choices.recorded_constants());
        all.extend(self.inlined.iter().map(|name| format!("inline {name}")));
        for Status { of_type, no_library, no_symbol } in &self.statuses {
            all.push(format!("status {of_type} {no_library} {no_symbol}"));
        }
        all.extend(self.builds_on.iter().map(|(path, _)| format!("builds_on {path}")));
        all.extend(self.choices.recorded());
        all
    }
}
