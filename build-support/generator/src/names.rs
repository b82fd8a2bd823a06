//! The list of what a set of bindings defines, for the bindings that build on it.

use cuda_hip_toolkit::{Result, cargo, error};
use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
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
    /// The module of a kernel's `Arguments`.
    Kernel,
}

/// As saved bindings spell them, in the same order.
const SPELLINGS: [(NameKind, &str); 7] = [
    (NameKind::Enum, "enum"),
    (NameKind::Type, "type"),
    (NameKind::Constant, "constant"),
    (NameKind::Symbol, "symbol"),
    (NameKind::Constructor, "constructor"),
    (NameKind::Function, "function"),
    (NameKind::Kernel, "kernel"),
];

/// Keyed by the path below the API's module: `cuInit`, `per_thread::cuMemcpy_ptds` or `geo::Point`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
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

    /// Sets `cfg(has = "name")` in the crate for each of these that the bindings define. Saved bindings and every
    /// release of a toolkit can tell that, so no version needs to be known.
    pub fn emit_cfgs(&self, names: &[&str]) {
        for name in names {
            println!("cargo::rustc-check-cfg=cfg(has, values({name:?}))");
            if self.0.contains_key(*name) {
                println!("cargo::rustc-cfg=has={name:?}");
            }
        }
    }

    /// Sets `cfg(has_kernel = "name")` in the crate for each kernel, with the modules that it is in and without them.
    pub fn emit_kernel_cfgs(&self) {
        println!("cargo::rustc-check-cfg=cfg(has_kernel, values(any()))");
        let paths =
            self.0.iter().filter(|(_, kind)| **kind == NameKind::Kernel).map(|(path, _)| path.as_str());
        let names = paths.flat_map(|path| [path, path.rsplit(':').next().unwrap_or(path)]);
        BTreeSet::from_iter(names).iter().for_each(|name| println!("cargo::rustc-cfg=has_kernel={name:?}"));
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

/// A key of Cargo metadata about the bindings that were written under `name`.
pub fn metadata_key(what: &str, name: &str) -> String {
    format!("CUDA_HIP_{what}_{}", as_identifier(name).to_uppercase())
}

/// The name that bindings were written under, as part of an identifier.
pub fn as_identifier(name: &str) -> String {
    name.replace(['-', '.'], "_")
}

/// What ends the symbols that the bindings `name` define, so that no other crate or release has the same.
pub fn wrapper_suffix(name: &str) -> String {
    let [package, version] =
        ["CARGO_PKG_NAME", "CARGO_PKG_VERSION"].map(|key| cargo::variable(key).unwrap_or_default());
    format!("_{package}_{version}_{name}").replace(|c: char| !c.is_ascii_alphanumeric(), "_")
}
