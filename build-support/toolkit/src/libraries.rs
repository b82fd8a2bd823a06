//! Which library file serves each API on each target. Nothing here prints or writes.

use crate::error::Result;
use crate::files;
use crate::target::Target;
use crate::toolkit::Toolkit;
use crate::version::Version;
use std::io::Read;
use std::path::{Path, PathBuf};

/// A library to link.
#[derive(Debug, PartialEq, Eq)]
pub struct Linked {
    /// The name that the linker is given.
    pub name: String,
    pub file: PathBuf,
    pub is_static: bool,
    /// The system libraries that it needs.
    pub needs: &'static [&'static str],
}

/// A library to open at the first call.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Lazy {
    /// What the system loader is asked for, in order.
    pub candidates: Vec<PathBuf>,
    /// Opened beforehand, because the library asks for them by bare names that the loader would not find.
    pub companions: Vec<PathBuf>,
    /// Windows seeks it in System32 alone, so that no file in the current folder or on `PATH` can pass for it.
    pub is_system: bool,
}

pub fn cudart(toolkit: &Toolkit, target: &Target, prefer_shared: bool) -> Result<Linked> {
    let shared = shared_library(toolkit, target, "cudart")?;
    match toolkit.library(&target.archive("cudart_static")).filter(|_| !prefer_shared) {
        Some(file) => {
            let needs: &[&str] = if target.is_windows() { &[] } else { &["dl", "rt", "pthread"] };
            Ok(Linked { name: "cudart_static".into(), file, is_static: true, needs })
        }
        None => shared.ok_or_else(|| {
            missing(target, "cudart", "the wheel nvidia-cuda-runtime or conda's cuda-cudart-dev")
        }),
    }
}

/// The runtime that device code calls.
pub fn cudadevrt(toolkit: &Toolkit, target: &Target) -> Result<Linked> {
    let file = toolkit.library(&target.archive("cudadevrt"));
    let file = file.ok_or_else(|| missing(target, "cudadevrt", "conda's cuda-cudart-static"))?;
    Ok(Linked { name: "cudadevrt".into(), file, is_static: true, needs: &[] })
}

pub fn amdhip64(toolkit: &Toolkit, target: &Target) -> Result<Linked> {
    shared_library(toolkit, target, "amdhip64")?
        .ok_or_else(|| missing(target, "amdhip64", "ROCm or libamdhip64-dev"))
}

/// Windows only: elsewhere the driver is linked through a stub.
pub fn driver_import_library(toolkit: &Toolkit, target: &Target) -> Result<Linked> {
    shared_library(toolkit, target, "cuda")?
        .ok_or_else(|| missing(target, "cuda", "the wheel nvidia-cuda-runtime"))
}

fn missing(target: &Target, name: &str, package: &str) -> crate::error::Error {
    error!("no {name} library for {}; it comes with {package}", target.0)
}

fn shared_library(toolkit: &Toolkit, target: &Target, name: &str) -> Result<Option<Linked>> {
    check_major(toolkit, name)?;
    let file = if target.is_windows() {
        toolkit.library(&target.archive(name))
    } else {
        loaders_name(&versions_of(toolkit, name), toolkit.version.major)
    };
    match file {
        Some(file) if !is_for_arch(&file, target.arch()) => {
            bail!("{} is not built for {}", file.display(), target.arch())
        }
        file => Ok(file.map(|file| Linked { name: name.into(), file, is_static: false, needs: &[] })),
    }
}

/// The shortest name under a major version is the one that the loader knows a library by: `.so.13`, or `.so.11.0`.
fn loaders_name(versions: &[(u32, PathBuf)], wanted: u32) -> Option<PathBuf> {
    let mut shortest: Option<&PathBuf> = None;
    for (major, file) in versions {
        if *major == wanted && shortest.is_none_or(|other| files::name(file).len() < files::name(other).len())
        {
            shortest = Some(file);
        }
    }
    shortest.cloned()
}

