//! From sources to outputs: compiles what is out of date, in parallel, and then links or archives it.

use super::cache::Cache;
use super::compiler::{Compiler, INPUTS_MACRO};
use super::passes::Pass;
use super::snapshots::digest;
use super::step::{Step, Work};
use super::typed::{self, Typing};
use super::{Kernels, Output, failures, private_symbols};
use crate::jobs;
use cuda_hip_toolkit::toolkit::{HIP, RUNTIME};
use cuda_hip_toolkit::{Language, Result, bail, cargo, files, host_compiler, libraries, link, programs};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, OnceLock};

/// One output, with its sources.
#[derive(Clone)]
pub struct Product {
    pub name: String,
    pub path: PathBuf,
    pub sources: Vec<PathBuf>,
}

impl Product {
    pub fn new(name: &str, path: PathBuf, given: &[PathBuf]) -> Result<Self> {
        let mut sources = vec![];
        for source in given {
            // The path is made absolute, so that the compiler cannot take a name that starts with `-` for an option.
            let source = files::absolute(source)?;
            if !sources.contains(&source) {
                sources.push(source);
            }
        }
        Ok(Self { name: name.into(), path, sources })
    }

    /// A number that no other output of any crate in the program has.
    pub fn identity(&self) -> Result<u64> {
        Ok(digest((cargo::variable("CARGO_PKG_NAME")?, cargo::variable("CARGO_PKG_VERSION")?, &self.name)))
    }

    /// A file in a folder of its own. Its name is the same however many other sources there are.
    pub fn scratch(&self, source: &Path, extension: &str) -> Result<PathBuf> {
        let name = format!("{:016x}", digest(source));
        Ok(cargo::out_dir()?
            .join("kernels")
            .join(files::name(&self.path))
            .join(&name)
            .join(name)
            .with_extension(extension))
    }
}

pub struct Build {
    pub kernels: Kernels,
    pub compiler: Compiler,
    cache: Cache,
    passes: OnceLock<Result<Vec<Pass>>>,
}

pub fn build(kernels: &Kernels, products: &[Product]) -> Result<()> {
    for source in &kernels.files {
        // The sources are watched before anything can fail, so that mending one reruns the build.
        cargo::watch(source)?;
        source.metadata().map_err(|cause| files::cannot("read", source, cause))?;
    }
    let compiler = Compiler::new(kernels)?;
    let cache = Cache::new(&compiler)?;
    let build = Arc::new(Build { kernels: kernels.clone(), compiler, cache, passes: OnceLock::new() });
    let runtime = if kernels.output == Output::Library { build.runtime_libraries()? } else { vec![] };
    if let Some(Product { path, sources, .. }) = products.iter().find(|product| product.sources.len() > 1)
        && build.stage() != Output::Library
    {
        bail!(
            "{} is made from one source file, not {}: use `compile_each`",
            files::name(path),
            sources.len()
        );
    }

    if kernels.bindings {
        build.compile_with_bindings(products)?;
    } else {
        build.compile(products, &[], vec![])?;
    }
    for product in products {
        typed::note_compiled(&build, product)?;
        build.deliver(product)?;
    }
    runtime.iter().try_for_each(link::again)
}

/// The archive is linked whole. Otherwise a linker that has found `scale` in one crate's archive would not look in a
/// second crate's, and both crates would launch the first one's kernel.
fn archive(product: &Product, objects: Vec<PathBuf>) -> Result<()> {
    let objects = private_symbols::apart(&objects, &format!("{:x}", product.identity()?))?;
    host_compiler::link_archive(&product.name, &objects, Language::Cpp, Some("+whole-archive"))
}

impl Build {
    pub fn passes(&self) -> Result<&[Pass]> {
        self.passes.get_or_init(|| self.compiler.passes()).as_deref().map_err(Clone::clone)
    }

    /// Whether the sources' device code is linked together.
    fn is_linked(&self) -> bool {
        let Kernels { relocatable_device_code, output, .. } = self.kernels;
        relocatable_device_code
            && output != Output::Ptx
            && !(self.compiler.is_amd && output == Output::Fatbin)
    }

    /// What each source is compiled to.
    fn stage(&self) -> Output {
        if self.is_linked() { Output::Library } else { self.kernels.output }
    }

    /// The file that a source is compiled to.
    pub fn compiled(&self, product: &Product, source: &Path) -> Result<PathBuf> {
        product.scratch(source, if self.stage() == Output::Library { "o" } else { "module" })
    }

    /// The output of the device link, if there is one.
    pub fn linked(&self, product: &Product) -> Result<Option<PathBuf>> {
        let extension = match self.kernels.output {
            _ if self.compiler.is_amd => "linked",
            Output::Library => "o",
            _ => "module",
        };
        self.is_linked().then(|| product.scratch("".as_ref(), extension)).transpose()
    }

    fn all_compiled(&self, product: &Product) -> Result<Vec<PathBuf>> {
        product.sources.iter().map(|source| self.compiled(product, source)).collect()
    }

    fn compile_with_bindings(&self, products: &[Product]) -> Result<()> {
        let builders: Vec<_> =
            products.iter().map(|product| typed::builder(&self.kernels, product)).collect();
        let typings =
            products.iter().zip(&builders).map(|(product, builder)| Typing::start(self, product, builder));
        let mut typings = typings.collect::<Result<Vec<_>>>()?;
        let steps_of = |typings: &[Typing], steps: fn(&Typing) -> Result<Vec<Step>>| {
            Result::Ok(typings.iter().map(steps).collect::<Result<Vec<_>>>()?.into_iter().flatten().collect())
        };
        self.run_all(steps_of(&typings, |typing| typing.reading_steps())?)?;
        let epilogues = typings.iter_mut().map(Typing::propose).collect::<Result<Vec<_>>>()?;
        self.compile(products, &epilogues, steps_of(&typings, |typing| typing.confirming_steps())?)?;
        Typing::require_instances(&typings)?;
        typings.into_iter().try_for_each(Typing::finish)
    }

