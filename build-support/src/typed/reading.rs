//! The cached steps that preprocess a source for each pass and read the result with libclang.

use super::own_instances;
use super::requests::Requests;
use super::rust_file::RustFile;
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
use cuda_hip_generator::input::{Choices, Context, FileOwners, OwnInstance, Owner, Rules, Source};
use cuda_hip_generator::upstream::Upstream;
use cuda_hip_toolkit::{Result, cargo, error, files, programs};
use nanoserde::{DeBin, SerBin};
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// What each of a source's passes has, in their order.
pub type Readings = Vec<Reading>;

pub struct Reader<'a> {
    pub build: &'a Build,
    pub requests: &'a Requests,
    /// What all passes have in common.
    pub input: Arc<Source>,
    /// A digest of what else a reading depends on than its text.
    key: u64,
}

impl<'a> Reader<'a> {
    pub fn new(build: &'a Build, requests: &'a Requests) -> Result<Self> {
        let addresses =
            requests.instances.iter().map(|instance| Ok((instance.name.clone(), instance.address()?)));
        let input = Source {
            context: context(build, requests)?,
            instances: addresses.collect::<Result<_>>()?,
            own_instances: vec![],
            binds_launchers: false,
            has_static_addresses: true,
            layout_flags: vec![],
        };
        let libclang = source::libclang_file()?;
        cargo::watch(&libclang)?;
        // A derived trait changes only what is emitted.
        let choices = Choices { derives: vec![], ..requests.choices.clone() };
        let key = digest((
            BUILD_ID,
            digest_of_program(&libclang),
            &input.instances,
            &input.context.upstream,
            choices,
        ));
        Ok(Self { build, requests, input: input.into(), key })
    }

    /// A module has no host code, so the host's pass is among them only for a library.
    pub fn passes(&self, source: &Path) -> Result<&'a [Pass]> {
        Ok(&self.build.variant(source).passes()?
            [usize::from(self.build.settings().output != Output::Library)..])
    }

    /// For each source of each file. One that has kernel templates is read again, with the instances that it makes of them.
    pub fn read_all(&self, files: &[RustFile]) -> Result<Vec<Vec<Readings>>> {
        let sources = Vec::from_iter(files.iter().flat_map(RustFile::sources));
        let mut all = self
            .read(&Vec::from_iter(sources.iter().map(|&(artifact, source)| (artifact, &**source, vec![]))))?;
        let templates_in = |readings: &Readings| {
            BTreeSet::from_iter(readings.iter().flat_map(|it| it.kernel_templates.clone()))
        };
        let with_templates = sources.iter().zip(all.iter().map(templates_in)).enumerate();
        let with_templates =
            Vec::from_iter(with_templates.filter(|(_, (_, templates))| !templates.is_empty()));
        let surveys = with_templates
            .iter()
            .map(|(_, ((artifact, source), _))| own_instances::step(self.build, artifact, source));
        self.build.run_all(surveys.collect::<Result<_>>()?)?;

        let (mut indexes, mut again) = (vec![], vec![]);
        for (index, (&(artifact, source), templates)) in with_templates {
            let instances = own_instances::found(artifact, source, &templates)?;
            if !instances.is_empty() {
                indexes.push(index);
                again.push((artifact, &**source, instances));
            }
        }
        indexes.into_iter().zip(self.read(&again)?).for_each(|(index, readings)| all[index] = readings);
        let mut all = all.into_iter();
        Ok(files.iter().map(|file| all.by_ref().take(file.sources().count()).collect()).collect())
    }

    /// Reads each source with the instances beside it.
    pub fn read(&self, sources: &[(&Artifact, &Path, Vec<OwnInstance>)]) -> Result<Vec<Readings>> {
        let (mut steps, mut outputs) = (vec![], vec![]);
        for (artifact, source, instances) in sources {
            let mut own = vec![];
            for pass in self.passes(source)? {
                let folder = format!(
                    "{}{}",
                    pass.architecture.as_deref().unwrap_or("host"),
                    if instances.is_empty() { "" } else { "-instances" }
                );
                let output = artifact.scratch(source, "")?.with_file_name(folder).join("reading");
                steps.push(self.step(source, pass, instances, output.clone())?);
                own.push(output);
            }
            outputs.push(own);
        }
        self.build.run_all(steps)?;
        let result = |file: &PathBuf| {
            Reading::deserialize_bin(&files::read_bytes(file)?)
                .map_err(|cause| error!("{}: {cause}", file.display()))
        };
        outputs.iter().map(|own| own.iter().map(result).collect()).collect()
    }

    fn step(&self, source: &Path, pass: &Pass, instances: &[OwnInstance], output: PathBuf) -> Result<Step> {
        let (compiler, draft) = (&*self.build.variant(source).compiler, Draft::of(output));
        let (command, list_macros) = (
            passes::preprocess(compiler, source, pass, &draft)?,
            passes::list_macros(compiler, source, pass)?,
        );
        let (file, scratch, shared, pass) =
            (draft.file(), draft.folder.join("parse"), self.input.clone(), pass.clone());
        let (instances, has_static_addresses) = (instances.to_vec(), compiler.has_static_addresses());
        let key = digest((self.key, &pass.layout_flags, &instances));
        let read = move || {
            let mut input = Source::clone(&shared);
            input.context.scratch = scratch.clone();
            (input.own_instances, input.has_static_addresses) = (instances.clone(), has_static_addresses);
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
}

/// Each step sets a scratch folder of its own.
fn context(build: &Build, requests: &Requests) -> Result<Context> {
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
        choices: requests.choices.clone(),
        statuses: vec![],
        rules: Rules::for_source(),
        quirks: Default::default(),
    })
}