/// A shared library whose major version is its own and not the toolkit's, by the name that the loader knows.
pub fn under_own_major(part: &Toolkit, target: &Target, name: &str) -> Result<Option<PathBuf>> {
    let mut found = versions_of(part, name);
    if target.is_windows() {
        // `cublas64_13.dll`, `nvJitLink_130_0.dll` or `hiprand.dll`, but not `cublasLt64_13.dll`.
        let is_version = |rest: &str| rest.chars().all(|c| c.is_ascii_digit() || "_.".contains(c));
        found.clear();
        for (index, file) in (0..).zip(part.libraries_starting_with(name)) {
            if files::name(&file)[name.len()..].strip_suffix(".dll").is_some_and(is_version) {
                found.push((index, file));
            }
        }
    }
    // With several major versions in a folder, the unversioned link says which of them the header belongs to.
    let unversioned = part.library(&format!("lib{name}.so")).filter(|_| !target.is_windows());
    if let Some(real) = unversioned.as_ref().and_then(|link| link.canonicalize().ok())
        && let Some(&(major, _)) =
            found.iter().find(|(_, file)| file.canonicalize().is_ok_and(|file| file == real))
    {
        found.retain(|(other, _)| *other == major);
    }
    if let Some((_, other)) = found.iter().find(|(major, _)| *major != found[0].0) {
        bail!(
            "both {} and {} are beside the header: give `library` the file name of one",
            found[0].1.display(),
            other.display()
        );
    }
    match found.first().and_then(|(major, _)| loaders_name(&found, *major)).or(unversioned) {
        Some(file) if !is_for_arch(&file, target.arch()) => {
            bail!("{} is not built for {}", file.display(), target.arch())
        }
        file => Ok(file),
    }
}

/// Each versioned shared file of a library, with its major version.
fn versions_of(toolkit: &Toolkit, name: &str) -> Vec<(u32, PathBuf)> {
    let prefix = format!("lib{name}.so.");
    let major = |file: &Path| files::numbers_in(&files::name(file)[prefix.len()..]).first().copied();
    toolkit
        .libraries_starting_with(&prefix)
        .into_iter()
        .filter_map(|file| Some((major(&file)?, file)))
        .collect()
}

/// Fails if the toolkit has this library, but only in other major versions than its headers.
pub fn check_major(toolkit: &Toolkit, name: &str) -> Result<()> {
    let versions = versions_of(toolkit, name);
    match versions.first() {
        Some((_, file)) if versions.iter().all(|(major, _)| *major != toolkit.version.major) => bail!(
            "the headers are version {}, but the library is {}; install both from one release",
            toolkit.version,
            file.display()
        ),
        _ => Ok(()),
    }
}

/// False only for an ELF file of another architecture.
pub fn is_for_arch(file: &Path, arch: &str) -> bool {
    // The ELF specification's `e_machine` for each architecture that has a toolkit.
    let machine = match arch {
        "x86_64" => 62,
        "aarch64" => 183,
        "powerpc64le" | "powerpc64" => 21,
        _ => return true,
    };
    let mut header = [0; 20];
    let read = std::fs::File::open(file).and_then(|mut file| file.read_exact(&mut header));
    read.is_err() || !header.starts_with(b"\x7fELF") || header[18..] == [machine, 0]
}

pub fn lazy_driver(target: &Target) -> Lazy {
    let name = if target.is_windows() { "nvcuda.dll" } else { "libcuda.so.1" };
    Lazy { candidates: vec![name.into()], companions: vec![], is_system: true }
}

