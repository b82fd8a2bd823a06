//! Structs and unions, with their traits and their layout assertions.

use super::docs::docs;
use super::module::Module;
use super::types::spell;
use super::{constants, derives, methods};
use crate::model::{DefaultValue, Definition, Field, Function, Item, Linkage, Omission, Record, Role};
use crate::names::NameKind;
use std::collections::BTreeSet;

pub fn emit<'a>(module: &mut Module<'a>, item: &Item, record: &'a Record) {
    let (name, quirks) = (item.name.as_str(), &module.context.quirks);
    let aligned_to = if is_realigned(module, name, record) { Some(record.size) } else { record.aligned_to };
    let packed = record.packed_to.map(|bytes| format!(", packed({bytes})")).unwrap_or_default();
    let aligned = aligned_to.map(|bytes| format!(", align({bytes})")).unwrap_or_default();
    // A union's field may be uninitialised, and a packed one can be printed only by copying it.
    let prints_fields = !record.is_union && (record.packed_to.is_none() || record.is_copy);
    let is_comparable =
        !record.is_union && (quirks.comparable.contains(&name) || module.constructed.contains(name));
    let own = [
        (record.is_copy, "Clone"),
        (record.is_copy, "Copy"),
        (prints_fields, "Debug"),
        (is_comparable, "PartialEq"),
    ];
    let mut derives: Vec<_> = own.iter().filter(|(has, _)| *has).map(|(_, derived)| *derived).collect();
    let has_default = !matches!(record.default, DefaultValue::Unknown);
    let already = [&derives[..], &["Debug"], if has_default { &["Default"] } else { &[] }].concat();
    derives.extend(derives::of(&module.context.choices, item, &already));
    let field = |field: &Field| {
        format!("{}    pub {}: {},\n", docs(&field.docs, "    "), field.name, spell(&field.of_type, ""))
    };
    let fields: String = record.fields.iter().map(field).collect();
    let keyword = if record.is_union { "union" } else { "struct" };
    module.line(&format!(
        "{}#[repr(C{packed}{aligned})] #[derive({})]\npub {keyword} {name} {{\n{fields}}}",
        docs(&item.docs, ""),
        derives.join(", ")
    ));
    // Other bindings cannot name a type that has no name in C.
    module.contents.names.0.extend((!name.contains("__bindgen_ty_")).then(|| (name.into(), NameKind::Type)));

    module.line(&assertions(module, name, record, true));
    if !prints_fields {
        module.line(&format!("union_debug!({name}{});", if record.is_union { "" } else { ", struct" }));
    }
    match &record.default {
        _ if quirks.own_default.contains(&name) => {}
        DefaultValue::Zeros => module.line(&format!("zeroed_default!({name});")),
        DefaultValue::Given(value) => {
            let given = constants::aggregate(module, "Self", value);
            given.iter().for_each(|value| module.line(&format!("given_default!({name}, {value});")))
        }
        DefaultValue::Unknown => module.omissions.push(Omission {
            name: format!("{name}::default"),
            reason: "C++ has no default value of this type, or none that the compiler can tell".into(),
            warns: false,
        }),
    }
    methods::emit(module, name, record);
}

/// The records that have a constructor. They have no reserved fields, and so a meaningful `==`.
pub fn constructed<'a>(module: &Module<'a>) -> BTreeSet<&'a str> {
    let results = module.items.values().filter_map(|item| match &item.definition {
        Definition::Function(Function { linkage: Linkage::Constructor(_), signature, .. }) => {
            module.resolve_type(&signature.result)
        }
        _ => None,
    });
    results.map(|(name, _)| name).collect()
}

fn is_realigned(module: &Module, name: &str, record: &Record) -> bool {
    let fields: Vec<_> = record.fields.iter().map(|field| field.name.as_str()).collect();
    module.context.quirks.is_aligned_to_size.is_some_and(|rule| rule(name, &fields))
}

/// Stops the build if rustc lays the record out otherwise than the C compiler did.
pub fn assertions(module: &Module, name: &str, record: &Record, with_offsets: bool) -> String {
    let mut text = format!("layout! {{ {name}: size = {}", record.size);
    if !is_realigned(module, name, record) {
        text += &format!(", alignment = {}", record.alignment);
    }
    text += ";";
    for field in record.fields.iter().filter(|_| with_offsets) {
        if let Role::Member { offset, .. } | Role::Anonymous { offset } = field.role {
            text += &format!("\n    {} = {offset},", field.name);
        }
    }
    text + "\n}"
}
