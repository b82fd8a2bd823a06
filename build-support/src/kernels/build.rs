//! From sources to outputs: compiles what is out of date, in parallel, and then links or archives it.

use super::cache::{self, Cache, Step};
use super::compiler::Compiler;
use super::{Kernels, Output};
use crate::error::{Result, bail};
use crate::toolkit::{HIP, RUNTIME, libraries, link};
use crate::{cargo, files, jobs};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::atomic::{AtomicUsize, Ordering};

/// One output, with its sources.
pub struct Product<'a> {
    pub name: &'a str,
    pub path: PathBuf,
    pub sources: &'a [PathBuf],
}

impl Product<'_> {
    /// A file in a folder of its own. Its name is the same however many other sources there are.
    fn scratch(&self, source: &Path, extension: &str) -> Result<PathBuf> {
        let name = format!("{:016x}", cache::digest(source));
        Ok(cargo::out_dir()?
            .join("kernels")
            .join(files::name(&self.path))
            .join(&name)
            .join(name)
            .with_extension(extension))
    }
}

struct Build<'a> {
    kernels: &'a Kernels,
    compiler: Compiler,
    cache: Cache,
}

pub fn build(kernels: &Kernels, products: &[Product]) -> Result<()> {
    for source in products.iter().flat_map(|product| product.sources) {
        // The sources are watched before anything can fail, so that mending one reruns the build.
        cargo::watch(source)?;
        source.metadata().map_err(|cause| files::cannot("read", source, cause))?;
    }
    let compiler = Compiler::new(kernels)?;
    let build = Build { kernels, cache: Cache::new(compiler.identity()?), compiler };
    let runtime = if kernels.output == Output::Library { build.runtime_libraries()? } else { vec![] };
    let is_linked = kernels.relocatable_device_code
        && kernels.output != Output::Ptx
        && !(build.compiler.is_amd && kernels.output == Output::Fatbin);
    let (stage, extension) = if is_linked || kernels.output == Output::Library {
        (Output::Library, "o")
    } else {
        (kernels.output, "module")
    };

    let (mut steps, mut parts) = (vec![], vec![]);
    for product in products {
        if product.sources.len() > 1 && stage != Output::Library {
            bail!(
                "{} is made from one source file, not {}: use `compile_each`",
                files::name(&product.path),
                product.sources.len()
            );
        }
        let mut outputs = vec![];
        for source in product.sources {
            // The path is made absolute, so that the compiler cannot take a name that starts with `-` for an option.
            let source = files::absolute(source)?;
            let output = product.scratch(&source, extension)?;
            if !outputs.contains(&output) {
                steps.push(build.compiler.compile(&source, stage, output.clone())?);
                outputs.push(output);
            }
        }
        parts.push(outputs);
    }
    // Sources with no earlier output start first, while the others' records are compared. Among them the largest go
    // first, so that none runs alone at the end.
    let size = |step: &Step| step.inputs[0].metadata().map_or(0, |metadata| metadata.len());
    steps.sort_by_cached_key(|step| std::cmp::Reverse((build.cache.has_new_source(step), size(step))));
    build.run_all(&steps)?;

    if is_linked {
        let extension = match kernels.output {
            _ if build.compiler.is_amd => "linked",
            Output::Library => "o",
            _ => "module",
        };
        let link = |(product, objects): (&Product, &Vec<_>)| {
            build.compiler.link(objects, kernels.output, product.scratch("".as_ref(), extension)?)
        };
        steps = products.iter().zip(&parts).map(link).collect::<Result<_>>()?;
        build.run_all(&steps)?;
        for (outputs, step) in parts.iter_mut().zip(steps) {
            outputs.push(step.output);
        }
    }
    for (product, mut outputs) in products.iter().zip(parts) {
        match outputs.pop() {
            Some(module) if kernels.output != Output::Library => files::copy(&module, &product.path)?,
            Some(linked) if is_linked && build.compiler.is_amd => {
                archive_as(product.name, vec![build.compiler.amd_linked_object(&linked)?])?
            }
            last => archive_as(product.name, outputs.into_iter().chain(last).collect())?,
        }
    }
    runtime.iter().try_for_each(link::again)
}

fn archive_as(name: &str, objects: Vec<PathBuf>) -> Result<()> {
    Ok(cc::Build::new().cpp(true).objects(objects).try_compile(&format!("lib{name}.a"))?)
}

impl Build<'_> {
    fn run_all(&self, steps: &[Step]) -> Result<()> {
        let waiting = AtomicUsize::new(steps.len());
        jobs::for_each(steps.iter().collect(), &|step| {
            waiting.fetch_sub(1, Ordering::Relaxed);
            self.cache.make(step, &|command| {
                self.run(command, step.has_depfile, waiting.load(Ordering::Relaxed) == 0)
            })
        })
    }

    /// The launcher and the number of threads change no output, so they are no part of a step's command.
    fn run(&self, plain: &Command, compiles: bool, is_last: bool) -> Result<String> {
        let Compiler { launcher, architectures, .. } = &self.compiler;
        let launcher = if compiles { &launcher[..] } else { &[] };
        let mut command = files::copy_of(plain, launcher);
        // A core is used better by another file than by another architecture of the same file, so nvcc gets only the
        // job slots that no file is waiting for.
        let idle = jobs::idle_slots(if is_last { architectures.saturating_sub(1) } else { 0 });
        if !idle.is_empty() {
            // The number of threads goes in a variable, because ccache would take a changed flag for a changed build.
            let mut flags = std::ffi::OsString::from(format!("--threads={} ", idle.len() + 1));
            flags.extend(std::env::var_os("NVCC_PREPEND_FLAGS"));
            command.env("NVCC_PREPEND_FLAGS", flags);
        }
        Ok(String::from_utf8_lossy(&files::run(&mut command)?.stderr).into())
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
