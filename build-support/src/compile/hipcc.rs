//! AMD's compilers: hipcc, and amdclang++, which hipcc only passes its arguments to.

use super::arguments::{after, apart_from_the_c_library, header, shell_safe};
use super::compiler::{Compiler, Setup};
use super::host::Host;
use super::objects::Names;
use super::pass::Pass;
use super::settings::{Output, Settings};
use super::snapshots::{digest, digest_of_program};
use super::step::Draft;
use super::{architectures, system_headers};
use cuda_hip_toolkit::libraries::{self, Linked};
use cuda_hip_toolkit::toolkit::HIP;
use cuda_hip_toolkit::{
    Environment, HipPlatform, Language, Result, Toolkit, Version, bail, files, host_compiler, programs,
};
use std::collections::BTreeSet;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;

const PER_THREAD_MACRO: &str = "HIP_API_PER_THREAD_DEFAULT_STREAM";

/// The flags by which they are told an architecture.
const ARCHITECTURE_FLAGS: [&str; 3] = ["--offload-arch=", "--amdgpu-target=", "--cuda-gpu-arch="];

/// clang does not mark these among its flags, so they are kept by hand. One that is missing only has types left out.
const LAYOUT_FLAGS: [&str; 6] = [
    "-fshort-enums",
    "-fpack-struct=",
    "-fno-signed-char",
    "-fwchar-type=",
    "-fno-signed-wchar",
    "-mms-bitfields",
];

pub struct Hipcc {
    pub setup: Setup,
}

impl Hipcc {
    pub fn new(settings: &Settings, environment: &Environment) -> Result<Self> {
        let toolkit = Toolkit::hip()?;
        let Some(program) = toolkit.compiler.clone() else {
            bail!("HIP {toolkit} has neither hipcc nor amdclang++: install one, or set HIP_PATH to ROCm")
        };
        if is_relocatable(settings) && environment.target.is_windows() {
            bail!("a library of relocatable device code for AMD needs Linux: put the sources in one file");
        }
        if matches!(settings.output, Output::Ptx | Output::Cubin) {
            bail!("PTX and cubin are NVIDIA's formats; Output::Fatbin serves both platforms");
        }
        let host = Host::choose(environment, false)?;
        let mut hipcc =
            Self { setup: Setup::new(settings, environment, &host, (HipPlatform::Amd, toolkit, program))? };
        // The host's other flags are for another compiler than clang.
        let maps = host.flags.iter().filter(|flag| flag.contains("-prefix-map="));
        hipcc.setup.line.compiling.extend(maps.map(OsString::from));
        hipcc.add_options(environment)?;
        hipcc.add_headers()?;
        Ok(hipcc)
    }

    fn add_options(&mut self, environment: &Environment) -> Result<()> {
        let Setup { settings, line, toolkit, target, .. } = &mut self.setup;
        let variable = environment.setting("GPU_TARGETS")?.or(environment.setting("AMDGPU_TARGETS")?);
        let list = settings.architectures.as_deref().or(variable);
        line.common.extend(architectures::amd_flags(list, toolkit.version)?.into_iter().map(OsString::from));
        line.common.extend((!target.is_windows()).then(|| "-fPIC".into()));
        if let Some(root) =
            toolkit.root.as_ref().filter(|_| files::name(&line.program).starts_with("amdclang"))
        {
            line.common.push(format!("--hip-path={}", shell_safe(root)?).into());
        }
        line.add(if settings.device_debug { &["-O0", "-g"] } else { &["-O3"] });
        // The per-thread macro alone would leave `<<<>>>` launches on the legacy stream, so clang is told too.
        let is_per_thread = settings.per_thread_default_stream
            || settings.cpp.defines()?.iter().any(|(name, _)| name == PER_THREAD_MACRO)
            || settings.has_flag(&[PER_THREAD_MACRO, &format!("-D{PER_THREAD_MACRO}")]);
        for (is_on, flag) in [
            (settings.has_line_information(), "-gline-tables-only"),
            (is_per_thread, "-fgpu-default-stream=per-thread"),
            (is_relocatable(settings), "-fgpu-rdc"),
        ] {
            line.compiling.extend(is_on.then(|| flag.into()));
        }
        line.add(&["-x", "hip"]);
        Ok(())
    }

