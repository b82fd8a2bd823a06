//! From sources to artifacts: compiles what is out of date, in parallel, and then links or archives it.

use super::artifact::Artifact;
use super::cache::Cache;
use super::compiler::Compiler;
use super::pass::Pass;
use super::settings::{Output, Settings};
use super::step::{Step, Work};
use super::steps::{self, INPUTS_MACRO};
use super::{failures, jobs, passes, private_symbols, vendors};
use cuda_hip_toolkit::libraries::Linked;
use cuda_hip_toolkit::{Language, Result, Target, bail, cargo, files, host_compiler, link, programs};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};

pub struct Build {
    pub compiler: Box<dyn Compiler>,
    cache: Cache,
    /// What a library's objects import. Their start-up code registers the kernels, so none of it can be lazy.
    runtime: Vec<Linked>,
    passes: OnceLock<Result<Vec<Pass>>>,
}

impl Build {
    pub fn start(settings: &Settings, artifacts: &[Artifact]) -> Result<Self> {
        for source in artifacts.iter().flat_map(|artifact| &artifact.sources) {
            // The sources are watched before anything can fail, so that mending one reruns the build.
            cargo::watch(source)?;
            source.metadata().map_err(|cause| files::cannot("read", source, cause))?;
        }
        let compiler = vendors::compiler_for(settings)?;
        let cache = Cache::new(&*compiler)?;
        let runtime = if settings.output == Output::Library { compiler.runtime_libraries()? } else { vec![] };
        let build = Self { compiler, cache, runtime, passes: OnceLock::new() };
        match artifacts.iter().find(|artifact| artifact.sources.len() > 1) {
            Some(Artifact { path, sources, .. }) if build.stage() != Output::Library => {
                bail!(
                    "{} is made from one source file, not {}: use `compile_each`",
                    files::name(path),
                    sources.len()
                )
            }
            _ => Ok(build),
        }
    }

    pub fn settings(&self) -> &Settings {
        &self.compiler.setup().settings
    }

    pub fn target(&self) -> &Target {
        &self.compiler.setup().target
    }

    pub fn passes(&self) -> Result<&[Pass]> {
        self.passes.get_or_init(|| passes::of(&*self.compiler)).as_deref().map_err(Clone::clone)
    }

    /// What each source is compiled to.
    fn stage(&self) -> Output {
        if self.compiler.linked_extension().is_some() { Output::Library } else { self.settings().output }
    }

    /// The file that a source is compiled to.
    pub fn compiled(&self, artifact: &Artifact, source: &Path) -> Result<PathBuf> {
        artifact.scratch(source, if self.stage() == Output::Library { "o" } else { "module" })
    }

    /// The output of the device link, if there is one.
    pub fn linked(&self, artifact: &Artifact) -> Result<Option<PathBuf>> {
        self.compiler.linked_extension().map(|extension| artifact.scratch("".as_ref(), extension)).transpose()
    }

    fn all_compiled(&self, artifact: &Artifact) -> Result<Vec<PathBuf>> {
        artifact.sources.iter().map(|source| self.compiled(artifact, source)).collect()
    }

    /// Compiles each source with its epilogue if it has one, beside any other `steps`, and links the device code.
    pub fn compile(
        &self,
        artifacts: &[Artifact],
        epilogues: &[Vec<String>],
        mut steps: Vec<Step>,
    ) -> Result<()> {
        let mut links = vec![];
        for (index, artifact) in artifacts.iter().enumerate() {
            for (at, source) in artifact.sources.iter().enumerate() {
                let epilogue =
                    epilogues.get(index).and_then(|epilogues| epilogues.get(at)).map(String::as_str);
                steps.push(steps::compile(
                    &*self.compiler,
                    source,
                    epilogue,
                    self.stage(),
                    self.compiled(artifact, source)?,
                )?);
            }
            if let Some(linked) = self.linked(artifact)? {
                links.push(steps::link(&*self.compiler, &self.all_compiled(artifact)?, linked)?);
            }
        }
        self.run_all(steps)?;
        self.run_all(links)
    }

    /// Puts a module in its place, or archives a library and links it into the crate.
    pub fn deliver(&self, artifact: &Artifact) -> Result<()> {
        let (compiled, linked) = (self.all_compiled(artifact)?, self.linked(artifact)?);
        if self.settings().output != Output::Library {
            return files::copy(linked.as_ref().unwrap_or(&compiled[0]), &artifact.path);
        }
        let objects = self.compiler.objects_to_archive(compiled, linked)?;
        let objects = private_symbols::apart(&objects, &format!("{:x}", artifact.identity()?))?;
        // The archive is linked whole. Otherwise a linker that has found `scale` in one crate's archive would not look in a
        // second crate's, and both crates would launch the first one's kernel.
        host_compiler::link_archive(&artifact.name, &objects, Language::Cpp, Some("+whole-archive"))
    }

    pub fn link_runtime(&self) -> Result<()> {
        self.runtime.iter().try_for_each(link::again)
    }

    pub fn run_all(&self, mut steps: Vec<Step>) -> Result<()> {
        // CppSettings with no earlier output start first, while the others' records are compared. Among them the given order
        // stands, because a file's size says little of its time: a short one may be all macros and templates.
        let is_reading = |step: &Step| matches!(step.work, Work::Read { .. });
        steps.sort_by_cached_key(|step| (!self.cache.has_new_source(step), is_reading(step)));
        let waiting = AtomicUsize::new(steps.len());
        jobs::for_each(steps.iter().collect(), self.settings().jobs.unwrap_or(usize::MAX), &|step| {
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
            && let [launcher, options @ ..] = &self.compiler.setup().launcher[..]
        {
            // A compiler cache has its own idea of the inputs: ccache looks at one of nvcc's passes, and at no variable.
            // With our digest among the arguments, it can serve only what was made from the same files.
            programs::run(programs::copy_of(listing).stdout(Stdio::null()))?;
            let inputs = format!("-D{INPUTS_MACRO}=inputs_{:x}", self.cache.digest_of_listing(step)?);
            let mut start = Command::new(launcher);
            start.args(options).arg(command.get_program()).arg(inputs);
            command = programs::with_arguments_of(start, &command);
        }
        // A core is used better by another file than by another architecture of the same file, so nvcc gets only the
        // job slots that no file is waiting for. Each of its threads takes as much memory as a compiler.
        let may_spread = is_last && self.settings().jobs.is_none();
        let idle =
            jobs::idle_slots(if may_spread { self.compiler.most_threads().saturating_sub(1) } else { 0 });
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
}
