//! Sends each item to what writes its kind, and writes the simple kinds.

use super::docs::{self, docs};
use super::module::Module;
use super::types::spell;
use super::{constants, device, enums, families, functions, records};
use crate::model::{Definition, Function, Item, Linkage, Mapped, Omission, Type};
use crate::names::NameKind;
use std::collections::BTreeMap;

pub fn emit<'a>(module: &mut Module<'a>, item: &'a Item) {
    let (name, docs) = (item.name.as_str(), docs(&item.docs, ""));
    match &item.definition {
        Definition::Enum(enumeration) => enums::emit(module, item, enumeration),
        Definition::Record(record) => records::emit(module, item, record),
        Definition::Opaque { .. } => module.define(
            name,
            NameKind::Type,
            &format!("{docs}#[repr(C)] #[derive(Debug)]\npub struct {name} {{ _unused: [u8; 0] }}"),
        ),
        // A `type` alias could not be called to build a value, as in `CUresult(7)`.
        Definition::Alias(Type::Named(target)) if module.is_enum(target) => {
            let target = module.resolve(target).map_or(target.as_str(), |(target, _)| target);
            module.rename(&format!("self::{target}"), name, NameKind::Enum)
        }
        Definition::Alias(target) => {
            module.define(name, NameKind::Type, &format!("{docs}pub type {name} = {};", spell(target, "")))
        }
        Definition::Mapped(mapped) => {
            module.define(name, NameKind::Type, &format!("{docs}{}", mapped_type(name, mapped)))
        }
        Definition::Family(family) => families::emit(module, item, family),
        Definition::Function(function @ Function { linkage: Linkage::Kernel(kernel), .. }) => {
            device::emit_kernel(module, item, function, kernel)
        }
        Definition::Function(function) => functions::emit(module, item, function),
        Definition::Variable { of_type, is_const, symbol } => {
            functions::emit_variable(module, item, of_type, *is_const, symbol)
        }
        Definition::DeviceVariable { of_type, name, .. } => {
            device::emit_variable(module, item, of_type, name)
        }
        Definition::Constant { of_type, value } => constants::emit(module, item, of_type, value),
        Definition::Synonym(target) => match module.find(target) {
            Some((path, kind)) => {
                module.contents.rust += &docs;
                module.rename(&path, name, kind)
            }
            None => module.omit(name, &format!("it stands for `{target}`, which is left out")),
        },
        Definition::Upstream { path, known } => upstream(module, name, path, known.as_deref()),
    }
}

/// The user's path stands in a module of its own, because here CUDA's type `half` would hide the crate of that name.
fn mapped_type(name: &str, Mapped { in_cpp, in_rust, size, alignment }: &Mapped) -> String {
    let message = format!(
        "`map_type`: `{in_rust}` must have the size {size} and the alignment {alignment} of C++'s `{in_cpp}`"
    );
    format!(
        "pub type {name} = __mapped_{name}::Type;
mod __mapped_{name} {{
    pub type Type = {in_rust};
    const _: () = assert!(size_of::<Type>() == {size} && align_of::<Type>() == {alignment}, \"{{}}\", {message:?});
}}"
    )
}

fn upstream(module: &mut Module, name: &str, path: &str, known: Option<&Definition>) {
    let found = module.context.upstream.find(path).map(|(outer, kind)| (format!("{outer}::{path}"), kind));
    if let Some((path, kind)) = found.as_ref().filter(|_| module.contents.names.kind(name).is_none()) {
        module.rename(path, name, *kind);
    }
    match known {
        Some(Definition::Enum(enumeration))
            if !module.context.quirks.renames_enumerators && !enumeration.is_scoped =>
        {
            let free = enumeration.members.iter().filter(|member| !module.items.contains_key(&member.name));
            free.for_each(|member| module.import(&member.name))
        }
        // The upstream type is taken for its name alone, so the header must agree on its layout.
        Some(Definition::Record(record)) if found.is_some() => {
            module.line(&records::assertions(module, name, record, false))
        }
        _ => {}
    }
}

/// `subject` is "header has" or "sources have".
pub fn list_omissions(module: &mut Module, subject: &str) {
    let mut by_reason: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for Omission { name, reason, .. } in &module.omissions {
        by_reason.entry(reason.replace('\n', " ")).or_default().push(format!("`{name}`"));
    }
    let list: String =
        by_reason.iter().map(|(reason, names)| format!("\n- {}: {reason}", names.join(",\n  "))).collect();
    let text = format!(
        "What the {subject} and these bindings lack, with the reasons.\n{}",
        if list.is_empty() { "\nNothing." } else { &list }
    );
    module.line(&format!("{}#[allow(rustdoc::all)] pub mod left_out {{}}", docs::markdown(&text, "")));
}
