//! The builder `Kernels`. Its work is done in `compile` and, for bindings, in `typed`.

use crate::compile::artifact::Artifact;
use crate::compile::build::Build;
use crate::compile::settings::{Output, Settings};
use crate::compile::{passes, vendors};
use crate::cpp_settings::CppSettings;
use crate::typed::{self, Instance, declared};
use cuda_hip_toolkit::{Result, bail, cargo, files, link};
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// Compiles CUDA or HIP sources from a build script. It needs no GPU.
///
/// ```no_run
/// use cuda_hip_build::{Kernels, Output};
///
/// Kernels::cuda().file("src/scale.cu").define("BLOCK", "256").bindings(true).compile("scale");
/// Kernels::cuda().file("src/sum.cu").output(Output::Fatbin).compile("sum");
/// ```
///
/// Kernels are optimised in every profile, with line information where the profile has debug information.
/// A source is compiled again only if it, a header that it includes, the options or the compiler has changed.
#[derive(Clone, Debug, Default)]
pub struct Kernels {
    settings: Settings,
    files: Vec<PathBuf>,
    bindings: bool,
    instances: Vec<Instance>,
}

impl Kernels {
    /// CUDA sources, through nvcc. A library needs `cuda-runtime-sys` as a direct dependency; the other
    /// outputs need only `cuda-driver-sys`.
    pub fn cuda() -> Self {
        Self::default()
    }

    /// HIP sources, through hipcc or amdclang++ on AMD and nvcc on NVIDIA. It needs `hip-runtime-sys` as a direct dependency.
    pub fn hip() -> Self {
        Self { settings: Settings { cpp: CppSettings::hip(), ..Settings::default() }, ..Self::default() }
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
        self.settings.cpp.include(dir.as_ref());
        self
    }

