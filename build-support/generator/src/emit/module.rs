//! The Rust module that is being written.

use crate::contents::Contents;
use crate::input::Context;
use crate::model::{Definition, Item, Model, Omission, Type};
use crate::names::NameKind;
use std::collections::{BTreeMap, BTreeSet, HashMap};

pub struct Module<'a> {
    pub context: &'a Context,
    pub items: &'a BTreeMap<String, Item>,
    /// The item behind each typedef or macro that only renames another.
    resolved: HashMap<&'a str, &'a Item>,
    /// The enums that are statuses.
    pub statuses: BTreeSet<&'a str>,
    /// The records that have a constructor.
    pub constructed: BTreeSet<&'a str>,
    /// The module of each generic `Arguments`, by the names of its parameters.
    pub shared_arguments: HashMap<String, String>,
    pub contents: Contents,
    pub omissions: Vec<Omission>,
}

fn resolve_all(items: &BTreeMap<String, Item>) -> HashMap<&str, &Item> {
    let mut resolved = HashMap::new();
    for mut item in items.values() {
        let mut passed = vec![];
        while let Definition::Alias(Type::Named(target)) | Definition::Synonym(target) = item.definition.own()
            && let Some(next) = resolved.get(target.as_str()).copied().or(items.get(target))
        {
            passed.push(item.name.as_str());
            item = next;
        }
        resolved.extend(passed.into_iter().map(|name| (name, item)));
    }
    resolved
}

impl<'a> Module<'a> {
    pub fn new(context: &'a Context, model: &'a Model) -> Self {
        let (items, omissions) = (&model.items, model.omissions.clone());
        let (statuses, constructed, shared_arguments, contents) = Default::default();
        Self {
            context,
            items,
            resolved: resolve_all(items),
            statuses,
            constructed,
            shared_arguments,
            contents,
            omissions,
        }
    }

    pub fn line(&mut self, text: &str) {
        self.contents.rust.extend([text, "\n"]);
    }

    pub fn define(&mut self, name: &str, kind: NameKind, text: &str) {
        self.contents.names.0.insert(name.into(), kind);
        self.line(text);
    }

    pub fn omit(&mut self, name: &str, reason: &str) {
        self.omissions.push(Omission {
            name: name.into(),
            reason: reason.into(),
            warns: self.context.rules.is_users,
        });
    }

    /// Gives the item at `path` a second name.
    pub fn rename(&mut self, path: &str, name: &str, kind: NameKind) {
        let kind = if kind == NameKind::Symbol { NameKind::Function } else { kind };
        self.define(name, kind, &format!("#[doc(inline)] pub use {path} as {name};"));
    }

    /// The path and kind of the item that has this name here or upstream.
    pub fn find(&self, name: &str) -> Option<(String, NameKind)> {
        let own = self.contents.names.kind(name).map(|kind| (format!("self::{name}"), kind));
        own.or_else(|| self.context.upstream.find(name).map(|(path, kind)| (format!("{path}::{name}"), kind)))
    }

    /// Makes an upstream item visible here.
    pub fn import(&mut self, name: &str) {
        if let Some((path, kind)) = self.find(name).filter(|_| self.contents.names.kind(name).is_none()) {
            self.rename(&path, name, kind);
        }
    }

    /// The name and the definition behind any number of typedefs, upstream ones too where the header has them.
    pub fn resolve(&self, name: &str) -> Option<(&'a str, &'a Definition)> {
        let item = self.resolved.get(name).copied().or(self.items.get(name))?;
        Some((&item.name, item.definition.own()))
    }

    pub fn resolve_type(&self, of_type: &Type) -> Option<(&'a str, &'a Definition)> {
        if let Type::Named(name) = of_type { self.resolve(name) } else { None }
    }

    /// Whether a name is an enum's, here or upstream.
    pub fn is_enum(&self, name: &str) -> bool {
        self.resolve(name).is_some_and(|(name, definition)| {
            matches!(definition, Definition::Enum(_))
                || self.context.upstream.kind(name) == Some(NameKind::Enum)
        })
    }
}
