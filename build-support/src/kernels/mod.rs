//! Compiles device code with the toolkit that the bindings came from.

mod architectures;
mod compiler;

use crate::error::{Result, bail};
use crate::sources::Sources;
use crate::toolkit::{HIP, RUNTIME};
use crate::toolkit::{libraries, link};
use crate::{Toolkit, cargo, files};
use compiler::Compiler;
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};

/// What [`Kernels`] makes.
///
/// A module, which is any of these but the library, comes with a Rust expression for its bytes: a
/// `&'static [u8]` that is aligned and ends with a zero, as `cuModuleLoadData` and `hipModuleLoadData` need.
///
/// ```text
/// static SUM: &[u8] = include!(concat!(env!("OUT_DIR"), "/sum.fatbin.rs"));
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Output {
    /// A static library, linked into the crate, with the host code that launches its kernels.
    #[default]
    Library,
    /// `OUT_DIR/NAME.ptx`, for the oldest of the architectures. NVIDIA only.
    Ptx,
    /// `OUT_DIR/NAME.cubin`, machine code for exactly one architecture. NVIDIA only.
    Cubin,
    /// `OUT_DIR/NAME.fatbin`, a module for all the architectures. On AMD, a bundle of code objects.
    Fatbin,
}

/// Compiles CUDA or HIP sources from a build script. It needs no GPU.
///
/// ```no_run
/// use cuda_hip_build::{Kernels, Output};
///
/// Kernels::cuda().file("src/scale.cu").define("BLOCK", "256").compile("scale");
/// Kernels::cuda().file("src/sum.cu").output(Output::Fatbin).compile("sum");
/// ```
///
/// Kernels are optimised in every profile, with line information where the profile has debug information.
/// The build reruns when a source, or a header that it includes, changes.
#[derive(Clone, Debug, Default)]
pub struct Kernels {
    sources: Sources,
    files: Vec<PathBuf>,
    flags: Vec<OsString>,
    architectures: Option<String>,
    output: Output,
    per_thread_default_stream: bool,
    relocatable_device_code: bool,
    device_debug: bool,
}

impl Kernels {
    /// CUDA sources, through nvcc. A library needs `cuda-runtime-sys` as a direct dependency; the other
    /// outputs need only `cuda-driver-sys`.
    pub fn cuda() -> Self {
        Self::default()
    }

    /// HIP sources, through hipcc on AMD and nvcc on NVIDIA. It needs `hip-runtime-sys` as a direct dependency.
    pub fn hip() -> Self {
        Self { sources: Sources::hip(), ..Self::default() }
    }

    /// Adds a source file. A relative path starts at the package's folder.
    pub fn file(&mut self, path: impl AsRef<Path>) -> &mut Self {
        self.files.push(path.as_ref().into());
        self
    }

    /// Adds several source files.
    pub fn files(&mut self, paths: impl IntoIterator<Item: AsRef<Path>>) -> &mut Self {
        paths.into_iter().fold(self, Self::file)
    }

    /// Adds a folder to search for headers.
    pub fn include(&mut self, dir: impl AsRef<Path>) -> &mut Self {
        self.sources.include(dir.as_ref());
        self
    }

