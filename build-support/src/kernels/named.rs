//! The files and the folders of headers that a compiler's arguments name, directly or through options files.

use crate::files;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

/// nvcc's flags whose value is a list of options files. Host compilers and clang take `@file`.
const OPTIONS_FLAGS: [&str; 2] = ["--options-file", "-optf"];
/// The flags of nvcc, GCC, clang and MSVC whose value is a folder of headers.
const FOLDER_FLAGS: [&str; 7] =
    ["--include-path", "--system-include", "-isystem", "-iquote", "-idirafter", "-I", "/I"];

#[derive(Default)]
pub struct Named {
    /// Any word that is the name of a file counts, since too many only cost a compilation.
    pub files: BTreeSet<PathBuf>,
    pub folders: BTreeSet<PathBuf>,
    options_files: BTreeSet<PathBuf>,
}

/// The variables in which the compilers take more arguments.
pub const ARGUMENT_VARIABLES: [&str; 11] = [
    "NVCC_PREPEND_FLAGS",
    "NVCC_APPEND_FLAGS",
    "INCLUDES",
    "SYSTEM_INCLUDES",
    "CUDAFE_FLAGS",
    "NVVM_FLAGS",
    "OCG_FLAGS",
    "PTXAS_FLAGS",
    "HIPCC_COMPILE_FLAGS_APPEND",
    "HIPCC_LINK_FLAGS_APPEND",
    "CL",
];
/// The variables that list folders of headers.
pub const FOLDER_VARIABLES: [&str; 2] = ["CPATH", "CPLUS_INCLUDE_PATH"];

impl Named {
    pub fn in_variables() -> Self {
        let mut named = Self::default();
        for text in ARGUMENT_VARIABLES.iter().filter_map(|name| std::env::var(name).ok()) {
            named.add_text(&text);
        }
        for list in FOLDER_VARIABLES.iter().filter_map(std::env::var_os) {
            std::env::split_paths(&list).for_each(|folder| named.add_value("-I", &folder));
        }
        named
    }

    pub fn add_arguments(&mut self, arguments: impl IntoIterator<Item: AsRef<str>>) {
        let mut flag = "";
        for argument in arguments {
            // nvcc takes lists, and passes the parts of one on to its host compiler as separate arguments.
            for word in argument.as_ref().split([',', '=']) {
                let word = word.trim_matches(['"', '\'', '\\', ' ']);
                let mut known = OPTIONS_FLAGS.iter().chain(&FOLDER_FLAGS).chain(&["@"]);
                let value = match known.find_map(|known| Some((*known, word.strip_prefix(known)?))) {
                    Some((known, rest)) => {
                        flag = known;
                        rest
                    }
                    None if word.starts_with('-') => {
                        flag = "";
                        continue;
                    }
                    None => word,
                };
                self.add_value(flag, value.trim_start().as_ref());
            }
        }
    }

    /// Arguments as they stand in a variable or an options file.
    fn add_text(&mut self, text: &str) {
        let text = if cfg!(windows) { text.replace('\\', "/") } else { text.into() };
        self.add_arguments(shlex::Shlex::new(&text));
    }

    fn add_value(&mut self, flag: &str, path: &Path) {
        if FOLDER_FLAGS.contains(&flag) {
            self.folders.extend((!path.as_os_str().is_empty()).then(|| path.into()));
        } else if path.is_file() {
            self.files.insert(path.into());
            if !flag.is_empty() && self.options_files.insert(path.into()) {
                self.add_text(&files::read(path).unwrap_or_default());
            }
        }
    }
}
