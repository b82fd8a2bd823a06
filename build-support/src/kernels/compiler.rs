//! The command lines of the GPU compilers. Each vendor's own options are in `nvidia.rs` and `amd.rs`.

use super::arguments::{for_host, header, shell_safe};
use super::epilogue::Epilogue;
use super::host::Host;
use super::named::{ARGUMENT_VARIABLES, FOLDER_VARIABLES};
use super::snapshots::{digest, digest_of_program};
use super::step::{Draft, Step, Work};
use super::{Kernels, Output};
use crate::sources::Sources;
use cuda_hip_toolkit::{
    Api, Environment, HipPlatform, Result, Target, Toolkit, bail, cargo, files, locate, programs,
};
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Once;

/// What the compilers and their stages read from the environment. No option lists these, so they are kept by hand.
fn variables() -> impl Iterator<Item = &'static str> {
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

/// Under a launcher, this macro holds a digest of everything that the compilation reads.
pub const INPUTS_MACRO: &str = "CUDA_HIP_BUILD_INPUTS";

#[derive(Clone)]
pub struct Compiler {
    /// The one that the program belongs to.
    pub toolkit: Toolkit,
    pub target: Target,
    pub is_amd: bool,
    /// A program such as ccache, with its arguments, that starts the compiler.
    pub launcher: Vec<OsString>,
    /// How many architectures nvcc could compile at once.
    pub architectures: usize,
    pub(super) program: PathBuf,
    /// The other programs whose change would change the output.
    pub(super) stages: Vec<PathBuf>,
    /// Whether nvcc can be told what to make its symbols' names from.
    pub(super) takes_seed: bool,
    /// Whether nvcc can stop after its front end.
    pub(super) can_stop_after_syntax: bool,
    /// For compiling and for linking device code.
    pub(super) common: Vec<OsString>,
    /// For compiling only.
    pub(super) compiling: Vec<OsString>,
    /// The user's, which come last in every stage.
    pub(super) flags: Vec<OsString>,
}

impl Compiler {
    pub fn new(kernels: &Kernels) -> Result<Self> {
        let environment = Environment::of_build_script()?;
        let platform = kernels.sources.platform()?;
        let is_amd = platform == Some(HipPlatform::Amd);
        let toolkit = kernels.sources.compiling_toolkit()?;
        let program = match &toolkit.compiler {
            Some(program) => program.clone(),
            None if is_amd => {
                bail!("HIP {toolkit} has neither hipcc nor amdclang++: install one, or set HIP_PATH to ROCm")
            }
            None => bail!(
                "CUDA {toolkit} has no nvcc that runs on this machine, and another toolkit's would not match the \
                 bindings. Set CUDA_PATH to one that has: NVIDIA's installer, conda's cuda-nvcc, or wheels of 13 or later."
            ),
        };
        // The -sys crates warn too, but Cargo hides the warnings of a dependency that comes by git.
        static COMPARED: Once = Once::new();
        COMPARED.call_once(|| {
            cargo::warn(
                &locate::mixed_releases(if is_amd { Api::Hip } else { Api::Cuda }, &toolkit)
                    .unwrap_or_default(),
            )
        });
        let (target, flags, (launcher, stages, common, compiling)) =
            (environment.target.clone(), kernels.flags.clone(), Default::default());
        let mut compiler = Self {
            toolkit,
            target,
            is_amd,
            launcher,
            architectures: 1,
            program,
            stages,
            takes_seed: false,
            can_stop_after_syntax: false,
            common,
            compiling,
            flags,
        };
        let configured = compiler.configure(kernels, &environment, platform);
        // The variables are watched after a failure too, which another setting may mend.
        environment.watch_consulted();
        variables().for_each(cargo::watch_variable);
        configured.map(|()| compiler)
    }

    fn configure(
        &mut self,
        kernels: &Kernels,
        environment: &Environment,
        platform: Option<HipPlatform>,
    ) -> Result<()> {
        // An upgraded compiler has the date of its release, so its folder is watched, unless that is the system's.
        cargo::watch(
            self.program.parent().filter(|dir| *dir != Path::new("/usr/bin")).unwrap_or(&self.program),
        )?;
        let host = Host::choose(environment, !self.is_amd && self.named_host_compiler().is_some())?;
        self.launcher = match environment.setting(if kernels.sources.api == Api::Hip {
            "CMAKE_HIP_COMPILER_LAUNCHER"
        } else {
            "CMAKE_CUDA_COMPILER_LAUNCHER"
        })? {
            Some(list) => {
                list.split(';').map(str::trim).filter(|word| !word.is_empty()).map(OsString::from).collect()
            }
            None => host.wrapper.iter().cloned().collect(),
        };
        if self.is_amd {
            self.configure_for_amd(kernels, environment)?;
        } else {
            self.configure_for_nvidia(kernels, environment, host)?;
        }
        for dir in &kernels.sources.include_dirs {
            self.include(dir)?;
        }
        if platform == Some(HipPlatform::Nvidia) {
            self.hip_on_nvidia()?;
        }
        self.define(&kernels.sources)
    }