pub fn lazy_nvrtc(toolkit: &Toolkit, target: &Target) -> Result<Lazy> {
    check_major(toolkit, "nvrtc")?;
    let major = toolkit.version.major;
    // NVRTC kept the name of 11.2 through the rest of CUDA 11.
    let (name, builtins) = match (target.is_windows(), major) {
        (true, 11) => ("nvrtc64_112_0.dll".into(), "nvrtc-builtins64_11".into()),
        (true, _) => (format!("nvrtc64_{major}0_0.dll"), format!("nvrtc-builtins64_{major}")),
        (false, 11) => ("libnvrtc.so.11.2".into(), "libnvrtc-builtins.so.11.".into()),
        (false, _) => (format!("libnvrtc.so.{major}"), format!("libnvrtc-builtins.so.{major}.")),
    };
    Ok(Lazy {
        candidates: candidates(toolkit, &[name]),
        companions: Vec::from_iter(first_starting_with(toolkit, &builtins)),
        is_system: false,
    })
}

fn first_starting_with(toolkit: &Toolkit, start: &str) -> Option<PathBuf> {
    toolkit.libraries_starting_with(start).first().cloned()
}

pub fn lazy_hip(toolkit: &Toolkit, target: &Target) -> Lazy {
    Lazy { candidates: candidates(toolkit, &[hip_name(toolkit.version, target)]), ..Lazy::default() }
}

pub fn lazy_hiprtc(toolkit: &Toolkit, target: &Target) -> Lazy {
    let Version { major, minor } = toolkit.version;
    let (mut names, mut companion) = (vec![format!("libhiprtc.so.{major}")], None);
    if target.is_windows() {
        // The name has the minor version. The headers' own is tried first, then the later ones, then the earlier.
        let minors = (minor..=minor + Version::MOST_MINORS).chain((0..minor).rev());
        names = minors.map(|minor| format!("hiprtc{major:02}{minor:02}.dll")).collect();
        companion = first_starting_with(toolkit, &format!("hiprtc-builtins{major:02}"));
    }
    // HIP 5 may have these functions in its main library alone.
    names.extend((major <= 5).then(|| hip_name(toolkit.version, target)));
    Lazy { candidates: candidates(toolkit, &names), companions: Vec::from_iter(companion), is_system: false }
}

fn hip_name(version: Version, target: &Target) -> String {
    match (target.is_windows(), version.major) {
        (true, ..=5) => "amdhip64.dll".into(),
        (true, major) => format!("amdhip64_{major}.dll"),
        (false, major) => format!("libamdhip64.so.{major}"),
    }
}

/// The toolkit's own files first, then the bare names, for a program that was copied to another machine.
fn candidates(toolkit: &Toolkit, names: &[String]) -> Vec<PathBuf> {
    let (mut in_toolkit, mut bare) = (vec![], vec![]);
    for name in names {
        in_toolkit.extend(toolkit.library(name).filter(|file| !is_on_loader_path(file)));
        bare.push(name.into());
    }
    in_toolkit.append(&mut bare);
    in_toolkit
}

/// The archives, and after them the others that a vendor splits each into: those that start with its name, as
/// `libcublasLt_static.a` does with `libcublas`, and the layer over the system that NVIDIA's archives share.
pub fn with_their_parts(mut archives: Vec<PathBuf>) -> Vec<PathBuf> {
    for archive in archives.clone() {
        let Some(start) = files::name(&archive).strip_suffix("_static.a") else { continue };
        let mut parts = files::starting_with(&archive.with_file_name(""), start);
        parts.retain(|part| files::name(part).ends_with("_static.a"));
        parts.push(archive.with_file_name("libculibos.a"));
        for part in parts.into_iter().filter(|part| part.is_file() && *part != archive) {
            archives.retain(|earlier| *earlier != part);
            archives.push(part);
        }
    }
    archives
}

/// Whether the system loader finds this file unaided.
pub fn is_on_loader_path(file: &Path) -> bool {
    let dir = file.parent().unwrap_or(file);
    let dir = if files::name(dir).ends_with("-linux-gnu") { dir.parent().unwrap_or(dir) } else { dir };
    dir == Path::new("/usr/lib") || dir == Path::new("/usr/lib64")
}
