//! Macros, as other names of items or as constants.

use super::selection::{Declared, RESERVED, Selection, is_reserved, upstream};
use crate::import::clang::Cursor;
use crate::import::lower::{self, Lowered};
use crate::import::macros::{Macro, names_in};
use crate::import::paths::CppPath;
use crate::import::probes::Probe;
use crate::import::survey::{Declaration, Subject};
use crate::input::Owner;
use crate::model::{Definition, Docs, Item};
use std::collections::HashMap;

impl<'a> Selection<'a> {
    pub(super) fn add_macros(&mut self, probes: &HashMap<String, Probe<'a>>) {
        let vendors_types = self.vendors_types();
        for (name, found) in self.macros {
            let path = CppPath::global(name);
            if let Some(reason) = self.context.choices.skip_reason(name) {
                self.omit(&path, reason.into(), false);
                continue;
            }
            match self.definition_of_macro(name, found, probes.get(name), &vendors_types) {
                Ok(definition) => {
                    let is_literal = found.expansion.as_deref().is_some_and(|text| names_in(text).is_empty());
                    let declared = Declared::Macro { name: name.clone(), is_literal };
                    let name = self.reserved[name].clone();
                    self.declared.insert(name.clone(), declared);
                    let is_upstream = matches!(definition, Definition::Upstream { .. });
                    let text = if is_upstream {
                        String::new()
                    } else {
                        self.lowering.comments.of_macro(&found.place)
                    };
                    let docs = Docs { text, cpp_name: lower::cpp_name(&path, &name) };
                    self.add(&path, Item { name, docs, definition })
                }
                Err(reason) => self.refuse(&path, found.owner, reason),
            }
        }
    }

    /// The types of the vendors' other files, by their own names and by those of their members. A macro that stands for
    /// one brings it along.
    fn vendors_types(&self) -> HashMap<String, Cursor<'a>> {
        let is_wanted = |found: &&Declaration| found.owner == Owner::Vendor && found.subject == Subject::Type;
        let declarations = self.survey.declarations.iter().filter(is_wanted);
        let names = declarations.flat_map(|found| {
            super::selection::paths(found).into_iter().map(|path| (path.qualified, found.cursor))
        });
        names.collect()
    }

    fn definition_of_macro(
        &mut self,
        name: &str,
        found: &Macro,
        probe: Option<&Probe<'a>>,
        vendors_types: &HashMap<String, Cursor<'a>>,
    ) -> Lowered<Definition> {
        let expansion = found.expansion.as_ref().ok_or("a macro that takes arguments")?;
        if is_reserved(name, found.owner) {
            return Err(RESERVED.into());
        }
        if found.owner != Owner::User && self.context.upstream.kind(name).is_some() {
            return Ok(upstream(name, None));
        }
        if let Some(target) =
            found.target.as_ref().and_then(|target| self.name_in_rust(target, vendors_types))
        {
            return Ok(Definition::Synonym(target));
        }
        probe
            .and_then(|probe| self.lowering.constant_of_macro(*probe, name, expansion))
            .ok_or("a macro that is neither a constant nor a name that the bindings have".into())
    }

    /// The name of the item, here or upstream, that C++ calls `target`.
    fn name_in_rust(&mut self, target: &str, vendors_types: &HashMap<String, Cursor<'a>>) -> Option<String> {
        if !self.kept.contains_key(target) {
            if self.context.upstream.kind(target).is_some() {
                return Some(target.into());
            }
            self.add_type(*vendors_types.get(target)?).ok()?;
        }
        // Macros that stand for one another would have no item behind them.
        let is_macro = self.macros.get(target).is_some_and(|found| found.expansion.is_some());
        self.kept.get(target).filter(|_| !is_macro).cloned()
    }
}
