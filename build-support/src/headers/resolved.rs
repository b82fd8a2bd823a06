//! A builder's settings with every path resolved: which files are read, and whose each one is.

use super::settings::Settings;
use crate::cpp_settings;
use cuda_hip_generator::input::{Context, FileOwners, Header, Includes, Inline, Owner, Rules, Toolkits};
use cuda_hip_generator::upstream::{Upstream, UpstreamModule};
use cuda_hip_toolkit::{Result, Target, Toolkit, bail, files, locate};
use std::path::PathBuf;

pub struct Resolved<'a> {
    pub settings: &'a Settings,
    pub toolkits: &'a Toolkits,
    pub target: &'a Target,
    /// The places that hold vendors' headers and libraries, in order of preference.
    pub installations: Vec<Toolkit>,
    /// The user's, and then the installations'.
    pub include_dirs: Vec<PathBuf>,
    /// The headers that were found. With saved bindings, some may be missing.
    pub headers: Vec<PathBuf>,
}

impl<'a> Resolved<'a> {
    /// With `needs_files`, a header or folder that is missing is an error.
    pub fn new(
        settings: &'a Settings,
        toolkits: &'a Toolkits,
        target: &'a Target,
        needs_files: bool,
    ) -> Result<Self> {
        let mut installations = vec![];
        for folder in &settings.folders {
            match std::fs::read_dir(folder) {
                Ok(_) => installations.push(locate::library_folder(
                    &files::absolute(folder)?,
                    &toolkits.main,
                    target,
                )),
                Err(cause) if needs_files => return Err(files::cannot("use the folder", folder, cause)),
                Err(_) => {}
            }
        }
        installations.extend(toolkits.with_libraries(target));
        let mut include_dirs = settings.cpp.own_include_dirs()?;
        include_dirs.extend(installations.iter().flat_map(|installation| installation.include_dirs.clone()));

        let mut headers = vec![];
        for header in &settings.headers {
            match cpp_settings::find(header, &include_dirs) {
                Ok(found) => headers.push(found),
                Err(cause) if needs_files => {
                    bail!("{cause}.\nInstall the library's development package, or name its `folder`.")
                }
                Err(_) => {}
            }
        }
        Ok(Self { settings, toolkits, target, installations, include_dirs, headers })
    }

    /// The generator's input. `wrapper_suffix` ends the symbol of each wrapper of an inline function.
    pub fn input(
        &self,
        sys_crates: Vec<UpstreamModule>,
        scratch: PathBuf,
        wrapper_suffix: String,
    ) -> Result<Header> {
        let Settings { builds_on, inlined, libraries, .. } = self.settings;
        let others = builds_on.iter().map(|(path, name)| UpstreamModule::written_as(path, name));
        let owners = self.owners();
        let is_users = self.headers.iter().any(|header| owners.of(header, false) == Owner::User);
        let inline = match inlined.is_empty() {
            true => Inline::LeftOut,
            false => Inline::Requested { patterns: inlined.clone(), suffix: wrapper_suffix },
        };
        let context = Context {
            target: self.target.clone(),
            platform: self.toolkits.platform,
            scratch,
            upstream: Upstream { sys_crates, others: others.collect::<Result<_>>()? },
            owners,
            choices: self.settings.choices.clone(),
            statuses: self.settings.statuses.clone(),
            rules: Rules::for_header(is_users, !libraries.is_empty(), inline),
            quirks: Default::default(),
        };
        Ok(Header { context, includes: self.includes(is_users)? })
    }

    /// The library's files are the vendors' headers that are named, and those whose paths start with the library's name, as
    /// `cublas_api.h` does.
    fn owners(&self) -> FileOwners {
        let vendor_dirs =
            Vec::from_iter(self.installations.iter().flat_map(|found| found.include_dirs.clone()));
        let (names, mut library) = (&self.settings.libraries, vec![]);
        for dir in &vendor_dirs {
            library.extend(names.iter().map(|name| dir.join(name.trim_end_matches("_static"))));
            for header in self.headers.iter().filter(|header| header.starts_with(dir)) {
                library.push(header.clone());
                library.extend(Header::stem_of(header).filter(|_| names.is_empty()));
            }
        }
        FileOwners { library, vendor_dirs, otherwise: Owner::User }
    }

    fn includes(&self, is_users: bool) -> Result<Includes> {
        let cpp = &self.settings.cpp;
        let (fault, remedy) = match is_users {
            true => (
                "the header does not compile as host C++".into(),
                "Put what only a device compiler can read, apart from the bodies of functions, under \
                 `#if defined(__CUDACC__) || defined(__HIPCC__)`.",
            ),
            false => {
                (format!("the header does not compile as C++ with the toolkit {}", self.toolkits.main), "")
            }
        };
        Ok(Includes {
            files: self.headers.clone(),
            dirs: self.include_dirs.clone(),
            defines: [&self.toolkits.defines(), cpp.defines()?].concat(),
            flags: self.settings.flags.clone(),
            prelude: cpp.hip_prelude()? + if is_users { cpp.runtime_include() } else { "" },
            fault,
            remedy: remedy.into(),
        })
    }
}
