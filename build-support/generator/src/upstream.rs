//! Bindings that others build on. Where a header has the same item, theirs is re-exported and not defined again.

use crate::module_path::ModulePath;
use crate::names::{NameKind, Names, metadata_key};
use cuda_hip_toolkit::{Result, cargo, error, files};
use std::path::Path;

#[derive(Clone, Debug, Hash)]
pub struct UpstreamModule {
    pub path: ModulePath,
    pub names: Names,
}

/// The file in which a -sys crate lists the modules that its dependents' bindings may build on.
const EXPORTED: &str = "exported.names";

impl UpstreamModule {
    /// The bindings that were written under `name`, by a direct dependency or earlier in this build script.
    pub fn written_as(path: &str, name: &str) -> Result<Self> {
        let path: ModulePath = path.parse()?;
        let key = format!("_{}", metadata_key("BINDINGS", name));
        let exported = std::env::vars_os().find(|(variable, _)| {
            variable.to_str().is_some_and(|text| text.starts_with("DEP_") && text.ends_with(&key))
        });
        let own = cargo::output_file("bindings", name, ".names")?;
        let file = match path.is_in_this_crate() {
            true => Some(own).filter(|file| file.is_file()),
            false => exported.map(|(_, file)| file.into()),
        };
        let file = file.ok_or_else(|| {
            error!(
                "found no bindings that were written as `{name}` for `{path}`. Write them earlier in this build script, \
                 or make their crate a direct dependency and give it a `links` key."
            )
        })?;
        Ok(Self { path, names: Names::parse(&files::read(&file)?)? })
    }

    pub fn at(path: &[&str], names: Names) -> Self {
        Self { path: ModulePath::new(path), names }
    }

    /// Adds the types that the crate defines by hand.
    pub fn with_types(mut self, names: &[&str]) -> Self {
        self.names.0.extend(names.iter().map(|name| (name.to_string(), NameKind::Type)));
        self
    }

    /// Lets the bindings of this crate's dependents build on these.
    pub fn export(modules: &[Self]) -> Result<()> {
        let text: String =
            modules.iter().map(|Self { path, names }| format!("--- {path}\n{names}")).collect();
        files::write(&cargo::out_dir()?.join(EXPORTED), &text)
    }

    /// What the -sys crate with this prefix of `DEP_*` variables has exported.
    pub fn exported_by(prefix: &str) -> Result<Vec<Self>> {
        let text = files::read(&Path::new(&cargo::variable(&format!("{prefix}GENERATED"))?).join(EXPORTED))?;
        let sections = text.split("--- ").filter_map(|section| section.split_once('\n'));
        sections.map(|(path, names)| Ok(Self { path: path.parse()?, names: Names::parse(names)? })).collect()
    }
}

/// All that one set of bindings builds on.
#[derive(Clone, Debug, Default, Hash)]
pub struct Upstream {
    pub sys_crates: Vec<UpstreamModule>,
    /// Those that the build script names with `builds_on`.
    pub others: Vec<UpstreamModule>,
}

impl Upstream {
    pub fn modules(&self) -> impl Iterator<Item = &UpstreamModule> {
        self.sys_crates.iter().chain(&self.others)
    }

    /// The module and the kind of the item of this name.
    pub fn find(&self, name: &str) -> Option<(&ModulePath, NameKind)> {
        self.modules().find_map(|module| Some((&module.path, module.names.kind(name)?)))
    }

    pub fn kind(&self, name: &str) -> Option<NameKind> {
        self.find(name).map(|(_, kind)| kind)
    }

    pub fn is_in_sys_crate(&self, name: &str) -> bool {
        self.sys_crates.iter().any(|module| module.names.kind(name).is_some())
    }

    /// Whether there is a type at `path`. One that `is_users` cannot be in a -sys crate.
    pub fn has_type(&self, path: &str, is_users: bool) -> bool {
        let mut modules = self.sys_crates.iter().filter(|_| !is_users).chain(&self.others);
        modules.any(|module| matches!(module.names.kind(path), Some(NameKind::Type | NameKind::Enum)))
    }
}
