//! A builder's settings with every path resolved: which files are read, and whose each one is.

use super::names::{NameKind, Upstream};
use super::quirks::{Foundation, Language, Quirks};
use super::{Bindings, Status};
use cuda_hip_toolkit::toolkit::{DRIVER, HIP, RUNTIME, is_exported, is_vendors_file};
use cuda_hip_toolkit::{Api, Error, HipPlatform, Result, Target, Toolkit, bail, error, files, locate};
use std::collections::HashSet;
use std::path::{Path, PathBuf};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    /// The user's own file, which is bound.
    Users,
    /// A vendor's file that is bound.
    Bound,
    /// Another vendor's file, whose types come along if they are used.
    Vendor,
    System,
}

impl Origin {
    pub fn is_bound(self) -> bool {
        matches!(self, Self::Users | Self::Bound)
    }
}

pub struct Request<'a> {
    pub builder: &'a Bindings,
    pub quirks: &'a Quirks,
    pub foundation: Foundation,
    pub target: Target,
    pub scratch: PathBuf,
    /// The places that hold vendors' headers and libraries, in order of preference.
    pub parts: Vec<Toolkit>,
    pub vendor_dirs: Vec<PathBuf>,
    pub include_dirs: Vec<PathBuf>,
    pub defines: Vec<(String, String)>,
    /// The headers that were found. With saved bindings, some may be missing.
    pub headers: Vec<PathBuf>,
    /// The paths of the vendors' files that are bound start with one of these.
    pub bound: Vec<PathBuf>,
    /// C++ to read before the headers.
    pub prelude: String,
    /// What the libraries export, if they are here to be read.
    pub exports: Option<HashSet<String>>,
    /// What ends the symbol of each wrapper of an inline function.
    pub wrapper_suffix: String,
}

/// The prefix of the `DEP_*` variables of the -sys crate that bindings stand on, and its name.
fn sys_crate(builder: &Bindings) -> Result<(&'static str, &'static str)> {
    let crates: &[_] = match builder.sources.api {
        Api::Hip => &[(HIP, "hip_runtime_sys")],
        Api::Cuda => &[(RUNTIME, "cuda_runtime_sys"), (DRIVER, "cuda_driver_sys"), (HIP, "hip_runtime_sys")],
    };
    crates
        .iter()
        .copied()
        .find(|(prefix, _)| is_exported(prefix))
        .ok_or(error!("no -sys crate is a dependency"))
}

impl Foundation {
    fn of_dependencies(builder: &Bindings) -> Result<Self> {
        let (toolkit, platform) = (builder.sources.toolkit()?, builder.sources.platform()?);
        let (prefix, name) = sys_crate(builder)?;
        let cuda_under_hip = (platform == Some(HipPlatform::Nvidia)).then(Toolkit::cuda).transpose()?;
        Ok(Self {
            toolkit,
            platform,
            cuda_under_hip,
            upstream: Upstream::offered_by(prefix)?,
            support: format!("::{name}::__support"),
        })
    }
}

impl<'a> Request<'a> {
    /// With `needs_files`, a header or folder that is missing is an error.
    pub fn new(builder: &'a Bindings, target: Target, scratch: PathBuf, needs_files: bool) -> Result<Self> {
        let mut foundation =
            builder.foundation.clone().map_or_else(|| Foundation::of_dependencies(builder), Ok)?;
        for (path, name) in &builder.builds_on {
            foundation.upstream.push(Upstream::written_as(path, name)?);
        }
        let parts = parts(builder, &foundation, &target, needs_files)?;
        let mut vendor_dirs = vec![];
        parts.iter().for_each(|part| vendor_dirs.extend_from_slice(&part.include_dirs));
        let mut include_dirs = builder.sources.own_include_dirs()?;
        include_dirs.extend_from_slice(&vendor_dirs);

        let mut headers = vec![];
        for header in &builder.headers {
            match crate::sources::find(header, &include_dirs) {
                Ok(found) => headers.push(found),
                Err(cause) if needs_files => {
                    bail!("{cause}.\nInstall the library's development package, or name its `folder`.")
                }
                Err(_) => {}
            }
        }
        let mut bound = vec![];
        if let Some(folder) = builder.quirks.bound_folder {
            foundation.toolkit.include_dirs.iter().for_each(|dir| bound.push(dir.join(folder)));
            vendor_dirs = foundation.cuda_under_hip.as_ref().map_or(vec![], |cuda| cuda.include_dirs.clone());
            vendor_dirs.extend_from_slice(&bound);
        } else {
            bound = bound_prefixes(builder, &headers, &vendor_dirs);
        }
        if builder.quirks.language == Language::Preprocessed {
            // The compiler names its headers by paths of its own, which `Origins` resolves.
            vendor_dirs.extend(vendor_dirs.clone().iter().filter_map(|dir| dir.canonicalize().ok()));
            bound.clear();
        }
        let mut defines = vec![];
        if let Some(platform) = foundation.platform {
            defines.push((platform.define().into(), "1".into()));
        }
        for feature in &builder.quirks.features {
            defines.push((format!("FEATURE_{}", feature.to_uppercase()), "1".into()));
        }
        defines.append(&mut builder.sources.defines()?.to_vec());
        let (quirks, prelude) = (&builder.quirks, String::new());
        let mut request = Self {
            builder,
            quirks,
            foundation,
            target,
            scratch,
            parts,
            vendor_dirs,
            include_dirs,
            defines,
            headers,
            bound,
            prelude,
            exports: None,
            wrapper_suffix: "_wrapper".into(),
        };
        if builder.foundation.is_none() {
            request.prelude = builder.sources.hip_prelude()?;
        }
        if request.has_users_header() {
            request.prelude += builder.sources.runtime_include();
        }
        Ok(request)
    }

