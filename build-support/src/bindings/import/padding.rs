//! bindgen pads before `float4` and its kind. Their own alignment does that too, and a struct's literal would have to
//! name the padding.

use crate::bindings::model::{Field, Role, Type};
use std::collections::BTreeMap;

/// `alignments` are those of the named types.
pub fn drop_idle(fields: &mut Vec<Field>, alignments: &BTreeMap<String, usize>) {
    fn element(of_type: &Type) -> &Type {
        if let Type::Array { of, .. } = of_type { element(of) } else { of_type }
    }
    for index in (1..fields.len()).rev() {
        let alignment =
            if let Type::Named(name) = element(&fields[index].of_type) { alignments.get(name) } else { None };
        let padding = &fields[index - 1];
        if padding.role == Role::Padding
            && alignment.zip(bytes_of(&padding.of_type)).is_some_and(|(alignment, bytes)| bytes < *alignment)
        {
            fields.remove(index - 1);
        }
    }
}

/// The size of the unsigned integers that padding is made of.
fn bytes_of(padding: &Type) -> Option<usize> {
    match padding {
        Type::Primitive(name) => Some(name.strip_prefix('u')?.parse::<usize>().ok()? / 8),
        Type::Array { of, length } => Some(bytes_of(of)? * length),
        Type::Helper { of, .. } => bytes_of(of),
        _ => None,
    }
}
