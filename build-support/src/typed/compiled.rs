//! Finds kernels and variables in compiled code, and compares them with what bindings expect.

use crate::compile::artifact::Artifact;
use crate::compile::build::Build;
use crate::compile::tables::{self, Table, symbols};
use cuda_hip_generator::parameters::Parameter;
use cuda_hip_toolkit::{Result, files};
use std::cell::OnceCell;
use std::collections::{BTreeSet, HashMap, HashSet};

/// The code that was made of one source.
pub struct CompiledCode {
    pub tables: Vec<Table>,
    /// The symbols by their signatures and by their names. Most are found without these, which take long to make.
    demangled: OnceCell<[HashMap<String, BTreeSet<String>>; 2]>,
}

/// For each source of these artifacts.
pub fn tables(build: &Build, artifacts: &[Artifact]) -> Result<Vec<CompiledCode>> {
    let code_of = |artifact, source| {
        let mut tables = tables::read(&build.compiled(artifact, source)?)?;
        // Under link-time optimisation, and in AMD's relocatable code, only the link makes a GPU's code.
        if let Some(linked) = build.linked(artifact)?.filter(|_| tables.is_empty()) {
            tables = tables::read(&linked)?;
            // That has every source's static kernels and variables. A source's object names its own, to register them.
            let object = files::read(&build.compiled(artifact, source)?)?;
            let own: HashSet<_> = object.split('\0').collect();
            for table in &mut tables {
                table.kernels.retain(|symbol, _| own.contains(symbol.as_str()));
                table.variable_sizes.retain(|symbol, _| own.contains(symbol.as_str()));
            }
        }
        Ok(CompiledCode { tables, demangled: OnceCell::new() })
    };
    artifacts
        .iter()
        .flat_map(|artifact| artifact.sources.iter().map(move |source| code_of(artifact, source)))
        .collect()
}

impl CompiledCode {
    pub fn kernels(&self) -> BTreeSet<&str> {
        self.tables.iter().flat_map(|table| table.kernels.keys()).map(String::as_str).collect()
    }

    /// The compiler's own symbol for the kernel or variable that libclang calls `symbol`.
    pub fn find(&self, symbol: &str) -> Option<&str> {
        let exact = self.tables.iter().find_map(|table| {
            let kernel = table.kernels.get_key_value(symbol).map(|(own, _)| own);
            kernel.or(table.variable_sizes.get_key_value(symbol).map(|(own, _)| own))
        });
        let demangled = || {
            self.demangled.get_or_init(|| [symbols::signature, symbols::name].map(|key| self.symbols_by(key)))
        };
        let alike = || demangled()[0].get(&symbols::signature(symbol))?.first();
        // In an instance's parameters, the two compilers may mangle an expression differently.
        let as_instance = || {
            let name = Some(symbols::name(symbol)).filter(|name| name.ends_with('>'))?;
            demangled()[1].get(&name).filter(|found| found.len() == 1)?.first()
        };
        exact.or_else(alike).or_else(as_instance).map(String::as_str)
    }

    fn symbols_by(&self, key: fn(&str) -> String) -> HashMap<String, BTreeSet<String>> {
        let all =
            self.tables.iter().flat_map(|table| table.kernels.keys().chain(table.variable_sizes.keys()));
        let mut by_key = HashMap::<_, BTreeSet<_>>::new();
        for symbol in BTreeSet::from_iter(all) {
            by_key.entry(key(symbol)).or_default().insert(symbol.clone());
        }
        by_key
    }

    /// How the code's kernel `symbol` differs from `expected`, which is `title`'s.
    pub fn difference(&self, symbol: &str, expected: &[Parameter], title: &str) -> Option<String> {
        self.tables.iter().find_map(|table| {
            let (compiled, code) = (table.kernels.get(symbol)?, &table.title);
            if compiled.len() != expected.len() {
                return Some(format!("it has {} parameters for {title}, and {} in {code}", expected.len(), compiled.len()));
            }
            expected.iter().zip(compiled).zip(1..).find_map(|((expected, compiled), position)| {
                match (expected.offset, compiled.offset) {
                    _ if expected.size != compiled.size => Some(format!(
                        "parameter {position} has {} bytes for {title}, and {} in {code}",
                        expected.size, compiled.size
                    )),
                    (Some(expected), Some(compiled)) if expected != compiled => Some(format!(
                        "parameter {position} starts at byte {expected} for {title}, and at {compiled} in {code}"
                    )),
                    _ => None,
                }
            })
        })
    }
}