    /// The text of what the -sys crate offers, which decides the types that bindings take from it.
    #[cfg(all(feature = "bindgen", feature = "kernels"))]
    pub fn upstream_files(builder: &Bindings) -> Result<String> {
        Upstream::offered_text(sys_crate(builder)?.0)
    }

    /// How a path into the -sys crate starts under that crate's own name, and under the name that this package gives it.
    pub fn sys_crate_paths(&self, renamed: fn(&str) -> Result<Option<String>>) -> Result<(String, String)> {
        let own = self.foundation.support.trim_end_matches("__support").to_owned();
        let here = match self.builder.foundation {
            Some(_) => None,
            None => renamed(&cuda_hip_toolkit::cargo::variable(&format!(
                "{}CUDA_HIP_PACKAGE",
                sys_crate(self.builder)?.0
            ))?)?,
        };
        Ok((own.clone(), here.map_or(own, |name| format!("::{name}::"))))
    }

    pub fn origin(&self, file: &Path, is_system_header: bool) -> Origin {
        let is_vendors = |dir: &PathBuf| file.starts_with(dir) && is_vendors_file(dir, file);
        match () {
            _ if file.as_os_str().is_empty() || file.starts_with(&self.scratch) => Origin::System,
            _ if self.bound.iter().any(|start| files::starts_with(file, start)) => Origin::Bound,
            _ if self.vendor_dirs.iter().any(is_vendors) => Origin::Vendor,
            _ if is_system_header || self.quirks.bound_folder.is_some() => Origin::System,
            _ => Origin::Users,
        }
    }

    /// Whether its files are the sources that `Kernels` compiles, and not headers.
    pub fn reads_source(&self) -> bool {
        self.quirks.language == Language::Preprocessed
    }

    pub fn has_users_header(&self) -> bool {
        self.headers.iter().any(|header| self.origin(header, false) == Origin::Users)
    }

    /// The path and the kind of the upstream item of this name.
    pub fn upstream(&self, name: &str) -> Option<(&str, NameKind)> {
        self.foundation
            .upstream
            .iter()
            .find_map(|upstream| Some((upstream.path.as_str(), upstream.names.kind(name)?)))
    }

    pub fn upstream_kind(&self, name: &str) -> Option<NameKind> {
        self.upstream(name).map(|(_, kind)| kind)
    }

    /// The -sys crates' modules, and those of `builds_on`.
    fn upstream_modules(&self) -> (&[Upstream], &[Upstream]) {
        let modules = &self.foundation.upstream;
        modules.split_at(modules.len() - self.builder.builds_on.len())
    }

    pub fn is_in_sys_crate(&self, name: &str) -> bool {
        self.upstream_modules().0.iter().any(|module| module.names.kind(name).is_some())
    }

    /// Whether upstream bindings have a type at `path`. One that `is_users` can only be in those of `builds_on`.
    pub fn has_upstream_type(&self, path: &str, is_users: bool) -> bool {
        let modules = if is_users { self.upstream_modules().1 } else { &self.foundation.upstream };
        modules.iter().any(|module| matches!(module.names.kind(path), Some(NameKind::Type | NameKind::Enum)))
    }

