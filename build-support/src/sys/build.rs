//! One run of a -sys crate's build script: from its settings to the files in `OUT_DIR`.

use super::api::{Api, Bindings, full_name};
use super::locate::{self, Needs, Search};
use super::saved::{self, Saved};
use crate::environment::Environment;
use crate::error::{Error, Result, bail, error};
use crate::target::Target;
use crate::{HipPlatform, Toolkit, cargo, files};
use std::path::PathBuf;

/// Rust source that the -sys crates share and `include!`.
const EMBEDDED: [(&str, &str); 4] = [
    ("macros.rs", include_str!("../../embed/macros.rs")),
    ("lazy.rs", include_str!("../../embed/lazy.rs")),
    ("loader.rs", include_str!("../../embed/loader.rs")),
    ("vectors.rs", include_str!("../../embed/vectors.rs")),
];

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
    out_dir: PathBuf,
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
        let out_dir = cargo::out_dir()?;
        EMBEDDED.iter().try_for_each(|(name, text)| files::write(&out_dir.join(name), text))?;
        cargo::export_path("GENERATED", &out_dir)?;
        Ok(Self { saved_dir: environment.path("CUDA_HIP_BINDINGS")?, environment, out_dir })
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
        let name = full_name("hip", Some(platform));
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
                let version = Saved::read(dir, api)?.toolkit;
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

    /// Generates or loads an API's bindings, and puts them where the crate includes them from.
    pub fn bindings(&self, api: &Api) -> Result<Bindings> {
        let bindings = match &self.saved_dir {
            Some(dir) => {
                let saved = Saved::read(dir, &api.full_name())?;
                cargo::watch(&saved.file)?;
                saved.into_bindings(api, self.target())?
            }
            None => self.generate(api)?,
        };
        if let Some(dir) = self.environment.path("CUDA_HIP_SAVE_BINDINGS")? {
            if self.saved_dir.as_ref().is_some_and(|source| *source != dir) || self.generates() {
                watch_own_output(saved::write(&dir, api, self.target(), &bindings)?)?;
            } else {
                bail!(
                    "CUDA_HIP_BINDINGS and CUDA_HIP_SAVE_BINDINGS name one folder: unset the first to save anew"
                );
            }
        }
        files::write(&self.out_dir.join(format!("{}.rs", api.name)), &bindings.rust)?;
        files::write(&self.out_dir.join(format!("{}.names", api.name)), &bindings.names.to_string())?;
        Ok(bindings)
    }

    #[cfg(feature = "bindgen")]
    fn generate(&self, api: &Api) -> Result<Bindings> {
        let wrapper = api.wrapper()?;
        cargo::watch(&wrapper)?;
        super::generate::generate(api, &wrapper, self.target(), &self.out_dir)
    }

    #[cfg(not(feature = "bindgen"))]
    fn generate(&self, _: &Api) -> Result<Bindings> {
        bail!(
            "the feature `bindgen` is off and CUDA_HIP_BINDINGS is not set. Turn the feature on, or set the \
             variable to a folder that a build with CUDA_HIP_SAVE_BINDINGS wrote."
        )
    }
}

/// Reruns if the file is deleted. It is dated before this run, or Cargo would take it for a changed input.
fn watch_own_output(file: PathBuf) -> Result<()> {
    let backdate = || {
        let earlier = std::env::current_exe()?.metadata()?.modified()?;
        std::fs::File::options().write(true).open(&file)?.set_modified(earlier)
    };
    backdate().map_err(|cause| files::cannot("date", &file, cause))?;
    cargo::watch(&file)
}

/// Adds to a fault which toolkit has it.
pub fn unusable(product: &str, toolkit: &Toolkit, fault: Error) -> Error {
    let variable = format!("{product}_PATH");
    error!("cannot use {product} {toolkit}: {fault}.\nMend that installation, or set {variable} to another.")
}

pub fn refuse<T>(message: &str) -> Result<T> {
    bail!("{message}")
}
