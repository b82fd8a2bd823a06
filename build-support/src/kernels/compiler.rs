//! The command lines of nvcc and hipcc.

use super::{Kernels, Output, architectures};
use crate::environment::Environment;
use crate::error::{Result, bail};
use crate::sources::Sources;
use crate::target::Target;
use crate::{HipPlatform, Toolkit, cargo, files, jobs};
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;

pub struct Compiler<'a> {
    /// The one that the program belongs to.
    pub toolkit: Toolkit,
    pub target: Target,
    pub is_amd: bool,
    program: PathBuf,
    scratch: &'a Path,
    /// For compiling and for linking device code.
    common: Vec<OsString>,
    /// For compiling only.
    compiling: Vec<OsString>,
}

impl<'a> Compiler<'a> {
    pub fn new(kernels: &Kernels, scratch: &'a Path) -> Result<Self> {
        let environment = Environment::of_build_script()?;
        let platform = kernels.sources.platform()?;
        let is_amd = platform == Some(HipPlatform::Amd);
        let toolkit = kernels.sources.compiling_toolkit()?;
        let program = match &toolkit.compiler {
            Some(program) => program.clone(),
            None if is_amd => bail!("HIP {toolkit} has no bin/hipcc: install hipcc, or set HIP_PATH to ROCm"),
            None => bail!(
                "CUDA {toolkit} has no nvcc that runs on this machine, and another toolkit's would not match the \
                 bindings. Set CUDA_PATH to one that has: NVIDIA's installer, conda's cuda-nvcc, or wheels of 13 or later."
            ),
        };
        let target = environment.target.clone();
        let mut compiler =
            Self { toolkit, target, is_amd, program, scratch, common: vec![], compiling: vec![] };
        if is_amd {
            compiler.configure_hipcc(kernels, &environment)?;
        } else {
            compiler.configure_nvcc(kernels, &environment)?;
        }
        for dir in &kernels.sources.include_dirs {
            compiler.include(dir)?;
        }
        if platform == Some(HipPlatform::Nvidia) {
            compiler.hip_on_nvidia()?;
        }
        compiler.force_include("defines.h", &kernels.sources.definitions()?)?;
        compiler.compiling.extend(kernels.flags.iter().cloned());
        environment.watch_consulted();
        Ok(compiler)
    }

    #[cfg(feature = "check")]
    pub fn for_host_code(kernels: &Kernels, scratch: &'a Path) -> Result<Command> {
        let is_amd = kernels.sources.platform()? == Some(HipPlatform::Amd);
        let has = |starts: &[&str]| {
            kernels
                .flags
                .iter()
                .any(|flag| starts.iter().any(|start| flag.to_string_lossy().starts_with(start)))
        };
        let names_architecture =
            !is_amd && has(&["-arch", "--gpu-architecture", "-gencode", "--generate-code"]);
        // PTX is for one architecture, and relocatable code may call what another source defines.
        let output = if is_amd { Output::Library } else { Output::Ptx };
        let architectures = names_architecture.then(|| "OFF".into());
        let compiler = Self::new(
            &Kernels { output, architectures, relocatable_device_code: !is_amd, ..kernels.clone() },
            scratch,
        )?;
        let mut command = compiler.command();
        command.args(
            compiler
                .compiling
                .iter()
                .filter(|flag| !["-c", "--ptx", "-O3"].iter().any(|stage| flag == stage)),
        );
        command.args((!has(&["-std", "--std"])).then_some("-std=c++17")).arg("-w");
        match is_amd {
            true => command.args(["--cuda-host-only", "-O0", "-fno-lto", "-ferror-limit=0"]),
            false if compiler.target.is_windows() => &mut command,
            false => command.args(["-Xcompiler", "-O0,-fno-lto"]),
        };
        Ok(command)
    }

    fn add(&mut self, arguments: &[&str]) {
        self.compiling.extend(arguments.iter().map(OsString::from));
    }

    fn include(&mut self, dir: &Path) -> Result<()> {
        self.add(&["-I", shell_safe(dir)?]);
        Ok(())
    }

