//! The list of what a set of bindings defines, for the bindings that build on it.

use cuda_hip_toolkit::{Result, cargo, error, files};
use std::collections::BTreeMap;
use std::fmt;
use std::path::Path;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NameKind {
    Enum,
    /// Any other type.
    Type,
    Constant,
    /// A function that is a symbol of the library.
    Symbol,
    /// A vendor's `make_T`, which builds a `T` from its fields.
    Constructor,
    /// Any other function: an alias, or one with a body of its own.
    Function,
}

/// As saved bindings spell them. The last is only in format 1.
const SPELLINGS: [(NameKind, &str); 7] = [
    (NameKind::Enum, "enum"),
    (NameKind::Type, "type"),
    (NameKind::Constant, "constant"),
    (NameKind::Symbol, "symbol"),
    (NameKind::Constructor, "constructor"),
    (NameKind::Function, "function"),
    (NameKind::Type, "scalar"),
];

/// Keyed by the path below the API's module: `cuInit`, `per_thread::cuMemcpy_ptds` or `geo::Point`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Names(pub BTreeMap<String, NameKind>);

impl Names {
    pub fn parse(text: &str) -> Result<Self> {
        let mut names = Self::default();
        for line in text.lines() {
            let (spelling, name) = line.split_once(' ').unwrap_or_default();
            let kind = SPELLINGS.iter().find(|(_, known)| *known == spelling);
            names.0.insert(name.into(), kind.ok_or_else(|| error!("{line:?} is not a kind and a name"))?.0);
        }
        Ok(names)
    }

    pub fn kind(&self, name: &str) -> Option<NameKind> {
        self.0.get(name).copied()
    }

    pub fn is_function(&self, name: &str) -> bool {
        matches!(self.kind(name), Some(NameKind::Symbol | NameKind::Constructor | NameKind::Function))
    }

    pub fn symbols(&self) -> impl Iterator<Item = &str> {
        let symbols = self.0.iter().filter(|(_, kind)| **kind == NameKind::Symbol);
        symbols.map(|(path, _)| path.trim_start_matches("per_thread::"))
    }
}

impl fmt::Display for Names {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().try_for_each(|(name, kind)| writeln!(f, "{} {name}", SPELLINGS[*kind as usize].1))
    }
}

/// Bindings that others build on.
#[derive(Clone, Debug)]
pub struct Upstream {
    /// The Rust path of their module.
    pub path: String,
    pub names: Names,
}

/// Where a -sys crate lists the modules that its dependents' bindings may build on.
const OFFERED: &str = "offered.names";

impl Upstream {
    /// The bindings that were written under `name`, by a direct dependency or earlier in this build script.
    pub fn written_as(path: &str, name: &str) -> Result<Self> {
        let key = format!("_{}", metadata_key("BINDINGS", name));
        let exported = std::env::vars_os().find(|(variable, _)| {
            variable.to_str().is_some_and(|text| text.starts_with("DEP_") && text.ends_with(&key))
        });
        let own = cargo::output_file("bindings", name, ".names")?;
        let file = if path.starts_with("crate") {
            Some(own).filter(|file| file.is_file())
        } else {
            exported.map(|(_, file)| file.into())
        };
        let file = file.ok_or_else(|| {
            error!(
                "found no bindings that were written as `{name}` for `{path}`. Write them earlier in this build script, \
                 or make their crate a direct dependency and give it a `links` key."
            )
        })?;
        Ok(Self { path: path.into(), names: Names::parse(&files::read(&file)?)? })
    }

    /// Adds the types that the crate defines by hand.
    pub fn with_types(mut self, names: &[&str]) -> Self {
        self.names.0.extend(names.iter().map(|name| (name.to_string(), NameKind::Type)));
        self
    }

    /// Lets the bindings of this crate's dependents build on these.
    pub fn offer(modules: &[Self]) -> Result<()> {
        let mut text = String::new();
        for Self { path, names } in modules {
            text += &format!("--- {path}\n{names}");
        }
        files::write(&cargo::out_dir()?.join(OFFERED), &text)
    }

    pub fn offered_text(prefix: &str) -> Result<String> {
        files::read(&Path::new(&cargo::variable(&format!("{prefix}GENERATED"))?).join(OFFERED))
    }

    /// What the -sys crate with this prefix of `DEP_*` variables offers.
    pub fn offered_by(prefix: &str) -> Result<Vec<Self>> {
        let text = Self::offered_text(prefix)?;
        let mut modules = vec![];
        for section in text.split("--- ") {
            if let Some((path, names)) = section.split_once('\n') {
                modules.push(Self { path: path.into(), names: Names::parse(names)? });
            }
        }
        Ok(modules)
    }
}

/// A key of Cargo metadata about the bindings that were written under `name`.
pub fn metadata_key(what: &str, name: &str) -> String {
    format!("CUDA_HIP_{what}_{}", identifier(name).to_uppercase())
}

/// The name that bindings were written under, as part of an identifier.
pub fn identifier(name: &str) -> String {
    name.replace(['-', '.'], "_")
}

/// What ends the symbols that the bindings `name` define, so that no other crate or release has the same.
pub fn wrapper_suffix(name: &str) -> String {
    let [package, version] =
        ["CARGO_PKG_NAME", "CARGO_PKG_VERSION"].map(|key| cargo::variable(key).unwrap_or_default());
    format!("_{package}_{version}_{name}").replace(|c: char| !c.is_ascii_alphanumeric(), "_")
}
