//! One run of a -sys crate's build script: its settings, and the choice of its toolkit.

use crate::bindings::saved::{self, Saved};
use crate::environment::Environment;
use crate::error::{Error, Result, bail, error};
use crate::target::Target;
use crate::toolkit::locate::{self, Needs, Search};
use crate::{HipPlatform, Toolkit, cargo, files};
use std::path::PathBuf;

/// Cargo features, each with the header that it needs.
pub struct Parts(pub &'static [(&'static str, &'static str)]);

impl Parts {
    fn enabled(&self) -> impl Iterator<Item = (&'static str, &'static str)> {
        self.0.iter().copied().filter(|(feature, _)| cargo::feature(feature))
    }

    pub fn features(&self) -> Vec<&'static str> {
        self.enabled().map(|(feature, _)| feature).collect()
    }

    pub fn headers(&self) -> Vec<&'static str> {
        self.enabled().map(|(_, header)| header).collect()
    }
}

pub struct Build {
    pub environment: Environment,
    /// `CUDA_HIP_BINDINGS`
    saved_dir: Option<PathBuf>,
}

impl Build {
    /// Runs a build script's policy, and reports a failure as one message.
    pub fn run(policy: fn(&Build) -> Result<()>) {
        cargo::or_exit(Self::start().and_then(|build| {
            policy(&build)?;
            build.environment.watch_consulted();
            Ok(())
        }));
    }

    fn start() -> Result<Self> {
        let environment = Environment::of_build_script()?;
        cargo::export_path("GENERATED", &cargo::out_dir()?)?;
        Ok(Self { saved_dir: environment.path("CUDA_HIP_BINDINGS")?, environment })
    }

    pub fn target(&self) -> &Target {
        &self.environment.target
    }

    /// Whether headers are parsed in this build, and so must be there.
    pub fn generates(&self) -> bool {
        self.saved_dir.is_none()
    }

    pub fn locate_cuda(&self, headers: Vec<&str>) -> Result<Toolkit> {
        self.locate("cuda-driver", headers, &|needs| locate::cuda(&self.environment, needs))
    }

    pub fn locate_hip(&self, platform: HipPlatform, headers: Vec<&str>) -> Result<Toolkit> {
        let name = saved::name_for("hip", Some(platform));
        self.locate(&name, headers, &|needs| locate::hip(&self.environment, platform, needs))
    }

    fn locate(
        &self,
        api: &str,
        headers: Vec<&str>,
        search: &dyn Fn(&Needs) -> Result<Search>,
    ) -> Result<Toolkit> {
        let choice = match &self.saved_dir {
            None => search(&Needs { headers, major: None })?.required()?,
            Some(dir) => {
                let version = Saved::read(dir, api)?.purpose.toolkit;
                let Some(mut choice) = search(&Needs { headers: vec![], major: Some(version.major) })?.choice
                else {
                    return Ok(Toolkit::absent(version));
                };
                choice.toolkit.version = version;
                choice
            }
        };
        // Folders, not files: an upgrade gives a header the date of its release, which may be long past.
        choice.toolkit.include_dirs.iter().try_for_each(|dir| cargo::watch(dir))?;
        if choice.folder.is_symlink() {
            cargo::watch(&choice.folder)?;
        }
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

/// Adds to a fault which toolkit has it.
pub fn unusable(product: &str, toolkit: &Toolkit, fault: Error) -> Error {
    let variable = format!("{product}_PATH");
    error!("cannot use {product} {toolkit}: {fault}.\nMend that installation, or set {variable} to another.")
}

pub fn refuse<T>(message: &str) -> Result<T> {
    bail!("{message}")
}
