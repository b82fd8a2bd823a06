//! The list of what a set of bindings defines, for the crates that build on it.

use crate::error::{Result, error};
use std::collections::BTreeMap;
use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// An integer or pointer type: one that `as` can cast to.
    Scalar,
    Enum,
    /// Any other type.
    Type,
    Constant,
    /// A function that is a symbol of the library.
    Symbol,
    /// Any other function: an alias, or one with a body of its own.
    Function,
}

/// As saved bindings spell them.
const SPELLINGS: [(Kind, &str); 6] = [
    (Kind::Scalar, "scalar"),
    (Kind::Enum, "enum"),
    (Kind::Type, "type"),
    (Kind::Constant, "constant"),
    (Kind::Symbol, "symbol"),
    (Kind::Function, "function"),
];

/// Keyed by the path below the API's module: `cuInit`, or `per_thread::cuMemcpy_ptds`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Names(pub BTreeMap<String, Kind>);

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

    pub fn kind(&self, name: &str) -> Option<Kind> {
        self.0.get(name).copied()
    }

    pub fn is_function(&self, name: &str) -> bool {
        matches!(self.kind(name), Some(Kind::Symbol | Kind::Function))
    }

    pub fn symbols(&self) -> impl Iterator<Item = &str> {
        let symbols = self.0.iter().filter(|(_, kind)| **kind == Kind::Symbol);
        symbols.map(|(path, _)| path.trim_start_matches("per_thread::"))
    }
}

impl fmt::Display for Names {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().try_for_each(|(name, kind)| writeln!(f, "{} {name}", SPELLINGS[*kind as usize].1))
    }
}