    pub(super) fn add(&mut self, arguments: &[&str]) {
        self.compiling.extend(arguments.iter().map(OsString::from));
    }

    pub(super) fn include(&mut self, dir: &Path) -> Result<()> {
        self.add(&["-I", shell_safe(dir)?]);
        Ok(())
    }

    /// As `-D` would, before the headers that the compiler itself includes. Both compilers start their stages through a
    /// shell, which would change a value on the command line, so the macros go in a file.
    fn define(&mut self, sources: &Sources) -> Result<()> {
        let definitions = sources.definitions()?;
        if !definitions.is_empty() {
            self.compiling.extend(self.read_first(&definitions)?);
        }
        Ok(())
    }

    /// The flags that put these `definitions` of macros in force before any header.
    pub(super) fn read_first(&self, definitions: &str) -> Result<Vec<OsString>> {
        if self.is_amd {
            return Ok(vec!["-imacros".into(), shell_safe(&header(definitions)?)?.into()]);
        }
        // nvcc also gives these flags to its last stage, whose input is preprocessed already.
        let file = header(&format!("#ifdef __NVCC__\n{definitions}#endif\n"))?;
        Ok(vec![for_host(&[if self.target.is_windows() { "-FI" } else { "-imacros" }, shell_safe(&file)?])])
    }

    pub(super) fn has_flag(&self, starts: &[&str]) -> bool {
        has_flag(&self.flags, starts)
    }

    /// A digest of the programs that run, and of the variables that they read.
    pub fn identity(&self) -> Result<u64> {
        self.stages.iter().try_for_each(|program| cargo::watch(program))?;
        let programs: Vec<_> =
            self.stages.iter().chain([&self.program]).map(|program| digest_of_program(program)).collect();
        // hipcc only finds a clang and runs it, and this names that one's release and folder.
        let clang = self.is_amd.then(|| programs::stdout_of(self.command().arg("--version"))).transpose()?;
        Ok(digest((programs, clang, Vec::from_iter(variables().map(std::env::var_os)))))
    }

    pub fn all_arguments(&self) -> Vec<String> {
        let arguments = self.common.iter().chain(&self.compiling).chain(&self.flags);
        arguments.map(|argument| argument.to_string_lossy().into()).collect()
    }

    /// nvcc reaches its headers by way of its own folder.
    pub fn vendor_folders(&self) -> Vec<PathBuf> {
        let mut folders = self.toolkit.include_dirs.clone();
        folders.extend(self.program.parent().map(PathBuf::from));
        folders.extend(Toolkit::hip().into_iter().flat_map(|hip| hip.include_dirs));
        folders
    }

    /// The compiler with no argument.
    pub(super) fn bare_command(&self) -> Command {
        let mut command = Command::new(&self.program);
        // hipcc reads this itself, and is stricter about its spelling.
        command.env("HIP_PLATFORM", if self.is_amd { "amd" } else { "nvidia" });
        command
    }

    pub(super) fn command(&self) -> Command {
        let mut command = self.bare_command();
        command.args(&self.common);
        command
    }

    /// sccache runs nvcc's stages itself. It loses their files if they are moved, and for a fatbin it starts one
    /// architecture's before another has written the file that they share.
    fn is_under_sccache(&self) -> bool {
        self.launcher.iter().any(|word| files::name(word.as_ref()).starts_with("sccache"))
    }

    /// Compiles `source` and then `epilogue` for every pass into one object, optimised whatever the settings, with its symbols
    /// readable and its calls unresolved.
    #[cfg(feature = "bindgen")]
    pub fn optimise(&self, source: &Path, epilogue: &str, output: PathBuf) -> Result<Step> {
        let mut compiler = self.clone();
        let is_for_debugging = |flag: &OsString| {
            ["-G", "--device-debug", "-g", "-O0", "-lineinfo", "-gline-tables-only"]
                .iter()
                .any(|known| flag == known)
        };
        for flags in [&mut compiler.common, &mut compiler.compiling, &mut compiler.flags] {
            flags.retain(|flag| !is_for_debugging(flag) && flag != "-rdc=true");
        }
        let own: &[_] = if self.is_amd { &["-O3", "-fgpu-rdc"] } else { &["-rdc=true", "--no-compress"] };
        compiler.flags.extend(own.iter().chain(&["-w"]).map(OsString::from));
        compiler.compile(source, Some(epilogue), Output::Library, output)
    }

