//! nvcc, for CUDA and for HIP on NVIDIA.

use super::architectures::NvidiaArchitectures;
use super::arguments::{after, apart_from_the_c_library, for_host, header, shell_safe};
use super::compiler::{Compiler, Setup};
use super::host::{self, Host};
use super::pass::Pass;
use super::settings::{Output, Settings};
use super::snapshots::{digest, digest_of_program};
use super::step::Draft;
use super::system_headers;
use cuda_hip_toolkit::libraries::{self, Linked};
use cuda_hip_toolkit::programs::{self, program_in};
use cuda_hip_toolkit::toolkit::{HIP, RUNTIME};
use cuda_hip_toolkit::{Api, Environment, HipPlatform, Result, Toolkit, bail, cargo, files};
use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;

/// What nvcc runs, from its own folder.
const STAGES: [&str; 6] = ["cudafe++", "ptxas", "fatbinary", "nvlink", "nvcc.profile", "../nvvm/bin/cicc"];

pub struct Nvcc {
    pub setup: Setup,
    /// The other programs whose change would change the output.
    stages: Vec<PathBuf>,
    /// What `--help` prints, which tells the options that this release has.
    help: String,
    has_architectures: bool,
}

impl Nvcc {
    pub fn new(settings: &Settings, environment: &Environment) -> Result<Self> {
        let toolkit = Toolkit::cuda()?;
        let Some(program) = toolkit.compiler.clone() else {
            bail!(
                "CUDA {toolkit} has no nvcc that runs on this machine, and another toolkit's would not match the \
                 bindings. Set CUDA_PATH to one that has: NVIDIA's installer, conda's cuda-nvcc, or wheels of 13 or later."
            )
        };
        let host = Host::choose(environment, named_host_compiler(settings).is_some())?;
        let setup = Setup::new(settings, environment, &host, (HipPlatform::Nvidia, toolkit, program))?;
        let help = programs::stdout_of(Command::new(&setup.line.program).arg("--help"))?;
        let mut nvcc = Self { setup, stages: vec![], help, has_architectures: true };
        nvcc.use_host(host);
        nvcc.add_options(environment)?;
        nvcc.add_headers()?;
        Ok(nvcc)
    }

    fn use_host(&mut self, host: Host) {
        let Setup { settings, line, .. } = &mut self.setup;
        let chosen = host.compiler.filter(|_| !settings.has_flag(&["-ccbin", "--compiler-bindir"]));
        line.common.extend(chosen.iter().flat_map(|compiler| ["-ccbin".into(), compiler.into()]));
        if !host.flags.is_empty() {
            line.common.push(for_host(&host.flags));
        }
        // This takes a tenth off a small kernel's time, all in preprocessing. GCC can then no longer
        // keep its warnings out of the system's macros, so it is not for those who ask for warnings.
        if host.is_gcc && !line.flags.iter().any(|flag| flag.to_string_lossy().contains("-W")) {
            line.compiling.push(for_host(&["-ftrack-macro-expansion=0"]));
        }
        let folder = line.program.parent().unwrap_or(&line.program);
        let hosts = chosen.into_iter().chain(named_host_compiler(settings)).filter_map(on_path);
        self.stages = STAGES.iter().filter_map(|name| program_in(folder, name)).chain(hosts).collect();
    }

    fn add_options(&mut self, environment: &Environment) -> Result<()> {
        let Setup { settings, line, target, .. } = &mut self.setup;
        let list = settings.architectures.as_deref().or(environment.setting("CUDAARCHS")?);
        // `--list-gpu-code` leaves out `sm_90a` and its kind.
        let architectures = NvidiaArchitectures::new(&line.program, &self.help, target);
        let flags = match &settings.oldest_architecture {
            Some(oldest) => architectures.flags_from(oldest, list, settings.output)?,
            None => Some(architectures.flags(list, settings.output)?),
        };
        self.has_architectures = flags.is_some();
        line.common.extend(flags.into_iter().flatten().map(OsString::from));
        line.add(&["-O3"]);
        // nvcc cannot map the paths in its line information, so a build that asks for that gets none.
        let maps_paths = |flag: &OsString| flag.to_string_lossy().contains("-prefix-map=");
        let has_lines = settings.has_line_information() && !line.arguments().any(maps_paths);
        for (is_on, flag) in [(settings.device_debug, "-G"), (has_lines, "-lineinfo")] {
            line.common.extend(is_on.then(|| flag.into()));
        }
        for (is_on, flag) in [
            (settings.per_thread_default_stream, "--default-stream=per-thread"),
            (settings.relocatable_device_code, "-rdc=true"),
        ] {
            line.compiling.extend(is_on.then(|| flag.into()));
        }
        Ok(())
    }

