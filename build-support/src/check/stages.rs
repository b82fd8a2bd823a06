//! The stages of writing a check.

use super::cpp::compilation::describe;
use super::cpp::vendor_header::{Header, Observed};
use super::harness::table::Questions;
use super::harness::text::{self, Test};
use super::harness::{mirror, skips};
use super::rust::declarations::{Construct, Module};
use super::rust::dialect::Dialect;
use super::rust::generated::Generated;
use super::rust::hand_written::HandWritten;
use super::rust::reader::Reader;
use super::settings::{Authorship, Settings};
use crate::compile::jobs;
use cuda_hip_toolkit::{Result, bail, cargo, files};
use std::collections::BTreeSet;
use std::path::Path;

pub fn write(settings: &Settings, name: &str, file: &Path) -> Result<Observed> {
    if settings.headers.is_empty() || settings.rust.is_empty() {
        bail!("the check `{name}` needs a `header` and a `rust` file");
    }
    if settings.cpp.toolkits()?.main.root.is_none() {
        return files::write(file, &text::without_toolkit(name)).map(|()| Observed::default());
    }
    // List both sides.
    let modules = read_rust(settings)?;
    let (mut units, in_c) = settings.units(&cargo::out_dir()?.join("kernels/checks").join(name))?;
    let header = settings.vendor_header.as_ref().map(|header| Header::new(header, in_c.as_ref(), &units));

    // Make a question of each declaration.
    let mut questions = Questions::new(header.as_ref(), settings);
    let mut mirrors = String::new();
    for (index, (module, (_, path))) in modules.iter().zip(&settings.rust).enumerate() {
        mirrors += &mirror::of_file(&mut questions, module, path, &format!("file_{index}"))?;
    }
    mirrors += &questions.other_pairs()?;
    let absent = header
        .as_ref()
        .map(|header| header.absent(&questions.names, &imported(&modules)))
        .unwrap_or_default();
    refuse_idle_skips(settings, questions.names.iter().chain(absent.keys()))?;
    let Questions { list, members, functions, tables, .. } = questions;

    // Ask C++, and write the test.
    let describe = describe(settings.authorship == Authorship::HandWritten, &members);
    jobs::for_each(units.iter_mut().rev().collect(), usize::MAX, &|unit| unit.answer(&list, &describe))?;
    let answers = units.iter().map(|unit| unit.text.clone()).collect();
    files::write(file, &Test { name, settings, mirrors, tables, answers, absent }.text())?;
    Ok(Observed::of(&functions, &units))
}

fn read_rust(settings: &Settings) -> Result<Vec<Module>> {
    let dialect: &dyn Dialect = match settings.authorship {
        Authorship::HandWritten => &HandWritten,
        Authorship::Generated => &Generated,
    };
    let given = settings.rust.iter().filter_map(|(file, _)| file.canonicalize().ok()).collect();
    let reader = Reader { dialect, given };
    settings.rust.iter().map(|(file, _)| reader.read(file)).collect()
}

/// The names that the files re-export.
fn imported(modules: &[Module]) -> BTreeSet<&str> {
    let declarations = modules.iter().flat_map(|module| &module.declarations);
    declarations
        .filter(|item| matches!(item.kind, Construct::Import(_)))
        .map(|item| item.name.as_str())
        .collect()
}

/// A skip that matches nothing is a misspelling, or has outlived its item.
fn refuse_idle_skips<'a>(settings: &Settings, names: impl Iterator<Item = &'a String> + Clone) -> Result<()> {
    for (skip, reason) in &settings.skips {
        if reason.is_empty() {
            bail!("give a reason for skipping `{skip}`");
        }
        if skip.is_empty() || !names.clone().any(|name| skips::covers(skip, name)) {
            bail!("`{skip}` is skipped, but the check has no item of that name");
        }
    }
    Ok(())
}