    /// Text in a header is safe from the shell that both compilers start their stages through.
    fn force_include(&mut self, name: &str, text: &str) -> Result<()> {
        let header = self.scratch.join(name);
        files::write(&header, text)?;
        self.add(&["-include", shell_safe(&header)?]);
        Ok(())
    }

    fn configure_nvcc(&mut self, kernels: &Kernels, environment: &Environment) -> Result<()> {
        let mut host = cc::Build::new();
        host.cpp(true).warnings(false).extra_warnings(false).opt_level(3).debug(false);
        let host = host.try_get_compiler()?;
        let chosen = environment.setting("CUDAHOSTCXX")?.or(environment.setting("NVCC_CCBIN")?);
        self.common = vec!["-ccbin".into(), chosen.map_or(host.path().into(), OsString::from)];
        // cc's flags are for the compiler that it found, which may be of another family than a chosen one.
        let portable = |flag: &&OsString| ["-fPIC", "-MT", "-MD"].iter().any(|known| flag == known);
        for flag in host.args().iter().filter(|flag| chosen.is_none() || portable(flag)) {
            self.common.extend(["-Xcompiler".into(), flag.to_string_lossy().replace(',', r"\,").into()]);
        }
        for read_by_nvcc in ["NVCC_PREPEND_FLAGS", "NVCC_APPEND_FLAGS"] {
            cargo::watch_variable(read_by_nvcc);
        }
        let list = kernels.architectures.as_deref().or(environment.setting("CUDAARCHS")?);
        let nvcc = architectures::Nvcc::ask(&self.program, &self.target)?;
        self.common.extend(nvcc.flags(list, kernels.output)?.into_iter().map(OsString::from));

        self.add(&[match kernels.output {
            Output::Library => "-c",
            Output::Ptx => "--ptx",
            Output::Cubin => "--cubin",
            Output::Fatbin => "--fatbin",
        }]);
        self.add(&["-O3"]);
        for (is_on, flag) in [
            (kernels.device_debug, "-G"),
            (!kernels.device_debug && has_debug_information(), "-lineinfo"),
            (kernels.per_thread_default_stream, "--default-stream=per-thread"),
            (kernels.relocatable_device_code, "-rdc=true"),
        ] {
            self.compiling.extend(is_on.then(|| flag.into()));
        }
        // nvcc would otherwise take its own host's headers in a cross build.
        self.toolkit.include_dirs.clone().iter().try_for_each(|dir| self.include(dir))
    }

    fn hip_on_nvidia(&mut self) -> Result<()> {
        let hip = Toolkit::hip()?;
        hip.include_dirs.iter().try_for_each(|dir| self.include(dir))?;
        // The second is what HIP 5.2 tests for in some headers.
        self.add(&["-x", "cu", "-D", HipPlatform::Nvidia.define(), "-D", "__HIP_PLATFORM_NVCC__"]);
        self.force_include("removed.h", &Sources::hip().hip_prelude()?)
    }

    fn configure_hipcc(&mut self, kernels: &Kernels, environment: &Environment) -> Result<()> {
        if kernels.relocatable_device_code && kernels.output == Output::Library && self.target.is_windows() {
            bail!("a library of relocatable device code for AMD needs Linux: put the sources in one file");
        }
        let list = kernels.architectures.as_deref().or(environment.setting("GPU_TARGETS")?);
        self.common
            .extend(architectures::amd_flags(list, self.toolkit.version)?.into_iter().map(OsString::from));
        self.common.extend((!self.target.is_windows()).then(|| "-fPIC".into()));
        self.add(match kernels.output {
            Output::Library => &["-c"],
            Output::Fatbin => &["--genco"],
            Output::Ptx | Output::Cubin => {
                bail!("PTX and cubin are NVIDIA's formats; Output::Fatbin serves both platforms")
            }
        });
        self.add(if kernels.device_debug { &["-O0", "-g"] } else { &["-O3"] });
        for (is_on, flag) in [
            (!kernels.device_debug && has_debug_information(), "-gline-tables-only"),
            (kernels.per_thread_default_stream, "-DHIP_API_PER_THREAD_DEFAULT_STREAM"),
            (kernels.relocatable_device_code, "-fgpu-rdc"),
        ] {
            self.compiling.extend(is_on.then(|| flag.into()));
        }
        self.add(&["-x", "hip"]);
        Ok(())
    }

