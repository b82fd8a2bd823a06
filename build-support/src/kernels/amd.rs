//! The options of AMD's compilers: hipcc, and amdclang++, which hipcc only passes them to.

use super::arguments::{apart_from_the_c_library, shell_safe};
use super::compiler::{Compiler, has_debug_information};
use super::objects::Names;
use super::{Kernels, Output, architectures};
use cuda_hip_toolkit::{Environment, Language, Result, Version, bail, files, host_compiler, programs};
use std::collections::BTreeSet;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

const PER_THREAD_MACRO: &str = "HIP_API_PER_THREAD_DEFAULT_STREAM";

impl Compiler {
    pub(super) fn configure_for_amd(&mut self, kernels: &Kernels, environment: &Environment) -> Result<()> {
        let is_relocatable = kernels.relocatable_device_code && kernels.output == Output::Library;
        if is_relocatable && self.target.is_windows() {
            bail!("a library of relocatable device code for AMD needs Linux: put the sources in one file");
        }
        if matches!(kernels.output, Output::Ptx | Output::Cubin) {
            bail!("PTX and cubin are NVIDIA's formats; Output::Fatbin serves both platforms");
        }
        let variable = environment.setting("GPU_TARGETS")?.or(environment.setting("AMDGPU_TARGETS")?);
        let list = kernels.architectures.as_deref().or(variable);
        self.common
            .extend(architectures::amd_flags(list, self.toolkit.version)?.into_iter().map(OsString::from));
        self.common.extend((!self.target.is_windows()).then(|| "-fPIC".into()));
        if let Some(root) =
            self.toolkit.root.as_ref().filter(|_| files::name(&self.program).starts_with("amdclang"))
        {
            self.common.push(format!("--hip-path={}", shell_safe(root)?).into());
        }
        // clang would search /usr/include first, where another HIP may be.
        for dir in self.toolkit.include_dirs.clone().iter().filter(|dir| !dir.starts_with("/usr/include")) {
            let apart = apart_from_the_c_library(dir)?;
            self.add(&["-isystem", shell_safe(&apart)?]);
            if apart != *dir {
                self.add(&["-idirafter", shell_safe(dir)?]);
            }
        }
        self.add(if kernels.device_debug { &["-O0", "-g"] } else { &["-O3"] });
        // The per-thread macro alone would leave `<<<>>>` launches on the legacy stream, so clang is told too.
        let is_per_thread = kernels.per_thread_default_stream
            || kernels.sources.defines()?.iter().any(|(name, _)| name == PER_THREAD_MACRO)
            || self.has_flag(&[PER_THREAD_MACRO, &format!("-D{PER_THREAD_MACRO}")]);
        for (is_on, flag) in [
            (!kernels.device_debug && has_debug_information(), "-gline-tables-only"),
            (is_per_thread, "-fgpu-default-stream=per-thread"),
            // A module has one source, and with this flag it would be bitcode that no runtime loads.
            (is_relocatable, "-fgpu-rdc"),
        ] {
            self.compiling.extend(is_on.then(|| flag.into()));
        }
        self.add(&["-x", "hip"]);
        Ok(())
    }

    /// Older releases of hipcc add libraries to every link, so `-r` fails there and they must make an archive.
    /// That in turn links no device code under clang's new offload driver.
    fn links_to_an_object(&self) -> bool {
        self.toolkit.version >= Version::new(7, 0) || self.has_flag(&["--offload-new-driver"])
    }

    pub(super) fn amd_link_flags(&self) -> &'static [&'static str] {
        match self.links_to_an_object() {
            true => &["-fgpu-rdc", "--hip-link", "-no-hip-rt", "-r"],
            false => &["-fgpu-rdc", "--hip-link", "--emit-static-lib"],
        }
    }

    /// The device link's output as one object. From an archive, the linker would give it another library's kernels.
    pub(super) fn amd_linked_object(&self, linked: &Path) -> Result<PathBuf> {
        let Names { sections, symbols } = Names::in_file(linked)?;
        // The names of the sections for linked device code and for unlinked.
        if !sections.contains(".hip_fatbin") && sections.contains(".llvm.offloading") {
            bail!(
                "the compiler linked no device code: add `.flag(\"--offload-new-driver\")`, which it seems to use"
            );
        }
        let (object, script) = (linked.with_extension("o"), linked.with_extension("ld"));
        let mut command = host_compiler::find(Language::C, 0)?.to_command();
        command.args(["-r", "-nostdlib", "-Wl,-z,noexecstack,--whole-archive"]).arg(linked);
        if let Some(text) = bounds_of_kernel_table(&symbols) {
            files::write(&script, &text)?;
            command.arg("-T").arg(script);
        }
        programs::run(command.arg("-o").arg(&object))?;
        Ok(object)
    }
}

/// A linker script that defines both ends of the new offload driver's table of kernels. The object refers to the table only
/// by those names, and unless they are defined already, lld, which rustc uses, discards it.
fn bounds_of_kernel_table(symbols: &BTreeSet<String>) -> Option<String> {
    let is_table =
        |name: &&str| name.contains("offload") && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
    let table = symbols.iter().filter_map(|symbol| symbol.strip_prefix("__start_")).find(is_table)?;
    Some(format!("SECTIONS {{ {table} 0 : {{ __start_{table} = .; *({table}) __stop_{table} = .; }} }}\n"))
}
