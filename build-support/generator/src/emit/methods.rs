//! A record's methods: for its bit fields, and for the members that C names directly and Rust through anonymous ones.

use super::docs::docs;
use super::module::Module;
use super::types::spell;
use crate::model::{BitField, Definition, Field, Record, Role, Type};
use std::collections::HashSet;

/// The names that one record's methods have taken.
struct Taken(HashSet<String>);

impl Taken {
    fn claim(&mut self, mut name: String) -> String {
        while !self.0.insert(name.clone()) {
            name.push('_');
        }
        name
    }
}

/// A member that C can name.
struct Reached<'a> {
    field: &'a Field,
    /// In Rust, from the outermost record.
    path: String,
    /// No record on the way is packed below the member's alignment, so that a reference to it is sound.
    can_be_borrowed: bool,
}

pub fn emit<'a>(module: &mut Module<'a>, name: &str, record: &'a Record) {
    let is_in_union_elsewhere =
        |field: &Field| module.context.quirks.in_a_union_elsewhere.contains(&(name, &field.name));
    let mut members = reach(module, record, "", usize::MAX);
    members.retain(|member| member.path != member.field.name || is_in_union_elsewhere(member.field));
    let runs = record.fields.iter().filter_map(|storage| match &storage.role {
        Role::Bits { fields, .. } => Some((storage, fields)),
        _ => None,
    });
    // Each getter has its member's own name, and `set_x` gives way to a member that is called so.
    let getters = runs.clone().flat_map(|(_, fields)| fields.iter().map(|field| &field.name));
    let mut taken = Taken(getters.cloned().collect());
    let getters: Vec<_> = members.iter().map(|member| taken.claim(member.field.name.clone())).collect();

    for (storage, fields) in runs {
        let new = taken.claim(format!("new{}", storage.name));
        let lines: String = fields.iter().map(|field| bit_field(field, &mut taken)).collect();
        let (safety, unit) = (if record.is_union { "unsafe " } else { "" }, spell(&storage.of_type, ""));
        module.line(&format!("bit_fields! {{ {safety}{name}.{}: {unit}, {new};\n{lines}}}", storage.name));
    }
    for (Reached { field, path, can_be_borrowed }, get) in members.iter().zip(getters) {
        let stem = Some(get.trim_end_matches('_')).filter(|stem| !stem.is_empty()).unwrap_or(&get);
        let mut methods = vec![get.clone(), taken.claim(format!("set_{stem}"))];
        methods.extend(can_be_borrowed.then(|| taken.claim(format!("{stem}_mut"))));
        let (path, of_type) = match &field.of_type {
            Type::Unaligned(inner) => (format!("{path}.0"), &**inner),
            of_type => (path.clone(), of_type),
        };
        module.line(&format!("accessors!({name}, {}, {path}: {});", methods.join(", "), spell(of_type, "")));
    }
}

fn bit_field(field: &BitField, taken: &mut Taken) -> String {
    let BitField { name, stem, start, width, is_signed, .. } = field;
    let others = [format!("set_{stem}"), format!("{name}_raw"), format!("set_{stem}_raw")]
        .map(|name| taken.claim(name));
    let (docs, of_type) = (docs(&field.docs, "    "), spell(&field.of_type, ""));
    format!("{docs}    {name}, {}: {of_type} = {start}, {width}, {is_signed};\n", others.join(", "))
}

/// The members that can be copied. `packed_to` is the least alignment that the records around this one keep.
fn reach<'a>(module: &Module<'a>, record: &'a Record, prefix: &str, packed_to: usize) -> Vec<Reached<'a>> {
    let packed_to = packed_to.min(record.packed_to.unwrap_or(usize::MAX));
    let mut found = vec![];
    for field in &record.fields {
        let path = format!("{prefix}{}", field.name);
        let (stored, is_unaligned) = match &field.of_type {
            Type::Unaligned(inner) => (&**inner, true),
            of_type => (of_type, false),
        };
        match (&field.role, module.resolve_type(stored)) {
            (Role::Anonymous { .. }, Some((_, Definition::Record(inner)))) if is_unaligned => {
                found.extend(reach(module, inner, &format!("{path}.0."), 1))
            }
            (Role::Anonymous { .. }, Some((_, Definition::Record(inner)))) => {
                found.extend(reach(module, inner, &format!("{path}."), packed_to))
            }
            (Role::Member { alignment, is_copy: true, .. }, _) => {
                found.push(Reached { field, path, can_be_borrowed: !is_unaligned && *alignment <= packed_to })
            }
            _ => {}
        }
    }
    found
}