    /// Compiles each source with its epilogue if it has one, beside any other `steps`, and links the device code.
    fn compile(&self, products: &[Product], epilogues: &[Vec<String>], mut steps: Vec<Step>) -> Result<()> {
        let mut links = vec![];
        for (index, product) in products.iter().enumerate() {
            for (at, source) in product.sources.iter().enumerate() {
                let epilogue =
                    epilogues.get(index).and_then(|epilogues| epilogues.get(at)).map(String::as_str);
                steps.push(self.compiler.compile(
                    source,
                    epilogue,
                    self.stage(),
                    self.compiled(product, source)?,
                )?);
            }
            if let Some(linked) = self.linked(product)? {
                links.push(self.compiler.link(&self.all_compiled(product)?, self.kernels.output, linked)?);
            }
        }
        self.run_all(steps)?;
        self.run_all(links)
    }

    fn deliver(&self, product: &Product) -> Result<()> {
        let (compiled, linked) = (self.all_compiled(product)?, self.linked(product)?);
        match (self.kernels.output, linked) {
            (Output::Library, Some(linked)) if self.compiler.is_amd => {
                archive(product, vec![self.compiler.amd_linked_object(&linked)?])
            }
            (Output::Library, linked) => archive(product, compiled.into_iter().chain(linked).collect()),
            (_, linked) => files::copy(linked.as_ref().unwrap_or(&compiled[0]), &product.path),
        }
    }

    pub fn run_all(&self, mut steps: Vec<Step>) -> Result<()> {
        // Sources with no earlier output start first, while the others' records are compared. Among them the given order
        // stands, because a file's size says little of its time: a short one may be all macros and templates.
        let is_reading = |step: &Step| matches!(step.work, Work::Read { .. });
        steps.sort_by_cached_key(|step| (!self.cache.has_new_source(step), is_reading(step)));
        let waiting = AtomicUsize::new(steps.len());
        jobs::for_each(steps.iter().collect(), self.kernels.jobs.unwrap_or(usize::MAX), &|step| {
            waiting.fetch_sub(1, Ordering::Relaxed);
            self.cache
                .make(step, &|| {
                    let is_last = !is_reading(step) && waiting.load(Ordering::Relaxed) == 0;
                    let run = || self.run(step, is_last);
                    match &step.work {
                        Work::Compile { epilogue: Some(epilogue), .. } => epilogue.compile(run),
                        _ => run(),
                    }
                })
                .map_err(failures::explained)
        })
    }

    /// Returns the compiler's warnings. The launcher and the number of threads change no output, so they are no part of
    /// a step's command.
    fn run(&self, step: &Step, is_last: bool) -> Result<String> {
        let mut command = programs::copy_of(&step.command);
        if let Work::Compile { listing: Some(listing), .. } = &step.work
            && let [launcher, options @ ..] = &self.compiler.launcher[..]
        {
            // A compiler cache has its own idea of the inputs: ccache looks at one of nvcc's passes, and at no variable.
            // With our digest among the arguments, it can serve only what was made from the same files.
            programs::run(programs::copy_of(listing).stdout(Stdio::null()))?;
            let inputs = format!("-D{INPUTS_MACRO}=inputs_{:x}", self.cache.digest_of_listing(step)?);
            let mut start = Command::new(launcher);
            start.args(options).arg(command.get_program()).arg(inputs);
            command = programs::with_arguments_of(start, &command);
            // ccache then takes nvcc's list of headers, and stores nothing if one changes during the compilation. Its
            // release 4.7 cannot read that list if the output's path has a space.
            let has_space = step.draft.output.to_string_lossy().contains(' ');
            command.envs((!self.compiler.is_amd && !has_space).then_some(("CCACHE_DEPEND", "1")));
        }
        // A core is used better by another file than by another architecture of the same file, so nvcc gets only the
        // job slots that no file is waiting for. Each of its threads takes as much memory as a compiler.
        let may_spread = is_last && self.kernels.jobs.is_none();
        let idle =
            jobs::idle_slots(if may_spread { self.compiler.architectures.saturating_sub(1) } else { 0 });
        if !idle.is_empty() {
            // The number of threads goes in a variable, because ccache would take a changed flag for a changed build.
            let mut flags = std::ffi::OsString::from(format!("--threads={} ", idle.len() + 1));
            flags.extend(std::env::var_os("NVCC_PREPEND_FLAGS"));
            command.env("NVCC_PREPEND_FLAGS", flags);
        }
        let printed = programs::run(&mut command)?.stderr;
        match &step.work {
            // The compiler will print the preprocessor's warnings again.
            Work::Read { read, .. } => read().map(|()| String::new()),
            _ => Ok(String::from_utf8_lossy(&printed).into()),
        }
    }

    /// What the objects import. Their start-up code registers the kernels, so none of it can be lazy.
    fn runtime_libraries(&self) -> Result<Vec<libraries::Linked>> {
        let Compiler { toolkit, target, .. } = &self.compiler;
        if self.compiler.is_amd {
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
        if self.kernels.relocatable_device_code {
            needed.insert(0, libraries::cudadevrt(toolkit, target)?);
        }
        Ok(needed)
    }
}
