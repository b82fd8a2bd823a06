//! The builder `Kernels`. Its work starts in `outputs`, and is done in `compile` and, for bindings, in `typed`.

use crate::compile::file_options::FileOptions;
use crate::compile::settings::{Output, Settings};
use crate::compile::{passes, vendors};
use crate::cpp_settings::CppSettings;
use crate::outputs::{Arrangement, Input, Outputs};
use crate::typed::{Instance, Requests};
use cuda_hip_toolkit::{Result, cargo};
use std::ffi::OsStr;
use std::path::{Path, PathBuf};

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
    inputs: Vec<Input>,
    bindings: bool,
    requests: Requests,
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
        self.inputs.push(Input::File(path.as_ref().into()));
        self
    }

    /// Adds several source files.
    pub fn files(&mut self, paths: impl IntoIterator<Item: AsRef<Path>>) -> &mut Self {
        paths.into_iter().fold(self, Self::file)
    }

    /// Adds every `.cu` and `.hip` file below a folder. A new file there reruns the build.
    pub fn folder(&mut self, path: impl AsRef<Path>) -> &mut Self {
        self.inputs.push(Input::Folder(path.as_ref().into()));
        self
    }

    /// Gives some of the sources architectures, macros or flags of their own. The pattern is of their paths or folders, with
    /// `*`, `?` and `**`, or of their names alone. One that matches no source is an error.
    ///
    /// ```no_run
    /// cuda_hip_build::Kernels::cuda()
    ///     .folder("kernels")
    ///     .for_files("kernels/marlin*.cu", |files| { files.at_least("80").flag("-maxrregcount=128"); })
    ///     .compile("kernels");
    /// ```
    pub fn for_files(&mut self, pattern: &str, set: impl FnOnce(&mut FileOptions)) -> &mut Self {
        let mut options = FileOptions { pattern: pattern.into(), ..FileOptions::default() };
        set(&mut options);
        self.settings.for_files.push(options);
        self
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
    /// `"scale(float *, int)"`, it picks an overload. It needs [`bindings`](Self::bindings), as the next five do.
    ///
    /// Overloads, and the instances that a source makes itself, are bound without it.
    pub fn instance(&mut self, name: &str, kernel: &str) -> &mut Self {
        self.requests.instances.push(Instance { name: name.trim().into(), code: kernel.trim().into() });
        self
    }

    /// Makes the module `name`, with one generic `Arguments<T>` or `Arguments<A, B>` for the kernels whose names match the pattern,
    /// such as `"affine_*"`. A kernel that does not fit the others is an error. Another call with that name adds a pattern.
    pub fn family(&mut self, name: &str, pattern: &str) -> &mut Self {
        self.requests.families.push((name.trim().into(), pattern.trim().into()));
        self
    }

    /// Binds any constant expression of C++, such as `"Config<64>::SMEM"`, under a name.
    pub fn constant(&mut self, name: &str, expression: &str) -> &mut Self {
        self.requests.choices.constant(name, expression);
        self
    }

    /// Leaves a name out of the bindings, and lists it with this reason and no warning. In the name, `*` stands for any text. A
    /// struct stays as an opaque type, for pointers to it.
    pub fn skip(&mut self, name: &str, reason: &str) -> &mut Self {
        self.requests.choices.skip(name, reason);
        self
    }

    /// Makes a type of C++, such as `__half` or `View<float>`, a type of yours wherever it stands. The Rust is a path from
    /// another crate or from `crate`, as in `half::f16`.
    ///
    /// The crate does not compile unless the two have the same size and alignment. Your type must be `Copy` and `Debug`, and valid
    /// for whatever bits C++ gives it, zeros included.
    pub fn map_type(&mut self, in_cpp: &str, in_rust: &str) -> &mut Self {
        self.requests.choices.map_type(in_cpp, in_rust);
        self
    }

    /// Derives more traits, such as `PartialEq` or `bytemuck::Pod`, for a struct, a union or an enum. In its name, `*` stands for
    /// any text. A type with padding cannot be `Pod`.
    pub fn derive(&mut self, name: &str, traits: impl IntoIterator<Item: AsRef<str>>) -> &mut Self {
        self.requests.choices.derive(name, traits);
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
        cargo::or_exit(self.make(Arrangement::One(name), true)).remove(0)
    }

    /// Compiles, and returns the path of the output, or the reason why there is none.
    pub fn try_compile(&self, name: &str) -> Result<PathBuf> {
        Ok(self.make(Arrangement::One(name), false)?.remove(0))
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
        cargo::or_exit(self.make(Arrangement::Each, true))
    }

    /// Makes one module of each source, and returns their paths, or the reason why some are missing.
    pub fn try_compile_each(&self) -> Result<Vec<PathBuf>> {
        self.make(Arrangement::Each, false)
    }

    /// Makes one module of each source, and one file `OUT_DIR/NAME.rs` for them all. That has the types which they share once, and
    /// for each source a Rust module with its kernels and with `CODE`, the bytes to load. It implies [`bindings`](Self::bindings).
    /// Failures are as for [`compile`](Self::compile).
    pub fn compile_each_into(&self, name: &str) -> Vec<PathBuf> {
        cargo::or_exit(self.make(Arrangement::EachInto(name), true))
    }

    /// Does the same, and returns the paths of the modules, or the reason why some are missing.
    pub fn try_compile_each_into(&self, name: &str) -> Result<Vec<PathBuf>> {
        self.make(Arrangement::EachInto(name), false)
    }

    fn make(&self, arrangement: Arrangement, may_lack_toolkit: bool) -> Result<Vec<PathBuf>> {
        let has_bindings = self.bindings || matches!(arrangement, Arrangement::EachInto(_));
        self.requests.validate(has_bindings)?;
        let outputs = Outputs::plan(&self.settings, &self.inputs, arrangement, has_bindings)?;
        outputs.make(&self.settings, &self.requests, may_lack_toolkit)
    }
}
