//! One run of a -sys crate's build script: its settings, and the choice of its toolkit.

use crate::saved::{self, Saved};
use cuda_hip_toolkit::locate::{self, Choice, Needs, Search};
use cuda_hip_toolkit::{
    Api, Environment, Error, HipPlatform, Result, Target, Toolkit, bail, cargo, error, files,
};
use std::path::{Path, PathBuf};

/// Cargo features, each with the header that it needs.
pub struct OptionalHeaders(pub &'static [(&'static str, &'static str)]);

impl OptionalHeaders {
    /// The features that are on, and their headers.
    fn enabled(&self) -> (Vec<&'static str>, Vec<&'static str>) {
        let (mut features, mut headers) = (vec![], vec![]);
        for (feature, header) in self.0 {
            if cargo::feature(feature) {
                features.push(*feature);
                headers.push(*header);
            }
        }
        (features, headers)
    }

    pub fn features(&self) -> Vec<&'static str> {
        self.enabled().0
    }

    pub fn headers(&self) -> Vec<&'static str> {
        self.enabled().1
    }
}

pub struct Build {
    pub environment: Environment,
}

impl Build {
    /// Runs a build script's policy, and reports a failure as one message.
    pub fn run(policy: fn(&Build) -> Result<()>) {
        cargo::or_exit(Self::start().and_then(|build| {
            policy(&build)?;
            build.environment.watch_consulted();
            build.environment.watch_missed()
        }));
    }

    fn start() -> Result<Self> {
        let environment = Environment::of_build_script()?;
        cargo::export_path("GENERATED", &cargo::out_dir()?)?;
        cargo::export("CUDA_HIP_PACKAGE", &cargo::variable("CARGO_PKG_NAME")?);
        Ok(Self { environment })
    }

    pub fn target(&self) -> &Target {
        &self.environment.target
    }

    /// Whether CUDA's headers are parsed in this build, and so must be there.
    pub fn generates_cuda(&self) -> Result<bool> {
        Ok(saved::folder_for(Api::Cuda, &self.environment)?.is_none())
    }

    pub fn locate_cuda(&self, headers: Vec<&str>) -> Result<Toolkit> {
        self.locate(Api::Cuda, "cuda-driver", headers, &|needs| locate::cuda(&self.environment, needs))
    }

    pub fn locate_hip(&self, platform: HipPlatform, headers: Vec<&str>) -> Result<Toolkit> {
        let name = saved::name_for("hip", Some(platform));
        self.locate(Api::Hip, &name, headers, &|needs| locate::hip(&self.environment, platform, needs))
    }

    fn locate(
        &self,
        api: Api,
        name: &str,
        headers: Vec<&str>,
        search: &dyn Fn(&Needs) -> Result<Search>,
    ) -> Result<Toolkit> {
        let choice = match saved::folder_for(api, &self.environment)? {
            None => match search(&Needs { headers, major: None })?.required() {
                Err(_) if saved::is_on_docs_rs(&self.environment)? => bail!(
                    "docs.rs has no {api}, and this package has no saved bindings for it. Publish it again from the \
                     files that `scripts/package --docs` writes."
                ),
                outcome => outcome?,
            },
            Some(dir) => {
                let version = Saved::read(&dir, name)?.configuration.toolkit;
                let Some(mut choice) = search(&Needs { headers: vec![], major: Some(version.major) })?.choice
                else {
                    return Ok(Toolkit::absent(version));
                };
                choice.toolkit.version = version;
                choice
            }
        };
        watch(&choice)?;
        if let Some(program) = choice.source.strip_suffix(" on PATH") {
            self.environment.programs(program).iter().try_for_each(|program| watch_program(program))?;
        }
        cargo::warn(&locate::mixed_releases(api, &choice.toolkit).unwrap_or_default());
        Ok(choice.toolkit)
    }

    /// A header in `wrapper/`.
    pub fn wrapper(&self, name: &str) -> Result<PathBuf> {
        let crate_dir = PathBuf::from(cargo::variable("CARGO_MANIFEST_DIR")?);
        let link = crate_dir.join("wrapper");
        // A checkout without symbolic links has the link's target as the text of a file.
        let dir = if link.is_file() { crate_dir.join(files::read(&link)?.trim()) } else { link };
        Ok(dir.join(name))
    }
}

/// Reruns the build script when the toolkit is upgraded, completed or swapped. A package manager gives a file the date of
/// its release, which may be long past, so this watches what does change: folders, links, and names.
fn watch(Choice { toolkit, folder, .. }: &Choice) -> Result<()> {
    let mut watched = toolkit.include_dirs.clone();
    for path in files::link_chain(folder) {
        watched.extend(path.is_symlink().then_some(path));
    }
    watched.extend(named_by_version(toolkit));
    // The compiler would arrive in `bin`. A toolkit with no such folder is made of wheels, which arrive in the root.
    if let (Some(root), None) = (&toolkit.root, &toolkit.compiler) {
        watched.push(Some(root.join("bin")).filter(|bin| bin.is_dir()).unwrap_or(root.clone()));
    }
    // A folder with this build's output inside it is not watched, because it changes in every build.
    let out_dir = cargo::out_dir()?;
    for path in watched {
        if !out_dir.starts_with(&path) {
            cargo::watch(&path)?;
        }
    }
    Ok(())
}

/// A wrapper script may be edited to start another toolkit's program, and a link may be pointed at one. Cargo sees the date
/// of a link to a file only in a folder that it watches.
fn watch_program(program: &Path) -> Result<()> {
    cargo::watch(program)?;
    let links = files::link_chain(program).into_iter().filter(|path| path.is_symlink());
    links
        .filter_map(|link| link.parent().map(PathBuf::from))
        .try_for_each(|folder| cargo::watch_folder(&folder))
}

/// Files with the whole version in their names, which go missing when another release takes the toolkit's place.
fn named_by_version(toolkit: &Toolkit) -> Vec<PathBuf> {
    let libraries = ["libcudart.so.", "libnvrtc-builtins.so.", "nvrtc-builtins64_", "libamdhip64.so."];
    let mut found: Vec<_> =
        libraries.iter().flat_map(|start| toolkit.libraries_starting_with(start)).collect();
    // Wheels and conda's packages may have no such library, but pip and conda keep a record of each package.
    for folder in toolkit.root.iter().flat_map(|root| root.ancestors().take(3)) {
        found.extend(
            files::starting_with(folder, "nvidia_cuda_runtime").iter().map(|record| record.join("METADATA")),
        );
        found.extend(files::starting_with(&folder.join("conda-meta"), "cuda-cudart"));
    }
    found.retain(|file| file.exists());
    found
}

/// Adds to a fault which toolkit has it.
pub fn unusable(api: Api, toolkit: &Toolkit, fault: Error) -> Error {
    let variable = format!("{api}_PATH");
    error!("cannot use {api} {toolkit}: {fault}.\nMend that installation, or set {variable} to another.")
}
