//! The constants that the build script asks for with `constant`.

use super::selection::{Declared, Selection};
use crate::import::paths::CppPath;
use crate::import::probes::{Probe, requested_key};
use crate::model::identifiers::identifier;
use crate::model::{Docs, Item};
use cuda_hip_toolkit::{Result, bail};
use std::collections::{BTreeMap, HashMap};

impl<'a> Selection<'a> {
    /// `expansions` has what each expression is once its macros are expanded. Returns the names of those that the input does not
    /// have, each with the reason.
    pub fn add_requested(
        &mut self,
        probes: &HashMap<String, Probe<'a>>,
        expansions: &BTreeMap<String, String>,
    ) -> Result<Vec<(String, String)>> {
        let mut lacking = vec![];
        for (index, (name, expression)) in self.context.choices.constants.iter().enumerate() {
            let path = CppPath::global(name);
            if identifier(name) != *name
                || self.model.items.contains_key(name)
                || self.context.rules.reserved_names.contains(&name.as_str())
            {
                bail!(
                    "`{name}` cannot name a constant: it is no identifier of Rust's, or the bindings have it already"
                );
            }
            let probe = probes.get(&requested_key(index));
            let Some(definition) = probe.and_then(|probe| {
                self.lowering.constant_of_macro(*probe, expression, &expansions[expression])
            }) else {
                lacking.push((
                    name.clone(),
                    format!("is no constant expression of a type that Rust can have: {expression}"),
                ));
                continue;
            };
            let docs = Docs { text: format!("`{expression}` in C++."), cpp_name: None };
            self.declared
                .insert(name.clone(), Declared::Macro { name: expression.clone(), is_literal: false });
            self.add(&path, Item { name: name.clone(), docs, definition });
        }
        Ok(lacking)
    }
}
