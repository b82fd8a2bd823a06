//! The module `per_thread`: everything, with other targets for the names that C then expands differently.

use super::functions;
use super::module::Module;
use crate::input::{Inline, PerThread};
use crate::model::{Definition, Function, Item, Linkage, Model};
use crate::names::NameKind;
use std::collections::BTreeMap;

pub fn emit(module: &mut Module, mode: &PerThread, model: &Model) {
    // By name: the definitions that only this mode has, and the path that each name now stands for.
    let (mut definitions, mut targets) = (BTreeMap::new(), BTreeMap::new());
    for Item { name, definition, .. } in
        model.items.values().filter(|item| module.contents.names.is_function(&item.name))
    {
        let usual = if let Definition::Synonym(target) = definition { target } else { name };
        let function = module.items.get(usual.as_str()).and_then(|item| match &item.definition {
            Definition::Function(function) => Some((item, function)),
            _ => None,
        });
        let target = match (function, model.per_thread.get(name), &module.context.rules.inline) {
            (
                Some((item, function @ Function { linkage: Linkage::Wrapper(_), .. })),
                _,
                Inline::Wrapped([_, suffix]),
            ) => {
                definitions
                    .insert(usual, (NameKind::Function, functions::wrapped(module, item, function, suffix)));
                format!("variants::{usual}")
            }
            (_, None, _) => continue,
            (_, Some(variant), _)
                if matches!(
                    module.items.get(variant.as_str()),
                    Some(Item { definition: Definition::Function(_), .. })
                ) =>
            {
                format!("super::{variant}")
            }
            (Some((item, function)), Some(variant), _) => {
                definitions.insert(variant, define_variant(module, mode, item, function, variant));
                targets.insert(variant, format!("variants::{variant}"));
                format!("variants::{variant}")
            }
            (None, ..) => match module.context.upstream.find(usual) {
                Some((path, _)) => format!("{path}::per_thread::{usual}"),
                None => continue,
            },
        };
        targets.insert(name, target);
    }

    module.line("/// The same API, with the null stream meaning the calling thread's own default stream.");
    module.line("pub mod per_thread {\n#[doc(no_inline)] pub use crate::*;");
    for (name, target) in targets {
        module.line(&format!("#[doc(inline)] pub use {target} as {name};"));
    }
    module.line("mod variants {\nuse super::super::*;");
    for (name, (kind, text)) in definitions {
        module.define(&format!("per_thread::{name}"), kind, &text);
    }
    module.line("}\n}");
}

fn define_variant(
    module: &Module,
    mode: &PerThread,
    usual: &Item,
    function: &Function,
    variant: &str,
) -> (NameKind, String) {
    let Some((_, statement)) = mode.inline.iter().find(|(start, _)| usual.name.starts_with(start)) else {
        return (NameKind::Symbol, functions::with_symbol(module, usual, function, variant, variant));
    };
    let signature = functions::signature(module, function, variant);
    let arguments: Vec<_> =
        functions::parameters(module, function).into_iter().map(|(name, _)| name).collect();
    let body = format!("{statement}\n    unsafe {{ {}({}) }}", usual.name, arguments.join(", "));
    (
        NameKind::Function,
        format!(
            "{}#[inline]\npub unsafe extern \"C\" {signature} {{\n    {body}\n}}",
            functions::attributes(usual, function, "")
        ),
    )
}
