//! From sources to artifacts: compiles what is out of date, in parallel, and then links or archives it.

use super::artifact::Artifact;
use super::file_options::FileOptions;
use super::settings::{Output, Settings};
use super::step::{Step, Work};
use super::steps;
use super::variant::{self, Variant};
use super::{cache, failures, jobs, launcher, places, private_symbols};
use crate::sys_crate::manifest;
use cuda_hip_toolkit::libraries::Linked;
use cuda_hip_toolkit::{
    HipPlatform, Language, Result, Target, bail, cargo, files, host_compiler, link, programs,
};
use std::cmp::Reverse;
use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

pub struct Build {
    /// With the builder's own settings.
    common: Arc<Variant>,
    /// For the sources that have options of their own.
    variants: HashMap<PathBuf, Arc<Variant>>,
    /// What a library's objects import. Their start-up code registers the kernels, so none of it can be lazy.
    runtime: Vec<Linked>,
}

impl Build {
    pub fn start(settings: &Settings, artifacts: &[Artifact]) -> Result<Self> {
        let sources = artifacts.iter().flat_map(|artifact| &artifact.sources);
        for source in sources.clone() {
            // The sources are watched before anything can fail, so that mending one reruns the build.
            cargo::watch(source)?;
            source.metadata().map_err(|cause| files::cannot("read", source, cause))?;
        }
        let (common, variants) = (Variant::new(settings)?, variant::of_sources(settings, sources)?);
        let runtime =
            if settings.output == Output::Library { common.compiler.runtime_libraries()? } else { vec![] };
        refuse_second_runtime(settings, &runtime)?;
        let build = Self { common, variants, runtime };
        artifacts.iter().try_for_each(|artifact| build.require_possible(artifact)).map(|()| build)
    }

    fn require_possible(&self, Artifact { name, path, sources }: &Artifact) -> Result<()> {
        let settings = self.settings();
        if sources.len() > 1 && self.stage() != Output::Library {
            bail!(
                "{} is made from one source file, not {}: use `compile_each`",
                files::name(path),
                sources.len()
            );
        }
        if self.runtime.iter().any(|library| library.name == *name) {
            bail!(
                "a library of kernels cannot be named `{name}`, because it would hide the runtime library of that name"
            );
        }
        let has_own_architectures =
            |options: &FileOptions| options.architectures.is_some() || options.oldest.is_some();
        if self.common.compiler.linked_extension().is_some()
            && settings.for_files.iter().any(has_own_architectures)
        {
            bail!(
                "relocatable device code is linked for one list of architectures, so `for_files` cannot give some files another"
            );
        }
        Ok(())
    }

    pub fn variant(&self, source: &Path) -> &Variant {
        self.variants.get(source).unwrap_or(&self.common)
    }

    /// The artifact without the sources that are for none of this build's architectures.
    pub fn without_unfit_sources(&self, artifact: &Artifact) -> Artifact {
        let sources =
            artifact.sources.iter().filter(|source| self.variant(source).compiler.has_architectures());
        Artifact { sources: sources.cloned().collect(), ..artifact.clone() }
    }

    pub fn settings(&self) -> &Settings {
        &self.common.compiler.setup().settings
    }

    pub fn target(&self) -> &Target {
        &self.common.compiler.setup().target
    }

