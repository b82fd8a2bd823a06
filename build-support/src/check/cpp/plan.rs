//! Decides which compiler reads which of a check's files.

use super::compilation::{Compilation, Compiler, Role};
use super::devices;
use super::inventory::{Inventory, Owner};
use super::tokens::SPACES;
use crate::check::settings::Settings;
use crate::compile::jobs;
use cuda_hip_toolkit::{Language, Result, cargo, host_compiler};
use std::path::{Path, PathBuf};

fn has_extension(file: &Path, extensions: &[&str]) -> bool {
    file.extension()
        .is_some_and(|extension| extensions.iter().any(|known| extension.eq_ignore_ascii_case(known)))
}

impl Settings {
    /// The compilations, each with its inventory; and for bindings of C, the inventory as C sees it.
    pub fn units(&self, scratch: &Path) -> Result<(Vec<Compilation>, Option<Inventory>)> {
        let include_dirs = self.all_include_dirs()?;
        let files = self
            .headers
            .iter()
            .map(|header| crate::cpp_settings::find(header, &include_dirs))
            .collect::<Result<Vec<_>>>()?;
        let (sources, headers): (Vec<_>, Vec<_>) =
            files.iter().partition(|file| has_extension(file, &["cu", "hip", "c", "cc", "cpp", "cxx"]));
        let includes = |files: &[&PathBuf]| {
            files.iter().map(|file| cuda_hip_generator::input::include_line(file)).collect::<Result<String>>()
        };
        let mut units = vec![];
        let mut add = |compiler, source: String, role| {
            units.push(Compilation::new(compiler, scratch.join(units.len().to_string()), source, role))
        };
        let mut in_c = None;
        let owner_of = |file: &Path| {
            self.vendor_header
                .as_ref()
                .map_or(Owner::Other, |vendor_header| vendor_header.owner(&include_dirs, file))
        };

        if let Some(vendor_header) = &self.vendor_header {
            let source = self.cpp.hip_prelude()? + &includes(&headers)?;
            add(self.host_compiler(Language::Cpp)?, source.clone(), Role::Usual);
            if let Some(name) = vendor_header.per_thread_define {
                add(self.host_compiler(Language::Cpp)?, format!("#define {name}\n{source}"), Role::PerThread);
            }
            if vendor_header.is_for_nvcc {
                add(Compiler { side: "nvcc", ..self.device_compiler()? }, source.clone(), Role::Data);
            }
            if vendor_header.is_c {
                let text =
                    self.host_compiler(Language::C)?.preprocess(&scratch.join("names"), &source, true)?;
                in_c = Some(Inventory::scan(&text, &owner_of));
            }
        } else {
            let has_compiler =
                self.cpp.toolkits()?.all().next().is_some_and(|toolkit| toolkit.compiler.is_some());
            let groups = (!headers.is_empty()).then_some(&headers[..]).into_iter().chain(sources.chunks(1));
            for group in groups {
                if has_compiler || group.iter().any(|file| has_extension(file, &["cu", "cuh", "hip"])) {
                    add(
                        self.device_compiler()?,
                        self.cpp.runtime_include().to_owned() + &includes(group)?,
                        Role::Usual,
                    );
                } else {
                    add(
                        self.host_compiler(Language::Cpp)?,
                        self.cpp.hip_prelude()?
                            + self.cpp.runtime_include()
                            + &spaces_as_attributes()
                            + &includes(group)?,
                        Role::Usual,
                    );
                }
            }
        }
        self.cpp.watch_include_dirs()?;
        cargo::watch_read(&files)?;
        let scan = |unit: &mut Compilation| {
            unit.scan(&owner_of, self.vendor_header.is_some() && unit.compiler.extension == "cpp")
        };
        jobs::for_each(units.iter_mut().collect(), usize::MAX, &scan)?;
        for unit in &units {
            cargo::watch_read(unit.inventory.files.iter().filter(|file| file.is_file()))?;
        }
        Ok((units, in_c))
    }

    /// The user's, and then the toolkits'.
    fn all_include_dirs(&self) -> Result<Vec<PathBuf>> {
        let mut dirs = self.cpp.own_include_dirs()?;
        dirs.extend(self.cpp.toolkits()?.all().flat_map(|toolkit| toolkit.include_dirs.clone()));
        Ok(dirs)
    }

    fn host_compiler(&self, language: Language) -> Result<Compiler> {
        let (include_dirs, defines) =
            (self.all_include_dirs()?, [&self.cpp.toolkits()?.defines(), self.cpp.defines()?].concat());
        let tool = host_compiler::for_headers(language, 0, &include_dirs, &defines)?;
        let mut command = tool.to_command();
        command.args(&self.flags).args(host_compiler::readable_object_flags(&tool));
        if tool.is_like_clang() {
            command.arg("-ferror-limit=0");
        }
        Ok(Compiler {
            command,
            side: "C++",
            extension: language.extension(),
            is_msvc: tool.is_like_msvc(),
            device: None,
        })
    }

    fn device_compiler(&self) -> Result<Compiler> {
        let (command, device) = devices::compiler_for(&self.cpp, &self.flags)?;
        Ok(Compiler { command, side: "C++", extension: "cu", is_msvc: false, device: Some(device) })
    }
}

/// For a host compiler the vendors define these words as nothing, which would hide what only the device has.
fn spaces_as_attributes() -> String {
    let define =
        |word: &&str| format!("#undef {word}\n#define {word} __attribute__(({}))\n", word.trim_matches('_'));
    format!("#ifdef __GNUC__\n{}#endif\n", String::from_iter(SPACES.iter().map(define)))
}