    /// Defines a macro, as 1 if the value is `None`. The value reaches the source exactly as given.
    pub fn define<'a>(&mut self, name: &str, value: impl Into<Option<&'a str>>) -> &mut Self {
        self.sources.define(name, value.into());
        self
    }

    /// Passes one argument to nvcc or hipcc.
    pub fn flag(&mut self, flag: impl AsRef<OsStr>) -> &mut Self {
        self.flags.push(flag.as_ref().into());
        self
    }

    /// Fixes the architectures, for code that needs particular ones: `"90a"`, `"80;90"` or `"gfx90a"`.
    ///
    /// Otherwise they come from `CUDAARCHS` (`GPU_TARGETS` on AMD), or else are the current ones.
    pub fn architectures(&mut self, list: &str) -> &mut Self {
        self.architectures = Some(list.into());
        self
    }

    /// Chooses what to make. Any output but a library is made from one source file.
    pub fn output(&mut self, output: Output) -> &mut Self {
        self.output = output;
        self
    }

    /// Makes the null stream mean the calling thread's own, as in the crates' `per_thread` modules.
    pub fn per_thread_default_stream(&mut self, on: bool) -> &mut Self {
        self.per_thread_default_stream = on;
        self
    }

    /// Lets device code call into other files of this library, and launch kernels. NVIDIA and AMD both
    /// optimise less with it.
    pub fn relocatable_device_code(&mut self, on: bool) -> &mut Self {
        self.relocatable_device_code = on;
        self
    }

    /// Builds device code for a debugger (`-G`), which makes it many times slower.
    pub fn device_debug(&mut self, on: bool) -> &mut Self {
        self.device_debug = on;
        self
    }

    /// Compiles, and returns the path of the output. A failure ends the build with the compiler's messages.
    ///
    /// With saved bindings and no toolkit it only warns, so that `cargo check` and `cargo doc` work, and
    /// the crate cannot be linked.
    pub fn compile(&self, name: &str) -> PathBuf {
        cargo::or_exit(match self.absent_toolkit() {
            Some((product, toolkit)) => self.output_path(name).and_then(|path| {
                files::write(&path, "")?;
                self.write_image_expression(&path)?;
                link::impossible(product, &toolkit).map(|()| path)
            }),
            None => self.try_compile(name),
        })
    }

    /// Compiles, and returns the path of the output, or the reason why there is none.
    pub fn try_compile(&self, name: &str) -> Result<PathBuf> {
        let path = self.output_path(name)?;
        if self.files.is_empty() {
            bail!("the kernels `{name}` have no source file");
        }
        if self.output != Output::Library && self.files.len() > 1 {
            bail!(
                "{} is made from one source file, not {}: compile each under its own name",
                files::name(&path),
                self.files.len()
            );
        }
        let scratch = cargo::out_dir()?.join("kernels").join(files::name(&path));
        let compiler = Compiler::new(self, &scratch)?;
        if self.output == Output::Library {
            self.build_library(name, &compiler, &scratch)?;
        } else {
            compiler.compile(&[(&self.files[0], path.clone())])?;
        }
        self.write_image_expression(&path)?;
        Ok(path)
    }

    /// `include_bytes!` alone neither aligns machine code nor ends PTX with a zero.
    fn write_image_expression(&self, module: &Path) -> Result<()> {
        if self.output == Output::Library {
            return Ok(());
        }
        let name = files::name(module);
        let expression = include_str!("../../embed/image.rs.in").replace("FILE", &format!("{name:?}"));
        files::write(&module.with_file_name(format!("{name}.rs")), &expression)
    }

    fn absent_toolkit(&self) -> Option<(&'static str, Toolkit)> {
        let toolkit = self.sources.toolkit().ok().filter(|toolkit| toolkit.root.is_none());
        toolkit.map(|toolkit| (self.sources.product(), toolkit))
    }

    fn output_path(&self, name: &str) -> Result<PathBuf> {
        Ok(cargo::output_file("kernels", name, "")?.with_file_name(match self.output {
            Output::Library => crate::target::Target(cargo::variable("TARGET")?).archive(name),
            Output::Ptx => format!("{name}.ptx"),
            Output::Cubin => format!("{name}.cubin"),
            Output::Fatbin => format!("{name}.fatbin"),
        }))
    }

    fn build_library(&self, name: &str, compiler: &Compiler, scratch: &Path) -> Result<()> {
        let runtime = self.runtime_libraries(compiler)?;
        // Numbered, because two sources may have one name.
        let units: Vec<_> = self
            .files
            .iter()
            .enumerate()
            .map(|(index, file)| (file, scratch.join(format!("{index}.o"))))
            .collect();
        compiler.compile(&units)?;
        let mut objects: Vec<_> = units.into_iter().map(|(_, object)| object).collect();
        if self.relocatable_device_code {
            objects = compiler.link_device_code(objects)?;
        }
        cc::Build::new().cpp(true).objects(objects).try_compile(&format!("lib{name}.a"))?;
        runtime.iter().try_for_each(link::again)
    }

    /// What the objects import. Their start-up code registers the kernels, so none of it can be lazy.
    fn runtime_libraries(&self, compiler: &Compiler) -> Result<Vec<libraries::Linked>> {
        let Compiler { toolkit, target, .. } = compiler;
        if compiler.is_amd {
            if std::env::var_os(format!("{HIP}LINKED")).is_none() {
                bail!(
                    "a library of HIP kernels calls libamdhip64 before `main`, so it needs the feature `link` of \
                     hip-runtime-sys. Turn that on, or make an Output::Fatbin and load it with hipModuleLoadData."
                );
            }
            return Ok(vec![libraries::amdhip64(toolkit, target)?]);
        }
        let Some(cudart) =
            [RUNTIME, HIP].iter().find_map(|prefix| std::env::var(format!("{prefix}CUDART")).ok())
        else {
            bail!(
                "a library of kernels needs the CUDA runtime: add cuda-runtime-sys to [dependencies], \
                 or make an Output::Fatbin for the driver API"
            );
        };
        let mut needed = vec![libraries::cudart(toolkit, target, cudart == "shared")?];
        if self.relocatable_device_code {
            needed.insert(0, libraries::cudadevrt(toolkit, target)?);
        }
        Ok(needed)
    }
}

/// nvcc or hipcc as it would compile these sources, with no stage chosen, and set to spend little on device code.
#[cfg(feature = "check")]
pub fn command_for_host_code(
    sources: &Sources,
    flags: &[OsString],
    scratch: &Path,
) -> Result<std::process::Command> {
    let kernels = Kernels { sources: sources.clone(), flags: flags.into(), ..Kernels::default() };
    Compiler::for_host_code(&kernels, scratch)
}