    fn add_headers(&mut self) -> Result<()> {
        let Setup { settings, line, toolkit, .. } = &mut self.setup;
        // clang would search /usr/include first, where another HIP may be.
        for dir in toolkit.include_dirs.iter().filter(|dir| !dir.starts_with("/usr/include")) {
            let apart = apart_from_the_c_library(dir)?;
            line.add(&["-isystem", shell_safe(&apart)?]);
            if apart != *dir {
                line.add(&["-idirafter", shell_safe(dir)?]);
            }
        }
        settings.cpp.include_dirs.iter().try_for_each(|dir| line.include(dir))?;
        let definitions = settings.definitions()?;
        if !definitions.is_empty() {
            self.setup.line.compiling.extend(self.read_first(&definitions)?);
        }
        Ok(())
    }
}

impl Compiler for Hipcc {
    fn setup(&self) -> &Setup {
        &self.setup
    }

    fn digest_of_programs(&self) -> Result<u64> {
        // hipcc only finds a clang and runs it, and this names that one's release and folder.
        let clang = programs::stdout_of(self.setup.line.command().arg("--version"))?;
        Ok(digest((digest_of_program(&self.setup.line.program), clang)))
    }

    fn search_path(&self) -> Result<Vec<PathBuf>> {
        system_headers::printed_by(&self.setup.line, &["-v".into(), "-xc++".into()])
    }

