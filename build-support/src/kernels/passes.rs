//! The passes that a GPU compiler makes over a source: one for each architecture, and one for the host.

// Without the feature `bindgen` no source is read.
#![cfg_attr(not(feature = "bindgen"), allow(dead_code))]

use super::arguments::{for_host, shell_safe};
use super::compiler::Compiler;
use super::step::Draft;
use cuda_hip_toolkit::{Result, bail, files, programs};
use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::Path;
use std::process::Command;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Pass {
    /// As `Kernels::architectures` takes it. The host's pass has none.
    pub architecture: Option<String>,
    /// The macros that tell the builder's passes apart, each with its value in this one.
    macros: BTreeMap<String, Option<String>>,
    /// The flags of clang's front end that change how types lie in this pass, which libclang must have too.
    pub layout_flags: Vec<String>,
}

impl Pass {
    /// As messages and documentation call it.
    pub fn title(&self) -> String {
        match &self.architecture {
            Some(number) if number.starts_with(|c: char| c.is_ascii_digit()) => format!("sm_{number}"),
            Some(name) => name.clone(),
            None => "the host".into(),
        }
    }

    /// A condition for `#if` that holds in this pass alone.
    pub fn condition(&self) -> String {
        let tests = self.macros.iter().map(|(name, value)| match value {
            Some(value) => format!("defined({name}) && {name} == {value}"),
            None => format!("!defined({name})"),
        });
        Vec::from_iter(tests).join(" && ")
    }
}

/// The flags by which AMD's compilers are told an architecture.
const AMD_ARCHITECTURE_FLAGS: [&str; 3] = ["--offload-arch=", "--amdgpu-target=", "--cuda-gpu-arch="];

/// clang does not mark these among its flags, so they are kept by hand. One that is missing only has types left out.
const LAYOUT_FLAGS: [&str; 6] = [
    "-fshort-enums",
    "-fpack-struct=",
    "-fno-signed-char",
    "-fwchar-type=",
    "-fno-signed-wchar",
    "-mms-bitfields",
];

/// Read before a source that is preprocessed for libclang.
const BUILTINS_OF_LIBCLANG: &str = include_str!("../../embed/builtins_of_libclang.h");

impl Compiler {
    /// The host's comes first. The compiler is asked, because flags, files and variables can all name architectures.
    pub fn passes(&self) -> Result<Vec<Pass>> {
        let mut command = self.command();
        command.args(&self.compiling).args(&self.flags).arg(if self.is_amd { "-###" } else { "--dryrun" });
        let source = super::arguments::header("")?.with_extension("cu");
        files::write(&source, "")?;
        let printed = programs::run(command.args(["-c", shell_safe(&source)?]))?.stderr;
        let printed = String::from_utf8_lossy(&printed);
        let devices = if self.is_amd { of_clang(&printed) } else { of_nvcc(&printed) };
        if devices.is_empty() {
            bail!(
                "cannot tell which architectures {} compiles for, from:\n{printed}",
                self.program.display()
            );
        }
        let mut passes =
            [vec![Pass { architecture: None, macros: BTreeMap::new(), ..devices[0].clone() }], devices]
                .concat();
        let names: Vec<_> = passes.iter().flat_map(|pass| pass.macros.keys().cloned()).collect();
        for pass in &mut passes {
            pass.macros =
                names.iter().map(|name| (name.clone(), pass.macros.get(name).cloned().flatten())).collect();
        }
        Ok(passes)
    }

    /// Writes to the draft what a pass compiles, with the definitions of its macros left in.
    pub fn preprocess(&self, source: &Path, pass: &Pass, draft: &Draft) -> Result<Command> {
        let mut command = self.for_libclang(pass)?;
        command.arg(self.keep_macros());
        command.args(["-o", shell_safe(&draft.file())?]).args(self.list_headers(draft, true)?);
        command.arg(shell_safe(source)?);
        Ok(command)
    }

    /// Prints the macros that are in force at the end of a pass, which MSVC cannot. What `preprocess` writes does not show
    /// what `#pragma pop_macro` brings back.
    pub fn list_macros(&self, source: &Path, pass: &Pass) -> Result<Option<Command>> {
        let mut command = self.for_libclang(pass)?;
        command.arg(if self.is_amd { "-dM".into() } else { for_host(&["-dM"]) }).arg(shell_safe(source)?);
        Ok((self.is_amd || !self.target.is_windows()).then_some(command))
    }