    /// Every architecture that one of these sources is compiled for.
    pub fn architectures<'a>(&self, sources: impl Iterator<Item = &'a PathBuf>) -> Result<Vec<String>> {
        let mut all = vec![];
        for source in sources {
            for name in self.variant(source).passes()?.iter().flat_map(|pass| &pass.architecture) {
                all.extend((!all.contains(name)).then(|| name.clone()));
            }
        }
        Ok(all)
    }

    /// What each source is compiled to.
    pub fn stage(&self) -> Output {
        if self.common.compiler.linked_extension().is_some() {
            Output::Library
        } else {
            self.settings().output
        }
    }

    /// The file that a source is compiled to.
    pub fn compiled(&self, artifact: &Artifact, source: &Path) -> Result<PathBuf> {
        artifact.scratch(source, if self.stage() == Output::Library { "o" } else { "module" })
    }

    /// The output of the device link, if there is one.
    pub fn linked(&self, artifact: &Artifact) -> Result<Option<PathBuf>> {
        self.common
            .compiler
            .linked_extension()
            .map(|extension| artifact.scratch("".as_ref(), extension))
            .transpose()
    }

    /// The files that were read to make an artifact, apart from the toolkit's.
    pub fn users_files(&self, artifact: &Artifact) -> Result<BTreeSet<PathBuf>> {
        let mut read = BTreeSet::new();
        for source in &artifact.sources {
            read.extend(self.variant(source).cache.users_files(&self.compiled(artifact, source)?)?);
        }
        if let Some(linked) = self.linked(artifact)?.filter(|_| !artifact.sources.is_empty()) {
            read.extend(self.common.cache.users_files(&linked)?);
        }
        Ok(read)
    }

    fn all_compiled(&self, artifact: &Artifact) -> Result<Vec<PathBuf>> {
        artifact.sources.iter().map(|source| self.compiled(artifact, source)).collect()
    }

    /// Compiles each source beside any other `steps`, and links the device code. If there are `epilogues`, each source has the next.
    pub fn compile<'a>(
        &self,
        artifacts: impl IntoIterator<Item = &'a Artifact>,
        epilogues: &[String],
        mut steps: Vec<Step>,
    ) -> Result<()> {
        let (mut links, mut epilogues) = (vec![], epilogues.iter().map(String::as_str));
        for artifact in artifacts {
            for source in &artifact.sources {
                let (compiler, output) = (&*self.variant(source).compiler, self.compiled(artifact, source)?);
                steps.push(steps::compile(compiler, source, epilogues.next(), self.stage(), output)?);
            }
            if let Some(linked) = self.linked(artifact)? {
                links.push(steps::link(&*self.common.compiler, &self.all_compiled(artifact)?, linked)?);
            }
        }
        self.run_all(steps)?;
        self.run_all(links)
    }

    /// Puts a module in its place, or archives a library and links it into the crate.
    pub fn deliver(&self, artifact: &Artifact) -> Result<()> {
        if artifact.sources.is_empty() {
            return files::write(&artifact.path, "");
        }
        let (compiled, linked) = (self.all_compiled(artifact)?, self.linked(artifact)?);
        if self.settings().output != Output::Library {
            return files::copy(linked.as_ref().unwrap_or(&compiled[0]), &artifact.path);
        }
        let objects = self.common.compiler.objects_to_archive(compiled, linked)?;
        let objects = private_symbols::apart(&objects, &format!("{:x}", artifact.identity()?))?;
        // The archive is linked whole. Otherwise a linker that has found `scale` in one crate's archive would not look in a
        // second crate's, and both crates would launch the first one's kernel.
        host_compiler::link_archive(&artifact.name, &objects, Language::Cpp, Some("+whole-archive"))
    }

    pub fn link_runtime(&self) -> Result<()> {
        self.runtime.iter().try_for_each(link::again)
    }

    pub fn run_all(&self, mut steps: Vec<Step>) -> Result<()> {
        // Edited sources start first, while the others' records are compared, and among them the slowest. Steps that have never
        // run keep the given order, because a file's size says little of its time: a short one may be all macros and templates.
        let is_reading = |step: &Step| matches!(step.work, Work::Read { .. });
        steps.sort_by_cached_key(|step| {
            let duration = cache::last_duration(step).unwrap_or(u64::MAX);
            (!self.variant_of(step).cache.has_new_source(step), is_reading(step), Reverse(duration))
        });
        let waiting = AtomicUsize::new(steps.len());
        jobs::for_each(steps.iter().collect(), self.settings().jobs.unwrap_or(usize::MAX), &|step| {
            waiting.fetch_sub(1, Ordering::Relaxed);
            self.variant_of(step)
                .cache
                .make(step, || {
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

    fn variant_of(&self, step: &Step) -> &Variant {
        self.variant(&step.inputs[0])
    }

    /// Returns the compiler's warnings. The launcher and the number of threads change no output, so they are no part of
    /// a step's command.
    fn run(&self, step: &Step, is_last: bool) -> Result<String> {
        let (mut command, Variant { compiler, cache, .. }) =
            (programs::copy_of(&step.command), self.variant_of(step));
        // A core is used better by another file than by another architecture of the same file, so nvcc gets only the
        // job slots that no file is waiting for. Each of its threads takes as much memory as a compiler.
        let may_spread = is_last && self.settings().jobs.is_none();
        let idle = jobs::idle_slots(if may_spread { compiler.most_threads().saturating_sub(1) } else { 0 });
        if !idle.is_empty() {
            // The number of threads goes in a variable, because ccache would take a changed flag for a changed build.
            let mut flags = std::ffi::OsString::from(format!("--threads={} ", idle.len() + 1));
            flags.extend(std::env::var_os("NVCC_PREPEND_FLAGS"));
            command.env("NVCC_PREPEND_FLAGS", flags);
        }
        let printed = match (&step.work, &compiler.setup().launcher[..]) {
            (Work::Compile { listing: Some(listing), .. }, [launcher, options @ ..]) => {
                programs::run(programs::copy_of(listing).stdout(Stdio::null()))?;
                launcher::run(launcher, options, &command, cache.digest_of_listing(step)?)?.stderr
            }
            _ => programs::run(&mut command)?.stderr,
        };
        match &step.work {
            // The compiler will print the preprocessor's warnings again.
            Work::Read { read, .. } => read().map(|()| String::new()),
            _ => Ok(places::followable(&String::from_utf8_lossy(&printed))),
        }
    }
}

/// NVIDIA hides the symbols of its static runtime, and HIP's on NVIDIA are compiled in, so no shared library can export them.
fn refuse_second_runtime(settings: &Settings, runtime: &[Linked]) -> Result<()> {
    let is_static = runtime.iter().any(|library| library.is_static && library.name.starts_with("cudart"));
    let is_hip_on_nvidia = !runtime.is_empty() && settings.cpp.platform()? == Some(HipPlatform::Nvidia);
    if !(is_static || is_hip_on_nvidia) || !manifest::is_dylib()? {
        return Ok(());
    }
    let remedy = if is_hip_on_nvidia {
        "use `Kernels::cuda()`"
    } else {
        "turn on the feature `shared` of cuda-runtime-sys"
    };
    bail!(
        "this crate is a Rust `dylib`, whose users cannot reach the runtime that is linked into it, and a second one would not know \
         its kernels: {remedy}, or make an Output::Fatbin"
    )
}
