//! A module for each namespace, in which its items have their own names.

use super::module::Module;
use crate::model::Model;
use crate::names::NameKind;

pub fn emit(module: &mut Module, model: &Model) {
    // The paths are in order, so those of one module follow one another.
    let mut open: &[String] = &[];
    for (path, target) in &model.namespaced {
        let (Some(kind), Some((name, modules))) = (module.contents.names.kind(target), path.split_last())
        else {
            continue;
        };
        let common = open.iter().zip(modules).take_while(|(old, new)| old == new).count();
        module.contents.rust += &"}\n".repeat(open.len() - common);
        for namespace in &modules[common..] {
            module.line(&format!("/// The namespace `{namespace}`.\npub mod {namespace} {{"));
        }
        open = modules;
        let kind = if kind == NameKind::Symbol { NameKind::Function } else { kind };
        let text = format!("#[doc(inline)] pub use {}{target} as {name};", "super::".repeat(modules.len()));
        module.define(&path.join("::"), kind, &text);
    }
    module.contents.rust += &"}\n".repeat(open.len());
}
