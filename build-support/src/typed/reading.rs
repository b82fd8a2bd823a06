//! The cached steps that preprocess a source for each pass and read the result with libclang.

use super::instance::Instance;
use crate::compile::artifact::Artifact;
use crate::compile::build::Build;
use crate::compile::pass::Pass;
use crate::compile::passes;
use crate::compile::settings::Output;
use crate::compile::snapshots::{digest, digest_of_program};
use crate::compile::step::{Draft, Step, Work};
use crate::sys_crate::SysCrate;
use cuda_hip_generator::BUILD_ID;
use cuda_hip_generator::import::source::{self, Preprocessed, Reading};
use cuda_hip_generator::input::{Context, FileOwners, Owner, Rules, Source};
use cuda_hip_generator::upstream::Upstream;
use cuda_hip_toolkit::{Result, cargo, error, files, programs};
use nanoserde::{DeBin, SerBin};
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub struct Reader<'a> {
    pub build: &'a Build,
    pub instances: &'a [Instance],
    /// A module has no host code, so the host's pass is among them only for a library.
    pub passes: &'a [Pass],
    /// What all passes have in common.
    pub input: Arc<Source>,
    /// A digest of what else a reading depends on than its text.
    key: u64,
}

impl<'a> Reader<'a> {
    pub fn new(build: &'a Build, instances: &'a [Instance]) -> Result<Self> {
        let addresses = instances.iter().map(|instance| Ok((instance.name.clone(), instance.address()?)));
        let input = Source {
            context: context(build)?,
            instances: addresses.collect::<Result<_>>()?,
            binds_launchers: false,
            has_static_addresses: build.compiler.has_static_addresses(),
            layout_flags: vec![],
        };
        let libclang = source::libclang_file()?;
        cargo::watch(&libclang)?;
        let key = digest((BUILD_ID, digest_of_program(&libclang), &input.instances, &input.context.upstream));
        let passes = &build.passes()?[usize::from(build.settings().output != Output::Library)..];
        Ok(Self { build, instances, passes, input: input.into(), key })
    }

    pub fn read_all(&self, artifacts: &[Artifact]) -> Result<()> {
        let mut steps = vec![];
        for artifact in artifacts {
            for source in &artifact.sources {
                steps.extend(self.steps(artifact, source)?);
            }
        }
        self.build.run_all(steps)
    }

    pub fn steps(&self, artifact: &Artifact, source: &Path) -> Result<Vec<Step>> {
        self.passes.iter().map(|pass| self.step(source, pass, file(artifact, source, pass)?)).collect()
    }

    fn step(&self, source: &Path, pass: &Pass, output: PathBuf) -> Result<Step> {
        let (compiler, draft) = (&*self.build.compiler, Draft::of(output));
        let (command, list_macros) = (
            passes::preprocess(compiler, source, pass, &draft)?,
            passes::list_macros(compiler, source, pass)?,
        );
        let (file, scratch, shared, pass) =
            (draft.file(), draft.folder.join("parse"), self.input.clone(), pass.clone());
        let key = digest((self.key, &pass.layout_flags));
        let read = move || {
            let mut input = Source::clone(&shared);
            input.context.scratch = scratch.clone();
            (input.binds_launchers, input.layout_flags) =
                (pass.architecture.is_none(), pass.layout_flags.clone());
            let in_force = list_macros
                .as_ref()
                .map(|command| programs::run(&mut programs::copy_of(command)))
                .transpose()?;
            let preprocessed = Preprocessed::split(
                &files::read_bytes(&file)?,
                in_force.as_ref().map(|output| &output.stdout[..]),
            );
            files::write(&file, &source::import(&input, preprocessed)?.serialize_bin())
        };
        Ok(Step {
            command,
            draft,
            inputs: vec![source.into()],
            work: Work::Read { key, read: Box::new(read) },
        })
    }

    /// What the steps have read, in the order of the passes.
    pub fn results(&self, artifact: &Artifact, source: &Path) -> Result<Vec<Reading>> {
        let result = |pass| {
            let file = file(artifact, source, pass)?;
            Reading::deserialize_bin(&files::read_bytes(&file)?)
                .map_err(|cause| error!("{}: {cause}", file.display()))
        };
        self.passes.iter().map(result).collect()
    }
}

fn file(artifact: &Artifact, source: &Path, pass: &Pass) -> Result<PathBuf> {
    let folder = pass.architecture.as_deref().unwrap_or("host");
    Ok(artifact.scratch(source, "")?.with_file_name(folder).join("reading"))
}

/// Each step sets a scratch folder of its own.
fn context(build: &Build) -> Result<Context> {
    let sys_crate = SysCrate::of(&build.settings().cpp)?;
    let installations = sys_crate.toolkits.with_libraries(build.target());
    let mut vendor_dirs: Vec<_> =
        installations.into_iter().flat_map(|installation| installation.include_dirs).collect();
    // The compiler names its headers by paths of its own, which are compared once their links are resolved.
    vendor_dirs.extend(vendor_dirs.clone().iter().filter_map(|dir| dir.canonicalize().ok()));
    Ok(Context {
        target: build.target().clone(),
        platform: sys_crate.toolkits.platform,
        scratch: PathBuf::new(),
        upstream: Upstream { sys_crates: sys_crate.modules()?, others: vec![] },
        owners: FileOwners { library: vec![], vendor_dirs, otherwise: Owner::User },
        skips: vec![],
        statuses: vec![],
        rules: Rules::for_source(),
        quirks: Default::default(),
    })
}
