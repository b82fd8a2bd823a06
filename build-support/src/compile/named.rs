//! The files, folders and libraries that a compiler's arguments name, directly or through options files.

use cuda_hip_toolkit::files;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

/// nvcc's flags whose value is a list of options files. Host compilers and clang take `@file`.
const OPTIONS_FLAGS: [&str; 2] = ["--options-file", "-optf"];
/// The flags of nvcc, GCC, clang and MSVC whose value is a folder of headers.
const FOLDER_FLAGS: [&str; 7] =
    ["--include-path", "--system-include", "-isystem", "-iquote", "-idirafter", "-I", "/I"];

/// Those whose value is a folder of libraries, and the name of one. A longer flag stands before one that it starts with.
const LIBRARY_FLAGS: [&str; 4] = ["--library-path", "-L", "--library", "-l"];

#[derive(Default)]
pub struct Named {
    /// Any word that is the name of a file counts, since too many only cost a compilation.
    pub files: BTreeSet<PathBuf>,
    /// Of headers.
    pub folders: BTreeSet<PathBuf>,
    pub library_folders: BTreeSet<PathBuf>,
    libraries: BTreeSet<String>,
    options_files: BTreeSet<PathBuf>,
}

/// The variables in which the compilers take more arguments.
const ARGUMENT_VARIABLES: [&str; 12] = [
    "LIBRARIES",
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
const FOLDER_VARIABLES: [&str; 2] = ["CPATH", "CPLUS_INCLUDE_PATH"];

/// What the compilers and their stages read from the environment. No option lists these, so they are kept by hand.
pub fn variables() -> impl Iterator<Item = &'static str> {
    let others = [
        "LIBRARY_PATH",
        "HIP_CLANG_PATH",
        "HIP_DEVICE_LIB_PATH",
        "DEVICE_LIB_PATH",
        "HIP_PATH",
        "ROCM_PATH",
        "C_INCLUDE_PATH",
        "SOURCE_DATE_EPOCH",
        "INCLUDE",
    ];
    ARGUMENT_VARIABLES.into_iter().chain(FOLDER_VARIABLES).chain(others)
}

impl Named {
    /// What these arguments name, with those in the compilers' variables.
    pub fn of(arguments: &[String]) -> Self {
        let mut named = Self::default();
        for text in ARGUMENT_VARIABLES.iter().filter_map(|name| std::env::var(name).ok()) {
            named.add_text(&text);
        }
        for list in FOLDER_VARIABLES.iter().filter_map(std::env::var_os) {
            std::env::split_paths(&list).for_each(|folder| named.add_value("-I", &folder));
        }
        named.library_folders.extend(std::env::var_os("LIBRARY_PATH").iter().flat_map(std::env::split_paths));
        named.add_arguments(arguments);
        named
    }

    /// Every archive that a linker could take for one of the libraries.
    pub fn archives(&self) -> impl Iterator<Item = PathBuf> {
        let files = |name: &String| match name.strip_prefix(':') {
            Some(file) => vec![file.to_owned()],
            None => vec![format!("lib{name}.a"), format!("{name}.lib")],
        };
        let places = |file: String| self.library_folders.iter().map(move |folder| folder.join(&file));
        self.libraries.iter().flat_map(files).flat_map(places).filter(|archive| archive.is_file())
    }

    fn add_arguments(&mut self, arguments: impl IntoIterator<Item: AsRef<str>>) {
        let mut flag = "";
        for argument in arguments {
            // nvcc takes lists, and passes the parts of one on to its host compiler as separate arguments.
            for word in argument.as_ref().split([',', '=']) {
                let word = word.trim_matches(['"', '\'', '\\', ' ']);
                let mut known = OPTIONS_FLAGS.iter().chain(&FOLDER_FLAGS).chain(&LIBRARY_FLAGS).chain(&["@"]);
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
        if path.as_os_str().is_empty() {
            // The value is the next word.
        } else if FOLDER_FLAGS.contains(&flag) {
            self.folders.insert(path.into());
        } else if LIBRARY_FLAGS[..2].contains(&flag) && !path.is_file() {
            self.library_folders.insert(path.into());
        } else if LIBRARY_FLAGS[2..].contains(&flag) && !path.is_file() {
            self.libraries.insert(path.to_string_lossy().into());
        } else if path.is_file() {
            self.files.insert(path.into());
            if (flag == "@" || OPTIONS_FLAGS.contains(&flag)) && self.options_files.insert(path.into()) {
                self.add_text(&files::read(path).unwrap_or_default());
            }
        }
    }
}