    /// Defines a macro as `-D` does, as 1 if the value is `None`. The value reaches the source exactly as given.
    pub fn define<'a>(&mut self, name: &str, value: impl Into<Option<&'a str>>) -> &mut Self {
        self.settings.cpp.define(name, value.into());
        self
    }

    /// Passes one argument to nvcc or hipcc, when it compiles and when it links device code.
    pub fn flag(&mut self, flag: impl AsRef<OsStr>) -> &mut Self {
        self.settings.flags.push(flag.as_ref().into());
        self
    }

    /// Fixes the architectures, for code that needs particular ones: `"90a"`, `"80;90"` or `"gfx90a"`.
    ///
    /// Otherwise they come from `CUDAARCHS` (`GPU_TARGETS` or `AMDGPU_TARGETS` on AMD), or else are the current ones.
    pub fn architectures(&mut self, list: &str) -> &mut Self {
        self.settings.architectures = Some(list.into());
        self
    }

    /// Chooses what to make. A module is made from one source file, unless its device code is relocatable.
    pub fn output(&mut self, output: Output) -> &mut Self {
        self.settings.output = output;
        self
    }

    /// Makes the null stream mean the calling thread's own, as in the crates' `per_thread` modules.
    pub fn per_thread_default_stream(&mut self, on: bool) -> &mut Self {
        self.settings.per_thread_default_stream = on;
        self
    }

    /// Lets device code call into other files of this output, and launch kernels. NVIDIA and AMD both
    /// optimise less with it.
    pub fn relocatable_device_code(&mut self, on: bool) -> &mut Self {
        self.settings.relocatable_device_code = on;
        self
    }

    /// Builds device code for a debugger (`-G`), which makes it many times slower.
    pub fn device_debug(&mut self, on: bool) -> &mut Self {
        self.settings.device_debug = on;
        self
    }

    /// Runs at most this many of this builder's compilers at once, for sources that take gigabytes each. Cargo's own
    /// limit still holds.
    pub fn jobs(&mut self, most: usize) -> &mut Self {
        self.settings.jobs = Some(most);
        self
    }

    /// Also writes `OUT_DIR/NAME.rs`, with the Rust for the sources as they are compiled here: each kernel's `Arguments`,
    /// the variables in device memory, a library's `extern "C"` functions, and their types and constants.
    ///
    /// A parameter that differs between architectures, or from the compiled code, is an error.
    pub fn bindings(&mut self, on: bool) -> &mut Self {
        self.bindings = on;
        self
    }

    /// Instantiates a kernel template, as in `"ops::sum<float, 256>"`, and binds it as `name`. With its parameters, as in
    /// `"scale(float *, int)"`, it picks an overload. It needs [`bindings`](Self::bindings).
    pub fn instance(&mut self, name: &str, kernel: &str) -> &mut Self {
        self.instances.push(Instance { name: name.trim().into(), code: kernel.trim().into() });
        self
    }

    /// The architectures that these settings compile for, such as `80`, `90a` or `gfx90a`, as the compiler tells them.
    /// With saved bindings and no toolkit there are none. A failure ends the build with its message.
    pub fn resolved_architectures(&self) -> Vec<String> {
        cargo::or_exit(self.try_resolved_architectures())
    }

    /// The architectures, or the reason why the compiler cannot tell them.
    pub fn try_resolved_architectures(&self) -> Result<Vec<String>> {
        if self.settings.cpp.toolkits()?.main.root.is_none() {
            return Ok(vec![]);
        }
        let passes = passes::of(&*vendors::compiler_for(&self.settings)?)?;
        Ok(passes.into_iter().filter_map(|pass| pass.architecture).collect())
    }

    /// Compiles, and returns the path of the output. A failure ends the build with the compiler's messages.
    ///
    /// With saved bindings and no toolkit it only warns, so that `cargo check` and `cargo doc` work, and
    /// the crate cannot be linked.
    pub fn compile(&self, name: &str) -> PathBuf {
        cargo::or_exit(self.make(&[(name, &self.files)], true)).remove(0)
    }

    /// Compiles, and returns the path of the output, or the reason why there is none.
    pub fn try_compile(&self, name: &str) -> Result<PathBuf> {
        Ok(self.make(&[(name, &self.files)], false)?.remove(0))
    }

    /// Makes one module of each source, named after it, and returns their paths in the sources' order. They are compiled
    /// in parallel. Failures are as for [`compile`](Self::compile).
    ///
    /// ```no_run
    /// use cuda_hip_build::{Kernels, Output};
    ///
    /// // OUT_DIR/a.ptx and OUT_DIR/b.ptx
    /// Kernels::cuda().files(["src/a.cu", "src/b.cu"]).output(Output::Ptx).compile_each();
    /// ```
    pub fn compile_each(&self) -> Vec<PathBuf> {
        cargo::or_exit(self.each().and_then(|modules| self.make(&modules, true)))
    }

    /// Makes one module of each source, and returns their paths, or the reason why some are missing.
    pub fn try_compile_each(&self) -> Result<Vec<PathBuf>> {
        self.make(&self.each()?, false)
    }

    /// Each source with the name of its module.
    fn each(&self) -> Result<Vec<(&str, &[PathBuf])>> {
        if self.settings.output == Output::Library {
            bail!("`compile_each` makes modules: choose one with `output`, or use `compile` for a library");
        }
        let mut modules: Vec<(&str, &[PathBuf])> = vec![];
        for source in self.files.chunks(1) {
            let name = source[0].file_stem().and_then(OsStr::to_str).unwrap_or_default();
            if let Some((_, other)) = modules.iter().find(|(taken, _)| *taken == name) {
                bail!(
                    "{} and {} would both make the module `{name}`: rename one",
                    other[0].display(),
                    source[0].display()
                );
            }
            modules.push((name, source));
        }
        Ok(modules)
    }

    fn make(&self, outputs: &[(&str, &[PathBuf])], may_lack_toolkit: bool) -> Result<Vec<PathBuf>> {
        self.validate()?;
        let artifacts =
            outputs.iter().map(|(name, sources)| Artifact::new(name, self.settings.output, sources));
        let artifacts = artifacts.collect::<Result<Vec<_>>>()?;
        let paths: Vec<_> = artifacts.iter().map(|artifact| artifact.path.clone()).collect();
        let typed = artifacts.iter().filter(|_| self.bindings);
        let rust = typed.map(|artifact| cargo::output_file("kernels", &artifact.name, ".rs"));
        let files = [paths.clone(), rust.collect::<Result<_>>()?].concat();
        cargo::once(&files, || {
            if may_lack_toolkit && self.settings.cpp.toolkits()?.main.root.is_none() {
                self.stand_in(&artifacts)?;
            } else {
                // An earlier build's output must not pass for this one's.
                self.build(&artifacts)
                    .inspect_err(|_| files.iter().for_each(|path| drop(files::remove(path))))?;
            }
            let mut modules = artifacts.iter().filter(|_| self.settings.output != Output::Library);
            modules.try_for_each(Artifact::write_image_expression)
        })?;
        Ok(paths)
    }

    fn build(&self, artifacts: &[Artifact]) -> Result<()> {
        if self.files.is_empty() {
            bail!("these kernels have no source file");
        }
        let build = Arc::new(Build::start(&self.settings, artifacts)?);
        match self.bindings {
            true => typed::compile(&build, &self.instances, artifacts)?,
            false => build.compile(artifacts, &[], vec![])?,
        }
        for artifact in artifacts {
            declared::note_compiled(&build, &self.instances, artifact)?;
            build.deliver(artifact)?;
        }
        build.link_runtime()
    }

    /// With saved bindings and no toolkit, the crate gets empty outputs that let it be checked.
    fn stand_in(&self, artifacts: &[Artifact]) -> Result<()> {
        for artifact in artifacts {
            files::write(&artifact.path, "")?;
            if self.bindings {
                typed::write_saved(&self.settings, &self.instances, artifact)?;
            }
        }
        link::impossible(self.settings.cpp.api, &self.settings.cpp.toolkits()?.main)
    }

    fn validate(&self) -> Result<()> {
        if self.settings.jobs == Some(0) {
            bail!("`jobs(0)` would run no compiler: give at least 1");
        }
        for (index, instance @ Instance { name, .. }) in self.instances.iter().enumerate() {
            instance.address()?;
            if !self.bindings {
                bail!("the instance `{name}` needs `bindings(true)`, which gives it its name");
            }
            if self.instances[..index].iter().any(|earlier| earlier.name == *name) {
                bail!("two instances are named `{name}`");
            }
        }
        Ok(())
    }
}