    fn command(&self) -> Command {
        let mut command = Command::new(&self.program);
        // hipcc reads this itself, and is stricter about its spelling.
        command.env("HIP_PLATFORM", if self.is_amd { "amd" } else { "nvidia" }).args(&self.common);
        command
    }

    /// Compiles each source to its output, in parallel.
    pub fn compile(&self, units: &[(&PathBuf, PathBuf)]) -> Result<()> {
        let depfile = |index| self.scratch.join(format!("{index}.d"));
        let mut commands = vec![];
        for (index, (source, output)) in units.iter().enumerate() {
            source.metadata().map_err(|cause| files::cannot("read", source, cause))?;
            // Absolute, so that a name that starts with `-` is no option.
            let source = files::absolute(source)?;
            let mut command = self.command();
            command.args(&self.compiling).args(["-MD", "-MF", shell_safe(&depfile(index))?]);
            command.args(["-o", shell_safe(output)?, shell_safe(&source)?]);
            commands.push(command);
        }
        jobs::for_each(commands, &run)?;
        for index in 0..units.len() {
            for input in prerequisites(&files::read(&depfile(index))?) {
                // What this run wrote would look changed at every build.
                if !input.starts_with(cargo::out_dir()?) {
                    cargo::watch(&input)?;
                }
            }
        }
        Ok(())
    }

    /// Resolves device calls between the objects, and returns the objects to archive.
    pub fn link_device_code(&self, mut objects: Vec<PathBuf>) -> Result<Vec<PathBuf>> {
        let linked = self.scratch.join("device_link.o");
        let mut command = self.command();
        if self.is_amd {
            let archive = self.scratch.join("device_link.a");
            command.args(["-fgpu-rdc", "--hip-link", "--emit-static-lib"]).args(objects.drain(..));
            files::run(command.arg("-o").arg(&archive))?;
            // As one object. From an archive, the linker would give this host code another library's kernels.
            command = cc::Build::new().try_get_compiler()?.to_command();
            command.args(["-r", "-nostdlib", "-Wl,-z,noexecstack,--whole-archive"]).arg(archive);
        } else {
            command.arg("--device-link").args(&objects);
            for dir in &self.toolkit.library_dirs {
                command.args(["-L", shell_safe(dir)?]);
            }
        }
        command.arg("-o").arg(&linked);
        run(command)?;
        objects.push(linked);
        Ok(objects)
    }
}

fn run(mut command: Command) -> Result<()> {
    cargo::warn(&String::from_utf8_lossy(&files::run(&mut command)?.stderr));
    Ok(())
}

fn has_debug_information() -> bool {
    std::env::var("DEBUG").is_ok_and(|level| level != "false")
}

/// Both compilers paste paths into shell commands, and nvcc splits them at commas.
fn shell_safe(path: &Path) -> Result<&str> {
    let text = cargo::text(path)?;
    match text.chars().find(|c| "$`\"',".contains(*c)) {
        Some(c) => {
            bail!("the GPU compiler would misread the {c:?} in the path {text}: rename that folder or file")
        }
        None => Ok(text),
    }
}

/// The files that a make rule depends on: the source and its headers.
fn prerequisites(rule: &str) -> Vec<PathBuf> {
    let rule = rule.replace("\\\r\n", " ").replace("\\\n", " ").replace("\\ ", "\0").replace("\\#", "#");
    let words = rule.split_ascii_whitespace().skip_while(|word| !word.ends_with(':')).skip(1);
    // Cargo would rebuild for ever on account of a file that is not there.
    words.map(|word| PathBuf::from(word.replace('\0', " "))).filter(|path| path.is_file()).collect()
}
