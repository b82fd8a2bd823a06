//! The options that only some of a builder's sources get.

use cuda_hip_toolkit::{Result, error, files};
use glob::{MatchOptions, Pattern};
use std::ffi::{OsStr, OsString};
use std::path::Path;

/// The options for some of the files of a [`Kernels`](crate::Kernels), as [`for_files`](crate::Kernels::for_files) sets them.
#[derive(Clone, Debug, Default)]
pub struct FileOptions {
    pub(crate) pattern: String,
    pub(crate) architectures: Option<String>,
    pub(crate) oldest: Option<String>,
    pub(crate) defines: Vec<(String, Option<String>)>,
    pub(crate) flags: Vec<OsString>,
}

impl FileOptions {
    /// Compiles these files for this list of architectures, in place of the builder's.
    pub fn architectures(&mut self, list: &str) -> &mut Self {
        self.architectures = Some(list.into());
        self
    }

    /// Compiles these files only for those of NVIDIA's architectures that are this one, such as `"80"`, or later. If the build has
    /// none, they are left out, and `cfg(has_kernel)` does not hold for their kernels. AMD's architectures have no order, and all stay.
    pub fn at_least(&mut self, architecture: &str) -> &mut Self {
        self.oldest = Some(architecture.into());
        self
    }

    /// Defines a macro for these files, in place of any of that name that the builder defines.
    pub fn define<'a>(&mut self, name: &str, value: impl Into<Option<&'a str>>) -> &mut Self {
        self.defines.push((name.into(), value.into().map(String::from)));
        self
    }

    /// Passes one more argument to the compiler of these files, after the builder's own.
    pub fn flag(&mut self, flag: impl AsRef<OsStr>) -> &mut Self {
        self.flags.push(flag.as_ref().into());
        self
    }

    /// Whether the pattern matches a source or a folder above it. A pattern with no `/` may also match the file's name alone.
    pub(crate) fn applies_to(&self, source: &Path) -> Result<bool> {
        let text = self.pattern.trim().trim_start_matches("./").trim_end_matches('/');
        let pattern =
            Pattern::new(text).map_err(|cause| error!("`for_files({:?})`: {}", self.pattern, cause.msg))?;
        let options = MatchOptions { require_literal_separator: true, ..MatchOptions::new() };
        let (whole, package) = (files::absolute(source)?, files::absolute(".".as_ref())?);
        let forms = [&whole, whole.strip_prefix(package).unwrap_or(&whole), files::name(source).as_ref()];
        Ok(forms
            .iter()
            .flat_map(|form| form.ancestors())
            .any(|path| pattern.matches_path_with(path, options)))
    }

    /// As saved bindings record them.
    pub(crate) fn recorded(&self) -> Vec<String> {
        let defines = self
            .defines
            .iter()
            .map(|(name, value)| format!("define {name}={}", value.as_deref().unwrap_or("1")));
        let flags =
            self.flags.iter().filter_map(|flag| cuda_hip_generator::saved::setting_for(flag.to_str()?));
        // A pattern may start with a folder of this machine.
        let name = self.pattern.rsplit('/').next().unwrap_or_default();
        defines.chain(flags).map(|setting| format!("for {name} {setting}")).collect()
    }
}

#[test]
fn a_pattern_is_read_as_people_type_it() {
    let applies = |pattern: &str| {
        FileOptions { pattern: pattern.into(), ..Default::default() }
            .applies_to("kernels/new/marlin_4.cu".as_ref())
            .unwrap()
    };
    for pattern in ["kernels/new/marlin*.cu", "./kernels/**/*.cu", "marlin_?.cu", "kernels/new/", " kernels "]
    {
        assert!(applies(pattern), "{pattern}");
    }
    for pattern in ["kernels/marlin*.cu", "new/*.cu", "marlin"] {
        assert!(!applies(pattern), "{pattern}");
    }
}
