//! One `write`: generates the items or reads saved ones, saves them if asked, and leaves the files that a crate includes.

use super::names::metadata_key;
use super::request::Request;
use super::saved::{self, Contents, Purpose, Saved};
use super::{Bindings, Generated, Status, frame, library};
use crate::environment::Environment;
use crate::error::{Result, bail};
use crate::{cargo, files};

pub fn write(builder: &Bindings, name: &str) -> Result<Generated> {
    let file = |extension| cargo::output_file("bindings", name, extension);
    if builder.headers.is_empty() {
        bail!("the bindings `{name}` have no `header`");
    }
    if builder.is_linked && builder.library.is_none() {
        bail!("the bindings `{name}` have no `library` to `link`");
    }
    if let Some((skipped, _)) = builder.skips.iter().find(|(_, reason)| reason.is_empty()) {
        bail!("give a reason for skipping `{skipped}`");
    }
    let environment = Environment::of_build_script()?;
    let (from, to) = (
        saved::folder_for(builder.sources.product(), &environment)?,
        environment.path("CUDA_HIP_SAVE_BINDINGS")?,
    );
    environment.watch_consulted();
    if from.is_some() && from == to {
        bail!("CUDA_HIP_BINDINGS and CUDA_HIP_SAVE_BINDINGS name one folder: unset the first to save anew");
    }
    let request = Request::new(builder, environment.target, file(".scratch")?, from.is_none())?;
    // Two packages may both write `kernels`.
    let package =
        if builder.foundation.is_some() { String::new() } else { cargo::variable("CARGO_PKG_NAME")? + "." };
    let (saved_name, purpose) =
        (saved::name_for(&(package + name), request.foundation.platform), purpose(&request));

    request.headers.iter().try_for_each(|header| cargo::watch(header))?;
    let contents = match &from {
        Some(dir) => {
            let saved = Saved::read(dir, &saved_name)?;
            cargo::watch(&saved.file)?;
            let contents = saved.contents_for(&purpose)?;
            contents.sources.iter().try_for_each(|(path, _)| cargo::watch(path.as_ref()))?;
            contents
        }
        None => generate(&request)?,
    };
    if let Some(dir) = &to {
        // Watched, so that the file is saved again if it is deleted or a build with other features replaces it.
        cargo::watch(&saved::write(dir, &saved_name, &purpose, &contents)?)?;
    }
    let loading = match &builder.library {
        Some(library) => library::load(&request, name, library, &contents.library)?,
        None => builder.quirks.loading.clone(),
    };
    files::write(&file(".rs")?, &frame::source(&request, name, &loading, from.is_some())?)?;
    files::write(&file(".items.rs")?, &contents.rust)?;
    files::write(&file(".names")?, &contents.names.to_string())?;
    cargo::export_path(&metadata_key("BINDINGS", name), &file(".names")?)?;

    let mut sources = builder.sources.clone();
    sources.include_dirs = request.include_dirs.clone();
    let bound = if request.has_users_header() { vec![] } else { request.bound.clone() };
    Ok(Generated {
        contents,
        items: file(".items.rs")?,
        sources,
        headers: builder.headers.clone(),
        bound,
        skips: builder.skips.clone(),
    })
}

fn purpose(request: &Request) -> Purpose {
    let Request { builder, foundation, .. } = request;
    // A header's folder differs between machines, and its contents are checked apart.
    let mut settings: Vec<_> =
        builder.headers.iter().map(|header| format!("header {}", files::name(header))).collect();
    for (name, value) in builder.sources.defines().unwrap_or_default() {
        settings.push(format!("define {name}={value}"));
    }
    if let Some(name) = &builder.library {
        settings.push(format!("library {name}"));
    }
    for Status { of_type, no_library, no_symbol } in &builder.statuses {
        settings.push(format!("status {of_type} {no_library} {no_symbol}"));
    }
    settings.extend(builder.builds_on.iter().map(|(path, _)| format!("builds_on {path}")));
    settings.extend(builder.skips.iter().map(|(name, _)| format!("skip {name}")));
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

#[cfg(feature = "bindgen")]
pub fn generate(request: &Request) -> Result<Contents> {
    let library =
        request.builder.library.as_ref().map(|library| library::file_name(request, library)).transpose()?;
    let (model, users_files) = super::import::import(request)?;
    let (contents, omissions) = super::emit::emit(request, model)?;
    for omission in omissions.iter().filter(|omission| omission.warns) {
        cargo::warn(&format!("`{}` is left out of the bindings: {}", omission.name, omission.reason));
    }
    // A build script runs in its package's folder.
    let package = files::absolute(".".as_ref())?;
    let mut sources = vec![];
    for file in users_files.iter() {
        if let Ok(file) = file.strip_prefix(&package) {
            sources.push((cargo::text(file)?.replace('\\', "/"), saved::checksum_of(file)?));
        }
    }
    Ok(Contents { library: library.unwrap_or_default(), sources, ..contents })
}

#[cfg(not(feature = "bindgen"))]
fn generate(request: &Request) -> Result<Contents> {
    bail!(
        "the feature `bindgen` is off and CUDA_HIP_BINDINGS is not set to saved {} bindings. Turn the feature on, or \
         set the variable to a folder that a build with CUDA_HIP_SAVE_BINDINGS wrote.",
        request.builder.sources.product()
    )
}
