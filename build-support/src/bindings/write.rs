//! One `write`: generates the items or reads saved ones, saves them if asked, and leaves the files that a crate includes.

#[cfg(not(feature = "siblings"))]
use super::binaries::{compile_wrappers, renamed};
use super::model::Model;
use super::names::metadata_key;
#[cfg(feature = "siblings")]
use super::renames::of as renamed;
use super::request::Request;
use super::saved::{self, Contents, Purpose, Saved};
#[cfg(feature = "siblings")]
use super::wrappers::compile as compile_wrappers;
use super::{Bindings, Generated, Status, frame, library};
use cuda_hip_toolkit::{Environment, Result, bail, cargo, files};
#[cfg(feature = "bindgen")]
use std::collections::BTreeSet;
use std::path::PathBuf;

pub fn write(builder: &Bindings, name: &str) -> Result<Generated> {
    if builder.headers.is_empty() {
        bail!("the bindings `{name}` have no `header`");
    }
    if builder.is_linked && builder.libraries.is_empty() {
        bail!("the bindings `{name}` have no `library` to `link`");
    }
    if let Some((skipped, _)) = builder.skips.iter().find(|(_, reason)| reason.is_empty()) {
        bail!("give a reason for skipping `{skipped}`");
    }
    let mut writing = Writing::start(builder, name)?;
    let (contents, declared) = match writing.saved()? {
        Some(contents) => (contents, None),
        None => generate(&mut writing.request, name)?,
    };
    let request = &writing.request;
    #[cfg(feature = "kernels")]
    crate::kernels::note_declared(&builder.sources, name, &contents.kernels, declared)?;
    #[cfg(not(feature = "kernels"))]
    let _ = declared;
    let items = writing.finish(&contents)?;

    let mut sources = builder.sources.clone();
    sources.include_dirs = request.include_dirs.clone();
    let exported =
        contents.headers.iter().filter_map(|name| files::first_in(&request.vendor_dirs, name.as_ref()));
    let bound =
        request.bound.iter().cloned().chain(exported).filter(|_| !request.has_users_header()).collect();
    Ok(Generated {
        contents,
        items,
        sources,
        headers: builder.headers.clone(),
        bound,
        skips: builder.skips.clone(),
        flags: builder.flags.clone(),
        constants: builder.constants.clone(),
    })
}

pub struct Writing<'a> {
    pub request: Request<'a>,
    name: &'a str,
    saved_name: String,
    /// The folders that saved bindings are read from and written to.
    from: Option<PathBuf>,
    to: Option<PathBuf>,
    is_on_docs_rs: bool,
}

impl<'a> Writing<'a> {
    pub fn start(builder: &'a Bindings, name: &'a str) -> Result<Self> {
        let environment = Environment::of_build_script()?;
        let (from, to) = (
            saved::folder_for(builder.sources.api, &environment)?,
            environment.path("CUDA_HIP_SAVE_BINDINGS")?,
        );
        let is_on_docs_rs = saved::is_on_docs_rs(&environment)?;
        environment.watch_consulted();
        if from.is_some() && from == to {
            bail!(
                "CUDA_HIP_BINDINGS and CUDA_HIP_SAVE_BINDINGS name one folder: unset the first to save anew"
            );
        }
        let scratch = cargo::output_file("bindings", name, ".scratch")?;
        let request = Request::new(builder, environment.target.clone(), scratch, from.is_none())?;
        if from.is_none() && request.foundation.toolkit.root.is_none() && is_on_docs_rs {
            bail!(
                "docs.rs has no toolkit to generate the bindings `{name}` with. Save them with CUDA_HIP_SAVE_BINDINGS, and \
                 publish this package's files in its folder `{}`.",
                saved::FOR_DOCS
            );
        }
        // Two packages may both write `kernels`.
        let package = if builder.foundation.is_some() {
            String::new()
        } else {
            cargo::variable("CARGO_PKG_NAME")? + "."
        };
        let saved_name = saved::name_for(&(package + name), request.foundation.platform);
        request.headers.iter().try_for_each(|header| cargo::watch(header))?;
        Ok(Self { request, name, saved_name, from, to, is_on_docs_rs })
    }

    /// `None` if the build is not told to use saved bindings.
    pub fn saved(&self) -> Result<Option<Contents>> {
        let Some(dir) = &self.from else { return Ok(None) };
        let saved = Saved::read(dir, &self.saved_name)?;
        cargo::watch(&saved.file)?;
        let mut wanted = purpose(&self.request);
        // Nothing is linked for documentation, and the author of a package need not have the toolkit of the -sys packages.
        if dir.ends_with(saved::FOR_DOCS) && self.is_on_docs_rs && self.request.builder.foundation.is_none() {
            wanted.toolkit = saved.purpose.toolkit;
        }
        let contents = saved.contents_for(&wanted)?;
        contents.sources.iter().try_for_each(|(path, _)| cargo::watch_source(&saved::source_named(path)))?;
        Ok(Some(contents))
    }

    /// Returns the file of the items.
    pub fn finish(&self, contents: &Contents) -> Result<PathBuf> {
        let Self { request, name, .. } = self;
        let file = |extension| cargo::output_file("bindings", name, extension);
        if let Some(dir) = &self.to {
            // Watched, so that the file is saved again if it is deleted or a build with other features replaces it.
            cargo::watch(&saved::write(dir, &self.saved_name, &purpose(request), contents)?)?;
        }
        // A linker seeks a symbol only in the libraries that follow its use, so the wrappers come first.
        let has_wrappers = !contents.wrappers.is_empty() && !request.reads_source();
        let for_wrappers =
            if has_wrappers { compile_wrappers(request, name, contents)? } else { String::new() };
        let loading = match contents.libraries.is_empty() {
            true => request.quirks.loading.clone(),
            false => library::load(request, name, &contents.libraries)?,
        };
        let frame = frame::source(request, name, &loading, self.from.is_some(), &for_wrappers)?;
        // Generated and saved Rust has the -sys crate's own name, which this package may have changed.
        let (own, here) = request.sys_crate_paths(renamed)?;
        files::write(&file(".rs")?, &frame.replace(&own, &here))?;
        files::write(&file(".items.rs")?, &contents.rust.replace(&own, &here))?;
        files::write(&file(".names")?, &contents.names.to_string())?;
        cargo::export_path(&metadata_key("BINDINGS", name), &file(".names")?)?;
        file(".items.rs")
    }
}