    fn dry_run_flag(&self) -> &'static str {
        "-###"
    }

    fn passes_in(&self, commands: &str) -> Vec<Pass> {
        let mut passes = vec![];
        for line in commands.lines().filter(|line| line.contains("\"-fcuda-is-device\"")) {
            let words: Vec<_> = line.split(' ').map(|word| word.trim_matches('"')).collect();
            let (name, macro_name) = match after("-target-cpu", &words).filter(|name| name.starts_with("gfx"))
            {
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

    fn in_pass(&self, pass: &Pass) -> Command {
        let (mut command, flags) = (self.setup.line.bare(), self.setup.line.arguments());
        let names_architecture = |flag: &str| ARCHITECTURE_FLAGS.iter().any(|start| flag.starts_with(start));
        match &pass.architecture {
            Some(name) => command
                .args(flags.filter(|flag| !names_architecture(&flag.to_string_lossy())))
                .args([&format!("--offload-arch={name}"), "--cuda-device-only"]),
            None => command.args(flags).arg("--cuda-host-only"),
        };
        command
    }

    fn read_first(&self, definitions: &str) -> Result<Vec<OsString>> {
        Ok(vec!["-imacros".into(), shell_safe(&header(definitions)?)?.into()])
    }

    fn keep_macros(&self) -> OsString {
        "-dD".into()
    }

    fn print_macros(&self) -> Option<OsString> {
        Some("-dM".into())
    }

    /// clang's make rule has the host's pass alone. Every pass adds to this other list.
    fn list_headers(&self, draft: &Draft, _: bool) -> Result<Vec<OsString>> {
        let list = draft.header_list();
        let flags = ["-header-include-file", shell_safe(&list)?, "-sys-header-deps"];
        Ok(flags.iter().flat_map(|flag| ["-Xclang".into(), flag.into()]).collect())
    }

    /// Left to itself, clang makes the `cuid` in private symbols of the source's whole path and all the arguments.
    fn stage_flags(&self, stage: Output, identity: u64) -> Vec<String> {
        let flags = device_only(stage).iter().chain(&["-c"]).map(|flag| flag.to_string());
        flags.chain([format!("-cuid={identity:x}")]).collect()
    }

    fn listing(&self, stage: Output, draft: &Draft) -> Result<Command> {
        let mut listing = self.setup.line.for_source(device_only(stage));
        listing.arg("-E").args(self.list_headers(draft, false)?);
        Ok(listing)
    }

    fn prepare_for_launcher(&self, _: &mut Command, _: Output, _: &Draft) -> Result<bool> {
        Ok(true)
    }

    fn has_architectures(&self) -> bool {
        true
    }

    fn survey_flags(&self, stage: Output, _: &Draft) -> Result<Vec<String>> {
        let side = if stage == Output::Library { "--cuda-host-only" } else { "--cuda-device-only" };
        Ok(vec![side.into(), "-c".into()])
    }

    fn optimising_flags(&self) -> &'static [&'static str] {
        &["-O3", "-fgpu-rdc"]
    }

    fn most_threads(&self) -> usize {
        1
    }

    /// Relocatable code does not link once the host takes such an address, in HIP 5.2 and 7.2 alike.
    fn has_static_addresses(&self) -> bool {
        !self.setup.settings.relocatable_device_code
    }

    fn linked_extension(&self) -> Option<&'static str> {
        is_relocatable(&self.setup.settings).then_some("linked")
    }

    /// Older releases of hipcc add libraries to every link, so `-r` fails there and they must make an archive.
    /// That in turn links no device code under clang's new offload driver.
    fn device_link(&self) -> Result<(Command, Vec<PathBuf>)> {
        let Setup { settings, line, toolkit, .. } = &self.setup;
        let makes_object =
            toolkit.version >= Version::new(7, 0) || settings.has_flag(&["--offload-new-driver"]);
        let mut command = line.command();
        command.args(["-fgpu-rdc", "--hip-link"]);
        command.args(if makes_object { &["-no-hip-rt", "-r"][..] } else { &["--emit-static-lib"] });
        command.args(line.flags_without_language());
        Ok((command, vec![]))
    }

    /// The device link's output has the host's code too.
    fn objects_to_archive(&self, compiled: Vec<PathBuf>, linked: Option<PathBuf>) -> Result<Vec<PathBuf>> {
        linked.map_or(Ok(compiled), |linked| Ok(vec![as_one_object(&linked)?]))
    }

    fn runtime_libraries(&self) -> Result<Vec<Linked>> {
        if std::env::var_os(format!("{HIP}LINKED")).is_none() {
            bail!(
                "a library of HIP kernels calls libamdhip64 before `main`, so it needs the feature `link` of \
                     hip-runtime-sys. Turn that on, or make an Output::Fatbin and load it with hipModuleLoadData."
            );
        }
        Ok(vec![libraries::amdhip64(&self.setup.toolkit, &self.setup.target)?])
    }
}

/// A module has one source, and as relocatable code it would be bitcode that no runtime loads.
fn is_relocatable(settings: &Settings) -> bool {
    settings.relocatable_device_code && settings.output == Output::Library
}

fn device_only(stage: Output) -> &'static [&'static str] {
    if stage == Output::Fatbin { &["--cuda-device-only"] } else { &[] }
}

/// The device link's output as one object. From an archive, the linker would give it another library's kernels.
fn as_one_object(linked: &Path) -> Result<PathBuf> {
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

/// A linker script that defines both ends of the new offload driver's table of kernels. The object refers to the table only
/// by those names, and unless they are defined already, lld, which rustc uses, discards it.
fn bounds_of_kernel_table(symbols: &BTreeSet<String>) -> Option<String> {
    let is_table =
        |name: &&str| name.contains("offload") && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
    let table = symbols.iter().filter_map(|symbol| symbol.strip_prefix("__start_")).find(is_table)?;
    Some(format!("SECTIONS {{ {table} 0 : {{ __start_{table} = .; *({table}) __stop_{table} = .; }} }}\n"))
}