    /// `output` must have a folder to itself.
    pub fn compile(
        &self,
        source: &Path,
        epilogue: Option<&str>,
        stage: Output,
        output: PathBuf,
    ) -> Result<Step> {
        let (epilogue, file) =
            epilogue.map(|text| Epilogue::after(source, text, &output)).transpose()?.unzip();
        let inputs = [source.into()].into_iter().chain(file.clone()).collect();
        let source = file.as_deref().unwrap_or(source);
        let draft = Draft::of(output);
        let device_only = (self.is_amd && stage == Output::Fatbin).then_some("--cuda-device-only");
        let start = || {
            let mut command = self.command();
            command.args(&self.compiling).args(device_only);
            command
        };
        // nvcc's temporary files get names that never change, so that builds are reproducible.
        let mut command = start();
        command.args(match (stage, self.is_amd) {
            (Output::Library, false) if !self.is_under_sccache() => &["-c", "--objdir-as-tempdir"][..],
            (Output::Ptx, _) => &["--ptx"],
            (Output::Cubin, _) => &["--cubin"],
            (Output::Fatbin, false) => &["--fatbin"],
            _ => &["-c"],
        });
        command.args(self.takes_seed.then(|| format!("--frandom-seed={}", digest(&draft.output) as u32)));
        command.args(&self.flags).args(["-o", shell_safe(&draft.file())?]);

        let is_beyond_launcher = self.is_under_sccache() && stage == Output::Fatbin && !self.is_amd;
        let listing = if self.launcher.is_empty() || is_beyond_launcher {
            command.args(self.list_headers(&draft, matches!(stage, Output::Ptx | Output::Cubin))?);
            None
        } else {
            // A compiler cache may ignore a macro that nothing uses, so a declaration uses it.
            command.args(["-include", shell_safe(&header(&format!("struct {INPUTS_MACRO};\n"))?)?]);
            let mut listing = start();
            listing.args(&self.flags);
            if self.is_amd {
                listing.arg("-E").args(self.list_headers(&draft, false)?);
            } else {
                listing.args(["-M", "-MF", shell_safe(&draft.rule())?]);
                command.args(self.list_headers(&draft, false)?);
            }
            listing.arg(shell_safe(source)?);
            Some(listing)
        };
        command.arg(shell_safe(source)?);
        Ok(Step { command, draft, inputs, work: Work::Compile { listing, epilogue } })
    }

    /// The flags that make a command list the headers that it reads.
    pub(super) fn list_headers(&self, draft: &Draft, has_one_pass: bool) -> Result<Vec<OsString>> {
        let (rule, list) = (draft.rule(), draft.header_list());
        let write_rule = ["-MD", "-MF", shell_safe(&rule)?];
        Ok(if self.is_amd {
            // clang's make rule has the host's pass alone. Every pass adds to this list.
            let flags = ["-header-include-file", shell_safe(&list)?, "-sys-header-deps"];
            flags.iter().flat_map(|flag| ["-Xclang".into(), flag.into()]).collect()
        } else if has_one_pass && !self.target.is_windows() {
            // The host's compiler writes the rule, because nvcc would preprocess once more for its own.
            vec![for_host(&write_rule)]
        } else {
            write_rule.map(OsString::from).into()
        })
    }

    /// Resolves the device calls between objects. On AMD the result replaces them.
    pub fn link(&self, objects: &[PathBuf], stage: Output, output: PathBuf) -> Result<Step> {
        let mut command = self.command();
        command.args(match (stage, self.is_amd) {
            (_, true) => self.amd_link_flags(),
            (Output::Cubin, _) => &["--device-link", "--cubin"],
            (Output::Fatbin, _) => &["--device-link", "--fatbin"],
            _ => &["--device-link"],
        });
        command.args(without_language(&self.flags));
        for dir in self.toolkit.library_dirs.iter().filter(|_| !self.is_amd) {
            command.args(["-L", shell_safe(dir)?]);
        }
        let draft = Draft::of(output);
        command.args(objects).arg("-o").arg(draft.file());
        let runtime = self.toolkit.library(&self.target.archive("cudadevrt")).filter(|_| !self.is_amd);
        Ok(Step { command, draft, inputs: [objects, runtime.as_slice()].concat(), work: Work::Link })
    }
}

/// The flags without the one that names the sources' language, for a stage whose inputs are no sources.
pub(super) fn without_language(flags: &[OsString]) -> Vec<&OsString> {
    let (mut kept, mut flags) = (vec![], flags.iter());
    while let Some(flag) = flags.next() {
        match flag.to_str().unwrap_or_default() {
            "-x" | "--x" => drop(flags.next()),
            text if text.starts_with("-x=") || text.starts_with("--x=") => {}
            _ => kept.push(flag),
        }
    }
    kept
}

pub(super) fn has_flag(flags: &[OsString], starts: &[&str]) -> bool {
    flags.iter().any(|flag| starts.iter().any(|start| flag.to_string_lossy().starts_with(start)))
}

pub fn has_debug_information() -> bool {
    std::env::var("DEBUG").is_ok_and(|level| level != "false")
}