    /// The preprocessor of a pass, for text that libclang is to read.
    fn for_libclang(&self, pass: &Pass) -> Result<Command> {
        let mut command = self.in_pass(pass);
        command.arg("-E").args(self.read_first(BUILTINS_OF_LIBCLANG)?);
        Ok(command)
    }

    /// The flag that leaves the definitions of macros in the preprocessor's output.
    pub(super) fn keep_macros(&self) -> OsString {
        if self.is_amd {
            "-dD".into()
        } else {
            for_host(&[if self.target.is_windows() { "-d1PP" } else { "-dD" }])
        }
    }

    /// The compiler, set to make only this pass when it is given `-E`.
    pub(super) fn in_pass(&self, pass: &Pass) -> Command {
        let mut command = self.bare_command();
        let flags = self.common.iter().chain(&self.compiling).chain(&self.flags);
        if self.is_amd {
            let names_architecture =
                |flag: &str| AMD_ARCHITECTURE_FLAGS.iter().any(|start| flag.starts_with(start));
            match &pass.architecture {
                Some(name) => command
                    .args(flags.filter(|flag| !names_architecture(&flag.to_string_lossy())))
                    .args([&format!("--offload-arch={name}"), "--cuda-device-only"]),
                None => command.args(flags).arg("--cuda-host-only"),
            };
        } else {
            // nvcc preprocesses for its first architecture alone, so the host's compiler is given this pass's macros.
            let mut own = vec![];
            for (name, value) in &pass.macros {
                own.push(format!("-U{name}"));
                own.extend(value.as_ref().map(|value| format!("-D{name}={value}")));
            }
            command.args(flags).arg(for_host(&own));
        }
        command
    }
}

/// nvcc prints a preprocessor's command for each pass, and after it the command of `cicc`, which names the architecture.
fn of_nvcc(commands: &str) -> Vec<Pass> {
    let (mut passes, mut macros) = (vec![], BTreeMap::new());
    for line in commands.lines() {
        let words: Vec<_> = line.split(' ').map(|word| word.trim_matches('"')).collect();
        if words.contains(&"-E") {
            let defined = words.iter().filter_map(|word| word.strip_prefix("-D"));
            let pairs = defined.map(|definition| definition.split_once('=').unwrap_or((definition, "1")));
            macros = (pairs
                .filter(|(name, _)| name.starts_with("__CUDA_ARCH") && *name != "__CUDA_ARCH_LIST__"))
            .map(|(name, value)| (name.into(), Some(value.into())))
            .collect();
        } else if let Some(name) = after("-arch", &words).and_then(|name| name.strip_prefix("compute_"))
            && !macros.is_empty()
        {
            passes.push(Pass {
                architecture: Some(name.into()),
                macros: std::mem::take(&mut macros),
                layout_flags: vec![],
            });
        }
    }
    passes.sort_by_key(|pass| files::numbers_in(&pass.title()));
    passes
}

fn of_clang(commands: &str) -> Vec<Pass> {
    let mut passes = vec![];
    for line in commands.lines().filter(|line| line.contains("\"-fcuda-is-device\"")) {
        let words: Vec<_> = line.split(' ').map(|word| word.trim_matches('"')).collect();
        let (name, macro_name) = match after("-target-cpu", &words).filter(|name| name.starts_with("gfx")) {
            Some(name) => (name, format!("__{}__", name.replace('-', "_"))),
            None => ("amdgcnspirv", "__SPIRV__".into()),
        };
        let changes_layout = |word: &&&str| LAYOUT_FLAGS.iter().any(|start| word.starts_with(start));
        let layout_flags = words.iter().filter(changes_layout).map(|word| word.to_string()).collect();
        let pass = Pass {
            architecture: Some(name.into()),
            macros: [(macro_name, Some("1".into()))].into(),
            layout_flags,
        };
        if !passes.contains(&pass) {
            passes.push(pass);
        }
    }
    passes
}

fn after<'a>(flag: &str, words: &[&'a str]) -> Option<&'a str> {
    words.iter().skip_while(|word| **word != flag).nth(1).copied()
}
