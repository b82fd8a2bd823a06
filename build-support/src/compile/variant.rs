//! A compiler with the settings that some of a builder's sources share.

use super::cache::Cache;
use super::compiler::Compiler;
use super::file_options::FileOptions;
use super::pass::Pass;
use super::settings::Settings;
use super::{passes, vendors};
use cuda_hip_toolkit::{Api, Result, bail};
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

pub struct Variant {
    pub compiler: Box<dyn Compiler>,
    pub cache: Cache,
    passes: OnceLock<Result<Vec<Pass>>>,
}

impl Variant {
    pub fn new(settings: &Settings) -> Result<Arc<Self>> {
        let compiler = vendors::compiler_for(settings)?;
        Ok(Arc::new(Self { cache: Cache::new(&*compiler)?, compiler, passes: OnceLock::new() }))
    }

    pub fn passes(&self) -> Result<&[Pass]> {
        self.passes.get_or_init(|| passes::of(&*self.compiler)).as_deref().map_err(Clone::clone)
    }
}

/// The variant of each source that has options of its own.
pub fn of_sources<'a>(
    settings: &Settings,
    sources: impl Iterator<Item = &'a PathBuf>,
) -> Result<HashMap<PathBuf, Arc<Variant>>> {
    // nvcc does not know the extension `.hip`.
    let as_cuda = FileOptions::default().flag("--x=cu").clone();
    let needs_language =
        |source: &Path| settings.cpp.api == Api::Cuda && source.extension().is_some_and(|it| it == "hip");
    let (mut by_options, mut by_source) = (HashMap::<_, Arc<Variant>>::new(), HashMap::new());
    let mut is_used = vec![false; settings.for_files.len()];
    for source in sources {
        let applies = settings
            .for_files
            .iter()
            .map(|options| options.applies_to(source))
            .collect::<Result<Vec<_>>>()?;
        is_used.iter_mut().zip(&applies).for_each(|(is_used, applies)| *is_used |= applies);
        let mut options = Vec::from_iter(
            settings.for_files.iter().zip(&applies).filter(|(_, applies)| **applies).map(|(it, _)| it),
        );
        options.extend(needs_language(source).then_some(&as_cuda));
        if !options.is_empty() {
            let key = (applies, needs_language(source));
            if !by_options.contains_key(&key) {
                by_options.insert(key.clone(), Variant::new(&settings.with(&options))?);
            }
            by_source.insert(source.clone(), by_options[&key].clone());
        }
    }
    match is_used.iter().position(|is_used| !is_used) {
        Some(idle) => {
            bail!("`for_files({:?})` matches none of the sources", settings.for_files[idle].pattern)
        }
        None => Ok(by_source),
    }
}