    fn add_headers(&mut self) -> Result<()> {
        let Setup { settings, line, toolkit, .. } = &mut self.setup;
        // nvcc would otherwise take its own host's headers in a cross build.
        toolkit
            .include_dirs
            .iter()
            .chain(&settings.cpp.include_dirs)
            .try_for_each(|dir| line.include(dir))?;
        if settings.cpp.api == Api::Hip {
            // As the system's, HIP's headers give no warning of the deprecated calls in them.
            for dir in Toolkit::hip()?.include_dirs.iter().filter(|dir| *dir != Path::new("/usr/include")) {
                line.add(&["-isystem", shell_safe(&apart_from_the_c_library(dir)?)?]);
            }
            // Some headers of HIP 5.2 test for the older name of the platform's macro.
            line.add(&["-x", "cu", "-D", HipPlatform::Nvidia.define(), "-D", "__HIP_PLATFORM_NVCC__"]);
            line.add(&["-include", shell_safe(&header(&settings.cpp.hip_prelude()?)?)?]);
        }
        let definitions = settings.definitions()?;
        if !definitions.is_empty() {
            self.setup.line.compiling.extend(self.read_first(&definitions)?);
        }
        Ok(())
    }

    /// sccache runs nvcc's stages itself. It loses their files if they are moved, and for a fatbin it starts one
    /// architecture's before another has written the file that they share.
    fn is_under_sccache(&self) -> bool {
        self.setup.launcher.iter().any(|word| files::name(word.as_ref()).starts_with("sccache"))
    }

    /// The flag that stops the device's passes after their front end, if this release has it.
    pub fn front_end_only(&self) -> Option<&'static str> {
        Some("--fdevice-syntax-only").filter(|flag| self.help.contains(flag))
    }

    fn is_for_windows(&self) -> bool {
        self.setup.target.is_windows()
    }
}

impl Compiler for Nvcc {
    fn setup(&self) -> &Setup {
        &self.setup
    }

    fn digest_of_programs(&self) -> Result<u64> {
        self.stages.iter().try_for_each(|program| cargo::watch(program))?;
        let programs = self.stages.iter().chain([&self.setup.line.program]);
        Ok(digest(Vec::from_iter(programs.map(|program| digest_of_program(program)))))
    }

    fn search_path(&self) -> Result<Vec<PathBuf>> {
        match self.is_for_windows() {
            true => Ok(std::env::var_os("INCLUDE").iter().flat_map(std::env::split_paths).collect()),
            false => system_headers::printed_by(&self.setup.line, &[for_host(&["-v"])]),
        }
    }

