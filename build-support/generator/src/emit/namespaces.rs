//! A module for each namespace, and for each source that is compiled on its own, in which its items have their own names.

use super::module::Module;
use crate::model::Model;
use crate::names::NameKind;
use std::collections::BTreeMap;

/// `paths` are added to the model's. A target may be an item, or something inside one.
pub fn emit(module: &mut Module, model: &Model, mut paths: BTreeMap<Vec<String>, String>) {
    paths.extend(model.namespaced.clone());
    // The paths are in order, so those of one module follow one another.
    let mut open: &[String] = &[];
    for (path, target) in &paths {
        let kind =
            if target.contains("::") { Some(NameKind::Type) } else { module.contents.names.kind(target) };
        let (Some(kind), Some((name, modules))) = (kind, path.split_last()) else {
            continue;
        };
        let common = open.iter().zip(modules).take_while(|(old, new)| old == new).count();
        module.contents.rust += &"}\n".repeat(open.len() - common);
        for (depth, name) in modules.iter().enumerate().skip(common) {
            let is_source = depth == 0 && model.modules.iter().any(|source| source.name == *name);
            let what = if is_source { "source" } else { "namespace" };
            module.line(&format!("/// The {what} `{name}`.\npub mod {name} {{"));
        }
        open = modules;
        let kind = if kind == NameKind::Symbol { NameKind::Function } else { kind };
        let text = format!("#[doc(inline)] pub use {}{target} as {name};", "super::".repeat(modules.len()));
        module.define(&path.join("::"), kind, &text);
    }
    module.contents.rust += &"}\n".repeat(open.len());
}
