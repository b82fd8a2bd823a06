//! Functions, kernels, variables and constants. Rust has no overloads, so several may want one name.

use super::selection::{Declared, RESERVED, Selection, is_reserved, upstream};
use crate::import::lower::{self, Lowered};
use crate::import::survey::{Declaration, Subject};
use crate::input::{Inline, Owner};
use crate::model::identifiers::in_ascii;
use crate::model::{Definition, DeviceName, Docs, Function, Item, Kernel, Linkage, Omission};
use std::collections::HashMap;
use std::hash::Hash;

/// The values in groups of equal keys, in the order in which the keys first occur.
fn grouped<T, K: Hash + Eq>(values: impl IntoIterator<Item = T>, key: impl Fn(&T) -> K) -> Vec<Vec<T>> {
    let (mut groups, mut indexes) = (Vec::<Vec<T>>::new(), HashMap::new());
    for value in values {
        let index = *indexes.entry(key(&value)).or_insert(groups.len());
        groups.resize_with(groups.len().max(index + 1), Vec::new);
        groups[index].push(value);
    }
    groups
}

fn symbol_of(definition: &Definition) -> Option<&str> {
    match definition {
        Definition::Function(Function {
            linkage: Linkage::Symbol(symbol) | Linkage::Kernel(Kernel { name: DeviceName { symbol, .. }, .. }),
            ..
        })
        | Definition::Variable { symbol, .. } => Some(symbol),
        _ => None,
    }
}

impl<'a> Selection<'a> {
    pub(super) fn add_values(&mut self, declarations: &[&Declaration<'a>]) {
        // Code that uses such a name gets the macro.
        let is_hidden = |declaration: &Declaration| {
            self.macros.get(&declaration.path.label).is_some_and(|found| found.expansion.is_some())
        };
        let visible: Vec<_> =
            declarations.iter().copied().filter(|declaration| !is_hidden(declaration)).collect();
        for overloads in grouped(visible, |declaration| declaration.path.qualified.clone()) {
            let mut usable = vec![];
            for same in grouped(overloads, |declaration| declaration.cursor.first()) {
                match self.definition_of(&same) {
                    Ok(definition) => usable.push((same, definition)),
                    Err(reason) => self.refuse(&same[0].path, same[0].owner, reason),
                }
            }
            if let [(first, _), _, ..] = &usable[..] {
                let Declaration { path, owner, .. } = first[0];
                self.refuse(path, *owner, Omission::OVERLOADED.into());
                // The one with C's linkage keeps it.
                usable.retain(|(_, definition)| {
                    matches!(definition, Definition::Upstream { .. })
                        || symbol_of(definition) == Some(&path.label)
                });
            }
            if let Some((same, definition)) = usable.into_iter().next() {
                self.add_value(&same, definition);
            }
        }
    }

    /// `same` are the declarations of one entity.
    fn definition_of(&mut self, same: &[&Declaration<'a>]) -> Lowered<Definition> {
        let Declaration { cursor, path, owner, subject } = same[0];
        let last = same[same.len() - 1].cursor;
        let is_function =
            matches!(subject, Subject::Function | Subject::DeclaredKernel | Subject::DefinedKernel);
        // An inline function may call one of these, which must then be bound for the call to stay lazy.
        let may_serve_inline = matches!(self.context.rules.inline, Inline::Requested { .. })
            && cursor.is_external()
            && !cursor.is_inline();
        if is_function && is_reserved(&path.label, *owner) && !may_serve_inline {
            return Err(RESERVED.into());
        }
        let mut definition = match subject {
            // libclang refuses any constructor of such a variable, because it skips the body that would show it to be empty.
            Subject::DeviceVariable => self.lowering.device_variable(last),
            _ if cursor.is_invalid() => Err("its declaration does not compile".into()),
            Subject::Function => self.lowering.function(*cursor, last),
            Subject::DefinedKernel => self.lowering.kernel(*cursor, last),
            Subject::DeclaredKernel => self.lowering.declared_kernel(*cursor, last),
            Subject::Variable => self.lowering.variable(last),
            Subject::Constant => self.lowering.constant_or_aggregate(last),
            _ => self.lowering.constant_of_enumerator(*cursor),
        };
        if is_function && *owner != Owner::User && self.context.upstream.kind(&path.qualified).is_some() {
            // The function comes from upstream, but the types in its signature must be visible here too.
            definition = Ok(upstream(&path.label, definition.ok()));
        }
        definition
    }

    fn add_value(&mut self, same: &[&Declaration<'a>], definition: Definition) {
        let path = &same[0].path;
        let reserved = path.namespaces.is_empty().then(|| self.reserved.remove(&path.label)).flatten();
        let name = reserved.unwrap_or_else(|| self.lowering.naming.claim(path));
        self.declared.insert(name.clone(), Declared::At(same[same.len() - 1].cursor));
        // Any one of its declarations may have the comment.
        let mut comments = same.iter().map(|declaration| match definition {
            Definition::Upstream { .. } => String::new(),
            Definition::Function(_) => self.lowering.comments.of_function(declaration.cursor),
            _ => self.lowering.comments.of_value(declaration.cursor),
        });
        let mut text = comments.find(|text| !text.is_empty()).unwrap_or_default();
        let is_lacking = |symbol: &str| {
            self.context.rules.exports.as_ref().is_some_and(|exports| !exports.contains(symbol))
        };
        if same[0].subject == Subject::Function && symbol_of(&definition).is_some_and(is_lacking) {
            text = format!(
                "{text}\n\n**The library that these bindings were generated with lacks this function.**"
            )
            .trim()
            .into();
        }
        let docs = |name: &str| Docs { text: text.clone(), cpp_name: lower::cpp_name(path, name) };
        if name.is_ascii() || symbol_of(&definition).is_none() || definition.device_name().is_some() {
            return self.add(path, Item { docs: docs(&name), name, definition });
        }
        // An `extern` block takes only names in ASCII.
        let plain = self.lowering.naming.invent(in_ascii(&name));
        let synonym = Item { name, docs: Docs::default(), definition: Definition::Synonym(plain.clone()) };
        self.add(path, Item { docs: docs(&plain), name: plain, definition });
        self.model.items.insert(synonym.name.clone(), synonym);
    }
}