    /// The names that bindings define whatever the header has.
    pub fn own_names(&self) -> &'static [&'static str] {
        match () {
            _ if self.reads_source() => &["left_out", "KERNELS"],
            _ if !self.builder.libraries.is_empty() => &["left_out", "load_error"],
            _ => &["left_out"],
        }
    }

    pub fn is_inlined(&self, name: &str) -> bool {
        self.builder.inlined.iter().any(|pattern| super::matches(pattern, name))
    }

    /// The start of the paths of a vendor's header and its kin.
    pub fn stem_of(&self, header: &Path) -> Option<PathBuf> {
        stem_of(header).filter(|_| self.origin(header, false) == Origin::Bound)
    }

    pub fn skip_reason(&self, name: &str) -> Option<&str> {
        self.builder
            .skips
            .iter()
            .find(|(pattern, _)| super::matches(pattern, name))
            .map(|(_, reason)| reason.as_str())
    }

    pub fn statuses(&self) -> &[Status] {
        &self.builder.statuses
    }

    /// The error for headers that a compiler rejects.
    pub fn cannot_compile(&self, diagnostics: &str) -> Error {
        let Foundation { toolkit, cuda_under_hip, .. } = &self.foundation;
        let errors = first_errors(diagnostics);
        match cuda_under_hip {
            _ if self.has_users_header() => error!(
                "the header does not compile as host C++:\n  {errors}\nPut what only a device compiler can read, apart from the \
                 bodies of functions, under `#if defined(__CUDACC__) || defined(__HIPCC__)`."
            ),
            _ if self.quirks.bound_folder.is_none() => {
                error!("the header does not compile as C++ with the toolkit {toolkit}:\n  {errors}")
            }
            None => error!("the headers of the toolkit {toolkit} do not compile:\n  {errors}\nReinstall it."),
            Some(cuda) => cannot_compile_over(toolkit, cuda, diagnostics),
        }
    }
}

fn parts(
    builder: &Bindings,
    foundation: &Foundation,
    target: &Target,
    needs_files: bool,
) -> Result<Vec<Toolkit>> {
    let mut parts = vec![];
    for folder in &builder.folders {
        match std::fs::read_dir(folder) {
            Ok(_) => {
                parts.push(locate::library_folder(&files::absolute(folder)?, &foundation.toolkit, target))
            }
            Err(cause) if needs_files => return Err(files::cannot("use the folder", folder, cause)),
            Err(_) => {}
        }
    }
    let mut add = |toolkit: &Toolkit| {
        parts.push(toolkit.clone());
        if builder.quirks.bound_folder.is_none() {
            parts.append(&mut locate::library_folders(toolkit, target));
        }
    };
    // CUDA's come first, because HIP's may be `/usr/include`, with another CUDA in it.
    if let Some(cuda) = &foundation.cuda_under_hip {
        add(cuda);
    }
    add(&foundation.toolkit);
    Ok(parts)
}

fn first_errors(diagnostics: &str) -> String {
    diagnostics.lines().filter(|line| line.contains("error")).take(5).collect::<Vec<_>>().join("\n  ")
}

/// The error for a HIP and a CUDA that do not go together.
pub fn cannot_compile_over(hip: &Toolkit, cuda: &Toolkit, diagnostics: &str) -> Error {
    let errors = first_errors(diagnostics);
    error!(
        "HIP {hip} does not compile with CUDA {cuda}:\n  {errors}\nSet CUDA_PATH to a release that \
         this HIP supports (HIP 5 and 6 need 11.8 to 12.9), or HIP_PATH to a newer HIP."
    )
}

/// The vendors' headers that are named, and those whose paths start with the library's name, as `cublas_api.h` does.
fn bound_prefixes(builder: &Bindings, headers: &[PathBuf], vendor_dirs: &[PathBuf]) -> Vec<PathBuf> {
    let mut bound = vec![];
    for dir in vendor_dirs {
        bound.extend(builder.libraries.iter().map(|name| dir.join(name.trim_end_matches("_static"))));
        for header in headers.iter().filter(|header| header.starts_with(dir)) {
            bound.push(header.clone());
            bound.extend(stem_of(header).filter(|_| builder.libraries.is_empty()));
        }
    }
    bound
}

/// `cudnn` is taken from `cudnn_ops.h`. `cuda` and `hip` would take in the whole toolkit.
fn stem_of(header: &Path) -> Option<PathBuf> {
    let stem = files::name(header).split(['_', '-', '.']).next()?;
    (!["", "cuda", "hip"].contains(&stem)).then(|| header.with_file_name(stem))
}
