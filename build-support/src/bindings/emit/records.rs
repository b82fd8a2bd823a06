//! Structs and unions, with their traits, their layout assertions and methods for their anonymous members.

use super::{Module, docs, spell};
use crate::bindings::model::{Definition, Field, Item, Record, Role, Type};
use crate::bindings::names::Kind;

pub fn emit<'a>(module: &mut Module<'a>, item: &Item, record: &'a Record) {
    let (name, quirks) = (item.name.as_str(), module.request.quirks);
    let field_names: Vec<_> = record.fields.iter().map(|field| field.name.as_str()).collect();
    let is_realigned = quirks.is_aligned_to_size.is_some_and(|rule| rule(name, &field_names));
    let aligned_to = if is_realigned { Some(record.size) } else { record.aligned_to };
    let packed = record.packed_to.map(|bytes| format!(", packed({bytes})")).unwrap_or_default();
    let aligned = aligned_to.map(|bytes| format!(", align({bytes})")).unwrap_or_default();
    let is_comparable = quirks.comparable.contains(&name)
        || (quirks.is_c && module.items.contains_key(format!("make_{name}").as_str()));
    let mut derives = if is_copy(module, record) { vec!["Clone, Copy"] } else { vec![] };
    // A packed field can be printed only by copying it.
    if !record.is_union && (record.packed_to.is_none() || is_copy(module, record)) {
        derives.push("Debug");
    }
    if !record.is_union && is_comparable {
        derives.push("PartialEq");
    }
    let mut fields = String::new();
    for Field { name, docs: text, of_type, .. } in &record.fields {
        fields += &format!("{}    pub {name}: {},\n", docs(text, "    "), spell(of_type, ""));
        if let Type::Helper { name, .. } = of_type {
            module.helpers.insert(name.clone());
        }
    }
    let keyword = if record.is_union { "union" } else { "struct" };
    let derives = derives.join(", ");
    module.line(&format!(
        "{}#[repr(C{packed}{aligned})] #[derive({derives})]\npub {keyword} {name} {{\n{fields}}}",
        docs(&item.docs, "")
    ));
    // Other bindings cannot name a type that has no name in C.
    module.names.0.extend((!name.contains("__bindgen_ty_")).then(|| (name.into(), Kind::Type)));

    module.line(&assertions(name, record, (!is_realigned).then_some(record.alignment), true));
    if record.is_union {
        module.line(&format!("union_debug!({name});"));
    }
    if !quirks.own_default.contains(&name) {
        module.line(&format!("zeroed_default!({name});"));
    }
    if !record.bit_field_methods.is_empty() {
        module.line(&format!("impl {name} {{\n{}}}", record.bit_field_methods));
    }
    for (member, path) in members(module, record, "") {
        if path != member.name || quirks.in_a_union_elsewhere.contains(&(name, &member.name)) {
            let (get, stem, of_type) =
                (&member.name, member.name.trim_end_matches('_'), spell(&member.of_type, ""));
            module.line(&format!("accessors!({name}, {get}, set_{stem}, {stem}_mut, {path}: {of_type});"));
        }
    }
}

/// Stops the build if rustc lays the record out otherwise than the C compiler did.
pub fn assertions(name: &str, record: &Record, alignment: Option<usize>, with_offsets: bool) -> String {
    let mut text = format!("layout! {{ {name}: size = {}", record.size);
    text.extend(alignment.map(|bytes| format!(", alignment = {bytes}")));
    text += ";";
    for field in record.fields.iter().filter(|_| with_offsets) {
        if let Field { name: member, role: Role::Member { offset }, .. } = field {
            text += &format!("\n    {member} = {offset},");
        }
    }
    text + "\n}"
}

/// A record that ends in an array of no fixed length is more than its own bytes.
fn is_copy(module: &Module, record: &Record) -> bool {
    fn is_whole(module: &Module, of_type: &Type) -> bool {
        match (of_type, module.resolve_type(of_type)) {
            (Type::Helper { name, .. }, _) => name != "__IncompleteArrayField",
            (Type::Array { of, .. }, _) => is_whole(module, of),
            (_, Some((_, Definition::Record(inner)))) => is_copy(module, inner),
            _ => true,
        }
    }
    record.fields.iter().all(|field| is_whole(module, &field.of_type))
}

/// Each member that C can name, with its path in Rust.
fn members<'a>(module: &Module<'a>, record: &'a Record, prefix: &str) -> Vec<(&'a Field, String)> {
    let mut found = vec![];
    for field in &record.fields {
        match (field.role, module.resolve_type(&field.of_type)) {
            (Role::Anonymous, Some((_, Definition::Record(inner)))) => {
                found.append(&mut members(module, inner, &format!("{prefix}{}.", field.name)))
            }
            (Role::Member { .. }, _) if !matches!(field.of_type, Type::Helper { .. }) => {
                found.push((field, format!("{prefix}{}", field.name)))
            }
            _ => {}
        }
    }
    found
}
