//! Decides which compiler reads which of a check's files.

use super::compilation::{Compilation, Compiler, Role};
use super::devices;
use super::inventory::Inventory;
use super::tokens::SPACES;
use super::vendor_header::VendorHeader;
use crate::check::settings::Settings;
use crate::compile::jobs;
use crate::compile::snapshots::digest;
use cuda_hip_toolkit::{Language, Result, cargo, host_compiler};
use std::path::{Path, PathBuf};

fn has_extension(file: &Path, extensions: &[&str]) -> bool {
    file.extension()
        .is_some_and(|extension| extensions.iter().any(|known| extension.eq_ignore_ascii_case(known)))
}

fn includes(files: &[PathBuf]) -> Result<String> {
    files.iter().map(|file| cuda_hip_generator::input::include_line(file)).collect()
}

impl Settings {
    /// The compilations; and for bindings of C, the inventory as C sees it.
    pub fn units(&self, scratch: &Path) -> Result<(Vec<Compilation>, Option<Inventory>)> {
        let include_dirs = self.all_include_dirs()?;
        let files = self.headers.iter().map(|header| crate::cpp_settings::find(header, &include_dirs));
        let files = files.collect::<Result<Vec<_>>>()?;
        self.cpp.watch_include_dirs()?;
        cargo::watch_read(&files)?;
        let (sources, headers): (Vec<_>, Vec<_>) =
            files.into_iter().partition(|file| has_extension(file, &["cu", "hip", "c", "cc", "cpp", "cxx"]));
        match &self.vendor_header {
            Some(vendor_header) => self.units_of_whole(vendor_header, &headers, scratch),
            None => Ok((self.units_of_files(&headers, &sources, scratch)?, None)),
        }
    }

    fn units_of_whole(
        &self,
        header: &VendorHeader,
        files: &[PathBuf],
        scratch: &Path,
    ) -> Result<(Vec<Compilation>, Option<Inventory>)> {
        let (source, include_dirs) = (self.cpp.hip_prelude()? + &includes(files)?, self.all_include_dirs()?);
        let owner_of = |file: &Path| header.owner(&include_dirs, file);
        let mut units = vec![];
        let mut add = |compiler, source: String, role| {
            units.push(Compilation::new(compiler, scratch.join(units.len().to_string()), source, role))
        };
        add(self.host_compiler(Language::Cpp)?, source.clone(), Role::Usual);
        if let Some(name) = header.per_thread_define {
            add(self.host_compiler(Language::Cpp)?, format!("#define {name}\n{source}"), Role::PerThread);
        }
        if header.is_for_nvcc {
            add(Compiler { side: "nvcc", ..self.device_compiler()? }, source.clone(), Role::Data);
        }
        let in_c = header
            .is_c
            .then(|| self.host_compiler(Language::C)?.preprocess(&scratch.join("names"), &source, true));
        let scan = |unit: &mut Compilation| unit.scan(&owner_of, unit.compiler.extension == "cpp");
        jobs::for_each(units.iter_mut().collect(), usize::MAX, &scan)?;
        for unit in &units {
            cargo::watch_read(unit.inventory.files.iter().filter(|file| file.is_file()))?;
        }
        Ok((units, in_c.transpose()?.map(|text| Inventory::scan(&text, &owner_of))))
    }

    /// One for all the headers, and one for each source.
    fn units_of_files(
        &self,
        headers: &[PathBuf],
        sources: &[PathBuf],
        scratch: &Path,
    ) -> Result<Vec<Compilation>> {
        let has_compiler =
            self.cpp.toolkits()?.all().next().is_some_and(|toolkit| toolkit.compiler.is_some());
        let needs_device =
            headers.iter().chain(sources).any(|file| has_extension(file, &["cu", "cuh", "hip"]));
        let (compiler, start) = match has_compiler || needs_device {
            true => (self.device_compiler()?, self.cpp.runtime_include().to_owned()),
            false => {
                let start = self.cpp.hip_prelude()? + self.cpp.runtime_include() + &spaces_as_attributes();
                (self.host_compiler(Language::Cpp)?, start)
            }
        };
        let unit = |files: &[PathBuf]| {
            // Its name is the same however many other sources there are.
            let (stem, source) =
                (scratch.join(format!("{:x}", digest(files))), start.clone() + &includes(files)?);
            let mut unit = Compilation::new(compiler.copy(), stem, source, Role::Usual);
            unit.files = files.into();
            Ok(unit)
        };
        (!headers.is_empty()).then_some(headers).into_iter().chain(sources.chunks(1)).map(unit).collect()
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
        Ok(Compiler { command, side: "C++", extension: "cu", is_msvc: false, device: Some(device.into()) })
    }
}

/// For a host compiler the vendors define these words as nothing, which would hide what only the device has.
fn spaces_as_attributes() -> String {
    let define =
        |word: &&str| format!("#undef {word}\n#define {word} __attribute__(({}))\n", word.trim_matches('_'));
    format!("#ifdef __GNUC__\n{}#endif\n", String::from_iter(SPACES.iter().map(define)))
}
