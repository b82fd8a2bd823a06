//! Where a toolkit's parts are, below the folder that a person would name.

use crate::files;
use crate::libraries::is_for_arch;
use crate::programs::program_in;
use crate::target::Target;
use crate::toolkit::Toolkit;
use crate::version::Version;
use std::path::{Path, PathBuf};

pub struct Layout {
    pub root: PathBuf,
    include_dirs: Vec<PathBuf>,
    library_dirs: Vec<PathBuf>,
    compiler: Option<PathBuf>,
}

impl Layout {
    /// Each of `parts` has an `include` or `lib` folder.
    pub fn new(root: &Path, parts: &[PathBuf], compiler: Option<PathBuf>, target: &Target) -> Self {
        let multiarch = format!("lib/{}-linux-gnu", target.arch());
        let library_dirs: &[&str] = match (target.is_windows(), target.arch()) {
            (true, "aarch64") => &["lib/arm64", "lib", "bin/arm64", "bin"],
            (true, _) => &["lib/x64", "lib", "bin/x64", "bin/x86_64", "bin"],
            (false, _) => &[&multiarch, "lib64", "lib"],
        };
        let existing = |names: &[&str]| {
            let dirs = parts.iter().flat_map(|part| names.iter().map(|name| part.join(name)));
            dirs.filter(|dir| dir.is_dir()).collect()
        };
        Self {
            root: root.into(),
            include_dirs: existing(&["include", "include/cccl"]),
            library_dirs: existing(library_dirs),
            compiler: compiler.filter(|path| is_for_arch(path, std::env::consts::ARCH)),
        }
    }

    pub fn header(&self, name: &str) -> Option<PathBuf> {
        files::first_in(&self.include_dirs, name.as_ref())
    }

    pub fn into_toolkit(self, version: Version) -> Toolkit {
        let Self { root, include_dirs, library_dirs, compiler } = self;
        Toolkit { version, root: Some(root), include_dirs, library_dirs, compiler }
    }
}

/// A link is followed, because nvcc and hipcc find their toolkits from the path that they were started by.
fn real_program(root: &Path, name: &str) -> Option<PathBuf> {
    let path = program_in(&root.join("bin"), name)?;
    if path.is_symlink() { path.canonicalize().ok() } else { Some(path) }
}

pub fn hip(folder: &Path, target: &Target) -> Vec<Layout> {
    // amdclang++ is a link to a program that acts by the name it is started under, so that link is not followed.
    let amdclang = ["bin", "lib/llvm/bin", "llvm/bin"]
        .iter()
        .find_map(|dir| program_in(&folder.join(dir), "amdclang++"));
    vec![Layout::new(folder, &[folder.into()], real_program(folder, "hipcc").or(amdclang), target)]
}

/// Every way in which `folder` may hold a CUDA toolkit, best first.
pub fn cuda(folder: &Path, target: &Target) -> Vec<Layout> {
    let layout =
        |root: &Path, parts: &[PathBuf]| Layout::new(root, parts, real_program(root, "nvcc"), target);
    let flat = |root: PathBuf| layout(&root, std::slice::from_ref(&root));
    // People name a folder inside a toolkit too, so the toolkit around it is sought.
    let named = folder.to_path_buf();
    let folder = match folder.parent() {
        Some(parent) if files::name(parent) == "targets" => parent.parent().unwrap_or(folder),
        Some(parent) if files::name(folder) == "cuda_runtime" => parent,
        _ => folder,
    };

    // NVIDIA's installer and conda. `sbsa` is Arm servers and `aarch64` is Jetson.
    let targets: &[&str] = match target.arch() {
        _ if target.is_windows() => &[],
        "aarch64" => &["sbsa", "aarch64"],
        "powerpc64le" => &["ppc64le"],
        arch => &[arch],
    };
    let mut parts: Vec<_> = targets.iter().map(|name| folder.join(format!("targets/{name}-linux"))).collect();
    if parts.contains(&named) {
        parts = vec![named];
    }
    let mut layouts: Vec<_> =
        parts.into_iter().filter(|part| part.is_dir()).map(|part| layout(folder, &[part])).collect();
    // A toolkit with `targets` has `include` only as a link to one target's headers, which may be the wrong ones.
    if layouts.is_empty() {
        layouts.push(flat(folder.into()));
    }
    layouts.push(flat(folder.join("Library"))); // conda on Windows

    for nvidia in wheel_folders(folder) {
        // From CUDA 13 the wheels share `cu13`; before, each has its own folder.
        for shared in files::starting_with(&nvidia, "cu") {
            if files::name(&shared)[2..].parse::<u32>().is_ok() {
                layouts.push(flat(shared));
            }
        }
        if nvidia.join("cuda_runtime").is_dir() {
            layouts.push(layout(&nvidia, &files::starting_with(&nvidia, "cuda_")));
        }
    }
    layouts
}