fn purpose(request: &Request) -> Purpose {
    let Request { builder, foundation, .. } = request;
    // A header's folder differs between machines, and its contents are checked apart.
    let mut settings: Vec<_> =
        builder.headers.iter().map(|header| format!("header {}", files::name(header))).collect();
    for (name, value) in builder.sources.defines().unwrap_or_default() {
        settings.push(format!("define {name}={value}"));
    }
    settings.extend(builder.libraries.iter().map(|name| format!("library {name}")));
    settings.extend(builder.flags.iter().filter_map(|flag| saved::setting_for(flag)));
    settings
        .extend(builder.constants.iter().map(|(name, expression)| format!("constant {name} {expression}")));
    settings.extend(builder.inlined.iter().map(|name| format!("inline {name}")));
    for Status { of_type, no_library, no_symbol } in &builder.statuses {
        settings.push(format!("status {of_type} {no_library} {no_symbol}"));
    }
    settings.extend(builder.builds_on.iter().map(|(path, _)| format!("builds_on {path}")));
    settings.extend(builder.skips.iter().map(|(name, _)| format!("skip {name}")));
    settings.extend_from_slice(&builder.quirks.settings);
    Purpose {
        target: request.target.0.clone(),
        toolkit: foundation.toolkit.version,
        cuda: foundation.cuda_under_hip.as_ref().map_or(String::new(), |cuda| cuda.version.to_string()),
        features: builder.quirks.features.iter().map(|feature| feature.to_string()).collect(),
        settings: if builder.foundation.is_some() {
            String::new()
        } else {
            settings.join("; ").escape_debug().to_string().trim().into()
        },
    }
}

/// The model of a header's bindings. Without the feature `bindgen` there is never one.
#[cfg(feature = "bindgen")]
pub type Declared = Option<Model>;
#[cfg(not(feature = "bindgen"))]
pub type Declared = Option<std::convert::Infallible>;

#[cfg(feature = "bindgen")]
fn generate(request: &mut Request, name: &str) -> Result<(Contents, Declared)> {
    let libraries = library::file_names(request)?;
    (request.exports, request.wrapper_suffix) =
        (library::exports(request, &libraries), super::names::wrapper_suffix(name));
    let exported =
        request.exports.as_ref().map(|exports| super::import::headers_of_library(request, exports));
    let mut headers = vec![];
    for file in exported.transpose()?.unwrap_or_default() {
        let name = request.vendor_dirs.iter().find_map(|dir| file.strip_prefix(dir).ok()).unwrap_or(&file);
        headers.push(cargo::text(name)?.into());
        request.bound.push(file);
    }
    let (model, users_files) = super::import::import(request)?;
    let contents = contents_of(request, &model, &users_files)?;
    warn_of_no_function(request, name, &model);
    Ok((Contents { libraries, headers, ..contents }, Some(model)))
}

/// A header of types and constants alone is nothing to warn of.
#[cfg(feature = "bindgen")]
fn warn_of_no_function(request: &Request, name: &str, model: &Model) {
    use super::model::{Definition, Omission};
    let count = |reason| model.omissions.iter().filter(|omission| omission.reason == reason).count();
    let remedy = match (count(Omission::INLINE), count(Omission::UNBOUND_HEADER)) {
        _ if model.items.values().any(|item| matches!(item.definition, Definition::Function(_))) => return,
        (0, 0) if request.builder.libraries.is_empty() => return,
        (0, _) => "name the `header` that declares them".into(),
        (inline, _) => format!("{inline} are inline, and `inline(\"*\")` would bind those"),
    };
    cargo::warn(&format!("the bindings `{name}` have no function: {remedy}"));
}

#[cfg(feature = "bindgen")]
pub fn contents_of(request: &Request, model: &Model, users_files: &BTreeSet<PathBuf>) -> Result<Contents> {
    let (contents, omissions) = super::emit::emit(request, model)?;
    for omission in omissions.iter().filter(|omission| omission.warns) {
        cargo::warn(&format!("`{}` is left out of the bindings: {}", omission.name, omission.reason));
    }
    let mut sources = vec![];
    for name in users_files
        .iter()
        .map(|file| saved::name_of_source(file))
        .collect::<Result<BTreeSet<_>>>()?
        .into_iter()
        .flatten()
    {
        sources.push((name.clone(), saved::checksum_of(&name)?));
    }
    Ok(Contents { sources, ..contents })
}

#[cfg(not(feature = "bindgen"))]
fn generate(request: &mut Request, _: &str) -> Result<(Contents, Declared)> {
    Err(cannot_generate(request))
}

#[cfg(not(feature = "bindgen"))]
pub fn cannot_generate(request: &Request) -> cuda_hip_toolkit::Error {
    cuda_hip_toolkit::error!(
        "the feature `bindgen` is off and CUDA_HIP_BINDINGS is not set to saved {} bindings. Turn the feature on, or \
         set the variable to a folder that a build with CUDA_HIP_SAVE_BINDINGS wrote.",
        request.builder.sources.api
    )
}
