//! The cached steps that preprocess a source for each pass and read the result with libclang.

use crate::bindings::import::source::{self, Preprocessed, Reading, Wanted};
use crate::bindings::request::Request;
use crate::kernels::Output;
use crate::kernels::build::{Build, Product};
use crate::kernels::passes::Pass;
use crate::kernels::snapshots::{digest, digest_of_program};
use crate::kernels::step::{Draft, Step, Work};
use cuda_hip_toolkit::{Result, error, files, programs};
use nanoserde::{DeBin, SerBin};
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

/// A module has no host code, so what the host's pass makes of its source does not matter.
pub fn passes(build: &Build) -> Result<&[Pass]> {
    Ok(&build.passes()?[usize::from(build.kernels.output != Output::Library)..])
}

fn file(product: &Product, source: &Path, pass: &Pass) -> Result<PathBuf> {
    let folder = pass.architecture.as_deref().unwrap_or("host");
    Ok(product.scratch(source, "")?.with_file_name(folder).join("reading"))
}

pub fn steps(build: &Build, product: &Product, source: &Path) -> Result<Vec<Step>> {
    let instances =
        build.kernels.instances.iter().map(|instance| Ok((instance.name.clone(), instance.address()?)));
    let instances: Vec<_> = instances.collect::<Result<_>>()?;
    // AMD's relocatable code does not link once the host takes a static variable's address, in HIP 5.2 and 7.2 alike.
    let static_variables = !(build.compiler.is_amd && build.kernels.relocatable_device_code);
    let libclang = source::libclang()?;
    cuda_hip_toolkit::cargo::watch(&libclang)?;
    let libclang = digest_of_program(&libclang);
    let step = |pass: &Pass| {
        let draft = Draft::of(file(product, source, pass)?);
        let command = build.compiler.preprocess(source, pass, &draft)?;
        let (file, scratch) = (draft.file(), draft.folder.join("parse"));
        let (builder, target) = (super::builder(&build.kernels, product), build.compiler.target.clone());
        let (instances, launchers) = (instances.clone(), pass.architecture.is_none());
        let (list_macros, layout_flags) =
            (build.compiler.list_macros(source, pass)?, pass.layout_flags.clone());
        let key = digest((*READER, libclang, &layout_flags, &instances, Request::upstream_files(&builder)?));
        let read = move || {
            let request = Request::new(&builder, target.clone(), scratch.clone(), true)?;
            let wanted =
                Wanted { instances: &instances, launchers, static_variables, layout_flags: &layout_flags };
            let in_force = list_macros
                .as_ref()
                .map(|command| programs::run(&mut programs::copy_of(command)))
                .transpose()?;
            let preprocessed = Preprocessed::split(
                &files::read_bytes(&file)?,
                in_force.as_ref().map(|output| &output.stdout[..]),
            );
            let reading = source::read(&request, preprocessed, &wanted)?;
            files::write(&file, &reading.serialize_bin())
        };
        Ok(Step {
            command,
            draft,
            inputs: vec![source.into()],
            work: Work::Read { key, read: Box::new(read) },
        })
    };
    passes(build)?.iter().map(step).collect()
}

/// What the steps have read, in the order of [`passes`].
pub fn results(build: &Build, product: &Product, source: &Path) -> Result<Vec<Reading>> {
    let result = |pass| {
        let file = file(product, source, pass)?;
        Reading::deserialize_bin(&files::read_bytes(&file)?)
            .map_err(|cause| error!("{}: {cause}", file.display()))
    };
    passes(build)?.iter().map(result).collect()
}

/// A digest of the code that reads. Cargo keeps `OUT_DIR` when a dependency by git or by path changes, and the version
/// number need not change with it.
static READER: LazyLock<u64> =
    LazyLock::new(|| digest_of_tree(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src/bindings")));

fn digest_of_tree(path: &Path) -> u64 {
    let inside: Vec<_> = files::starting_with(path, "").iter().map(|entry| digest_of_tree(entry)).collect();
    digest((std::fs::read(path).ok(), inside))
}