    fn dry_run_flag(&self) -> &'static str {
        "--dryrun"
    }

    /// nvcc prints a preprocessor's command for each pass, and after it the command of `cicc`, which names the architecture.
    fn passes_in(&self, commands: &str) -> Vec<Pass> {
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

    /// nvcc preprocesses for its first architecture alone, so the host's compiler is given this pass's macros.
    fn in_pass(&self, pass: &Pass) -> Command {
        let mut own = vec![];
        for (name, value) in &pass.macros {
            own.push(format!("-U{name}"));
            own.extend(value.as_ref().map(|value| format!("-D{name}={value}")));
        }
        let mut command = self.setup.line.for_source(&[]);
        command.arg(for_host(&own));
        command
    }

    fn read_first(&self, definitions: &str) -> Result<Vec<OsString>> {
        // nvcc also gives these flags to its last stage, whose input is preprocessed already.
        let file = header(&format!("#ifdef __NVCC__\n{definitions}#endif\n"))?;
        Ok(vec![for_host(&[if self.is_for_windows() { "-FI" } else { "-imacros" }, shell_safe(&file)?])])
    }

    fn keep_macros(&self) -> OsString {
        for_host(&[if self.is_for_windows() { "-d1PP" } else { "-dD" }])
    }

    fn print_macros(&self) -> Option<OsString> {
        (!self.is_for_windows()).then(|| for_host(&["-dM"]))
    }

    fn list_headers(&self, draft: &Draft, has_one_pass: bool) -> Result<Vec<OsString>> {
        let rule = draft.rule();
        let write_rule = ["-MD", "-MF", shell_safe(&rule)?];
        Ok(match has_one_pass && !self.is_for_windows() {
            // The host's compiler writes the rule, because nvcc would preprocess once more for its own.
            true => vec![for_host(&write_rule)],
            false => write_rule.map(OsString::from).into(),
        })
    }

    /// nvcc's temporary files and private symbols get names that never change, so that builds are reproducible.
    fn stage_flags(&self, stage: Output, identity: u64) -> Vec<String> {
        let flags: &[_] = match stage {
            Output::Library if self.is_under_sccache() => &["-c"],
            Output::Library => &["-c", "--objdir-as-tempdir"],
            Output::Ptx => &["--ptx"],
            Output::Cubin => &["--cubin"],
            Output::Fatbin => &["--fatbin"],
        };
        let mut flags = Vec::from_iter(flags.iter().map(|flag| flag.to_string()));
        if self.help.contains("--frandom-seed") {
            let has_seed = self.setup.settings.has_flag(&["-frandom-seed", "--frandom-seed"]);
            flags.extend((!has_seed).then(|| format!("--frandom-seed={}", identity as u32)));
            // nvcc tells both its front ends the source's whole path, which they digest into each private symbol.
            flags.extend(
                ["cudafe", "cicc"].map(|stage| format!("-X{stage}=--orig_src_path_name={identity:x}")),
            );
        }
        flags
    }

    fn listing(&self, _: Output, draft: &Draft) -> Result<Command> {
        let mut listing = self.setup.line.for_source(&[]);
        listing.args(["-M", "-MF", shell_safe(&draft.rule())?]);
        Ok(listing)
    }

    fn prepare_for_launcher(&self, command: &mut Command, stage: Output, draft: &Draft) -> Result<bool> {
        if self.is_under_sccache() && stage == Output::Fatbin {
            return Ok(false);
        }
        command.args(self.list_headers(draft, false)?);
        // ccache then takes nvcc's list of headers, and stores nothing if one changes during the compilation. Its
        // release 4.7 cannot read that list if the output's path has a space.
        command.envs((!draft.output.to_string_lossy().contains(' ')).then_some(("CCACHE_DEPEND", "1")));
        Ok(true)
    }

    fn has_architectures(&self) -> bool {
        self.has_architectures
    }

    fn survey_flags(&self, stage: Output, draft: &Draft) -> Result<Vec<String>> {
        let Some(front_end_only) = self.front_end_only() else { return Ok(self.stage_flags(stage, 0)) };
        // With `--ptx`, nvcc would not write the stub that has the symbols.
        Ok(["--fatbin", front_end_only, "--keep", "--keep-dir", shell_safe(&draft.folder)?]
            .map(String::from)
            .into())
    }

    fn optimising_flags(&self) -> &'static [&'static str] {
        &["-rdc=true", "--no-compress"]
    }

    /// One for each architecture, unless the user has chosen a number.
    fn most_threads(&self) -> usize {
        let Setup { settings, line, .. } = &self.setup;
        let is_architecture = |flag: &&OsString| flag.to_string_lossy().contains("arch=compute_");
        match settings.has_flag(&["-t=", "--threads"]) || line.flags.iter().any(|flag| flag == "-t") {
            true => 1,
            false => line.arguments().filter(is_architecture).count(),
        }
    }

    fn has_static_addresses(&self) -> bool {
        true
    }

    fn linked_extension(&self) -> Option<&'static str> {
        match self.setup.settings.output {
            _ if !self.setup.settings.relocatable_device_code => None,
            Output::Ptx => None,
            Output::Library => Some("o"),
            Output::Cubin | Output::Fatbin => Some("module"),
        }
    }

    fn device_link(&self) -> Result<(Command, Vec<PathBuf>)> {
        let Setup { settings, line, toolkit, target, .. } = &self.setup;
        let mut command = line.command();
        command.arg("--device-link").args(match settings.output {
            Output::Cubin => Some("--cubin"),
            Output::Fatbin => Some("--fatbin"),
            Output::Library | Output::Ptx => None,
        });
        command.args(line.flags_without_language());
        for dir in &toolkit.library_dirs {
            command.args(["-L", shell_safe(dir)?]);
        }
        Ok((command, Vec::from_iter(toolkit.library(&target.archive("cudadevrt")))))
    }

    fn objects_to_archive(&self, compiled: Vec<PathBuf>, linked: Option<PathBuf>) -> Result<Vec<PathBuf>> {
        Ok(compiled.into_iter().chain(linked).collect())
    }

    fn runtime_libraries(&self) -> Result<Vec<Linked>> {
        let Setup { settings, toolkit, target, .. } = &self.setup;
        let Some(cudart) =
            [RUNTIME, HIP].iter().find_map(|prefix| std::env::var(format!("{prefix}CUDART")).ok())
        else {
            bail!(
                "a library of kernels needs the CUDA runtime: add cuda-runtime-sys to [dependencies], \
                 or make an Output::Fatbin for the driver API"
            );
        };
        let mut needed = vec![libraries::cudart(toolkit, target, cudart == "shared")?];
        if settings.relocatable_device_code {
            needed.insert(0, libraries::cudadevrt(toolkit, target)?);
        }
        Ok(needed)
    }
}

/// The host compiler that the user gives nvcc directly.
fn named_host_compiler(settings: &Settings) -> Option<PathBuf> {
    let in_variable = |name| host::named_in(std::env::var(name).ok()?.split_whitespace()).map(PathBuf::from);
    let in_flags = host::named_in(settings.flags.iter().filter_map(|flag| flag.to_str())).map(PathBuf::from);
    in_variable("NVCC_APPEND_FLAGS").or(in_flags).or_else(|| in_variable("NVCC_PREPEND_FLAGS"))
}

/// Looked up here and not through `Environment`, because another `PATH` alone is no reason to build again.
fn on_path(program: PathBuf) -> Option<PathBuf> {
    let path = std::env::var_os("PATH").unwrap_or_default();
    let found = || std::env::split_paths(&path).find_map(|dir| program_in(&dir, program.to_str()?));
    if program.components().count() > 1 { Some(program).filter(|file| file.is_file()) } else { found() }
}