/// Where NVIDIA's wheels would be, if `folder` were theirs, pip's `--target`, or a Python environment.
fn wheel_folders(folder: &Path) -> Vec<PathBuf> {
    let pythons = files::starting_with(&folder.join("lib"), "python").into_iter().chain([folder.join("Lib")]);
    [folder.into(), folder.join("nvidia")]
        .into_iter()
        .chain(pythons.map(|python| python.join("site-packages/nvidia")))
        .collect()
}

pub fn cuda_landmarks(folder: &Path) -> Vec<PathBuf> {
    let wheels = wheel_folders(folder);
    let toolkits = wheels.iter().flat_map(|nvidia| files::starting_with(nvidia, "cu"));
    let roots = toolkits.chain(files::starting_with(&folder.join("targets"), "")).chain([folder.into()]);
    let headers = roots.flat_map(|root| ["include/cuda.h", "include/crt"].map(|name| root.join(name)));
    headers.chain([folder.join("targets")]).chain(wheels.clone()).collect()
}

/// The headers and libraries of something installed in `folder`, or of what that is the `include` or `lib` folder of.
pub fn library_folder(folder: &Path, beside: &Toolkit, target: &Target) -> Toolkit {
    let is_inner = ["include", "lib", "lib64"].contains(&files::name(folder));
    let root = folder.parent().filter(|_| is_inner).unwrap_or(folder);
    let mut part = Layout::new(root, &[root.into()], None, target).into_toolkit(beside.version);
    // cuDNN's installer for Windows has a folder for each CUDA release in `include`, `lib` and `bin`.
    let for_release = |dir: &str| {
        files::starting_with(&root.join(dir), &format!("{}.", beside.version.major))
            .into_iter()
            .find(|found| found.is_dir())
    };
    part.include_dirs.extend(for_release("include"));
    let machine = if target.arch() == "aarch64" { "arm64" } else { "x64" };
    let libraries =
        ["lib", "bin"].into_iter().filter_map(for_release).flat_map(|dir| [dir.join(machine), dir]);
    part.library_dirs.extend(libraries.filter(|dir| dir.is_dir()));
    // A small library may keep both in the folder itself.
    if part.include_dirs.is_empty() {
        part.include_dirs.push(root.into());
    }
    if part.library_dirs.is_empty() {
        part.library_dirs.push(root.into());
    }
    part
}

/// The libraries that are kept apart from a toolkit's own headers: under `extras`, and in wheels of their own.
pub fn library_folders(toolkit: &Toolkit, target: &Target) -> Vec<Toolkit> {
    let Some(root) = &toolkit.root else { return vec![] };
    let mut folders = files::starting_with(&root.join("extras"), "");
    folders.extend(wheels_beside(root, toolkit.version.major));
    folders
        .retain(|dir| dir.join("include").is_dir() && !toolkit.include_dirs.contains(&dir.join("include")));
    folders.iter().map(|dir| library_folder(dir, toolkit, target)).collect()
}

/// One Python environment may have the wheels of two CUDA releases. pip's record of each says which it is for.
fn wheels_beside(root: &Path, major: u32) -> Vec<PathBuf> {
    let nvidia = if root.join("cuda_runtime").is_dir() {
        Some(root)
    } else {
        root.parent().filter(|dir| dir.ends_with("nvidia"))
    };
    let Some((nvidia, site)) = nvidia.and_then(|nvidia| Some((nvidia, nvidia.parent()?))) else {
        return vec![];
    };
    let is_for =
        |name: &str, release: &str| !files::starting_with(site, &format!("{name}_cu{release}")).is_empty();
    let mut folders = files::starting_with(nvidia, "");
    folders.retain(|folder| {
        let (name, wheel) = (files::name(folder), format!("nvidia_{}", files::name(folder)));
        let is_a_toolkit = name.strip_prefix("cu").is_some_and(|rest| rest.parse::<u32>().is_ok());
        !is_a_toolkit && (is_for(&wheel, &major.to_string()) || !is_for(&wheel, ""))
    });
    // Some wheels, such as cutensor-cu13, stand outside `nvidia`.
    let records = files::starting_with(site, "");
    let names =
        records.iter().filter_map(|record| Some(files::name(record).split_once(&format!("_cu{major}-"))?.0));
    folders.extend(names.map(|name| site.join(name)));
    folders
}
