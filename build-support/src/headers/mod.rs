//! The work of `Bindings`: a header's items, its libraries, and the wrappers of its inline functions.

mod generated;
mod libraries;
mod resolved;
mod settings;

pub use generated::Generated;
pub use settings::Settings;

use crate::sys_crate::SysCrate;
use cuda_hip_generator::contents::Contents;
use cuda_hip_generator::import::{self, exported};
use cuda_hip_generator::input::{Header, Toolkits};
use cuda_hip_generator::model::{Definition, Model, Omission};
use cuda_hip_generator::output::{Forward, Frame, Writer};
use cuda_hip_generator::parameters::Expectation;
use cuda_hip_generator::wrappers::Wrappers;
use cuda_hip_generator::{emit, names, saved};
use cuda_hip_toolkit::{Result, Target, Toolkit, Version, bail, cargo, files};
use resolved::Resolved;
use std::path::{Path, PathBuf};

#[cfg_attr(not(feature = "kernels"), expect(dead_code))]
pub struct Written {
    pub generated: Generated,
    pub kernels: Vec<Expectation>,
    /// Saved bindings have none.
    pub model: Option<Model>,
}

pub fn write(settings: &Settings, name: &str) -> Result<Written> {
    settings.validate(name)?;
    let sys_crate = SysCrate::of(&settings.cpp)?;
    let writer = Writer::for_dependent(name, &sys_crate.toolkits, &settings.recorded())?;
    let saved = writer.saved()?;
    let resolved = Resolved::new(settings, &sys_crate.toolkits, &writer.target, saved.is_none())?;
    resolved.headers.iter().try_for_each(|header| cargo::watch(header))?;
    let mut header = resolved.input(sys_crate.modules()?, writer.scratch()?, names::wrapper_suffix(name))?;

    let (contents, model) = match saved {
        Some(contents) => (contents, None),
        None => generate(&resolved, &mut header, name).map(|(contents, model)| (contents, Some(model)))?,
    };

    // A linker seeks a symbol only in the libraries that follow its use, so the wrappers come first.
    let forwards = compile_wrappers(&resolved, &header, name, &contents)?;
    let loading = libraries::load(&resolved, name, &contents.libraries)?;
    let frame =
        Frame { support: sys_crate.support()?, loading, statuses: settings.statuses.clone(), forwards };
    let items = writer.write(&contents, &frame)?;
    Ok(Written {
        generated: for_check(&resolved, &header, &contents, items),
        kernels: contents.kernels,
        model,
    })
}

/// The items for a target and a toolkit that is only a folder of headers.
pub fn items_for(
    settings: &Settings,
    target: &str,
    toolkit_headers: &Path,
    scratch: &Path,
) -> Result<String> {
    let mut toolkit = Toolkit::absent(Version::new(0, 0));
    toolkit.include_dirs.push(toolkit_headers.into());
    let (toolkits, target) = (Toolkits::cuda(toolkit), Target(target.into()));
    let header = Resolved::new(settings, &toolkits, &target, true)?.input(
        vec![],
        scratch.into(),
        "_wrapper".into(),
    )?;
    Ok(emit::emit(&header.context, &import::header::import(&header)?.0)?.rust)
}

fn generate(resolved: &Resolved, header: &mut Header, name: &str) -> Result<(Contents, Model)> {
    resolved.settings.cpp.watch_include_dirs()?;
    let libraries = libraries::file_names(resolved)?;
    let exports = libraries::exports(resolved, &libraries);
    let mut headers = vec![];
    for file in
        exports.as_ref().map_or(Ok(vec![]), |exports| exported::headers_of_library(header, exports))?
    {
        let owners = &mut header.context.owners;
        let included_as = owners.vendor_dirs.iter().find_map(|dir| file.strip_prefix(dir).ok());
        headers.push(cargo::text(included_as.unwrap_or(&file))?.into());
        owners.library.push(file);
    }
    header.context.rules.exports = exports;

    let (model, users_files) = import::header::import(header)?;
    emit::derives::refuse_idle(&header.context.choices, &[&model])?;
    let contents = emit::emit(&header.context, &model)?;
    warn_of_no_function(resolved.settings, name, &model);
    Ok((Contents { libraries, headers, sources: saved::checksums(&users_files)?, ..contents }, model))
}

/// A header of types and constants alone is nothing to warn of.
fn warn_of_no_function(settings: &Settings, name: &str, model: &Model) {
    let count = |reason| model.omissions.iter().filter(|omission| omission.reason == reason).count();
    let remedy = match (count(Omission::INLINE), count(Omission::UNBOUND_HEADER)) {
        _ if model.items.values().any(|item| matches!(item.definition, Definition::Function(_))) => return,
        (0, 0) if settings.libraries.is_empty() => return,
        (0, _) => "name the `header` that declares them".into(),
        (inline, _) => format!("{inline} are inline, and `inline(\"*\")` would bind those"),
    };
    cargo::warn(&format!("the bindings `{name}` have no function: {remedy}"));
}

fn compile_wrappers(
    resolved: &Resolved,
    header: &Header,
    name: &str,
    contents: &Contents,
) -> Result<Vec<Forward>> {
    let (Resolved { settings, toolkits, .. }, Header { context, includes, .. }) = (resolved, header);
    if contents.wrappers.is_empty() {
        return Ok(vec![]);
    }
    if toolkits.main.root.is_some() && resolved.headers.len() < settings.headers.len() {
        bail!(
            "the inline functions of the bindings `{name}` are compiled in every build, so install their headers"
        );
    }
    // With saved bindings, the libraries have not been read yet.
    let exports =
        || context.rules.exports.clone().or_else(|| libraries::exports(resolved, &contents.libraries));
    let lazy_exports =
        (context.rules.has_library && !settings.is_linked).then(|| exports().unwrap_or_default());
    Wrappers { name, toolkits, context, includes, contents, lazy_exports }.compile()
}

fn for_check(resolved: &Resolved, header: &Header, contents: &Contents, items: PathBuf) -> Generated {
    let mut settings = resolved.settings.clone();
    settings.cpp.include_dirs = resolved.include_dirs.clone();
    let owners = &header.context.owners;
    let exported =
        contents.headers.iter().filter_map(|name| files::first_in(&owners.vendor_dirs, name.as_ref()));
    let bound =
        owners.library.iter().cloned().chain(exported).filter(|_| !header.context.rules.is_users).collect();
    Generated { items, settings, bound }
}
