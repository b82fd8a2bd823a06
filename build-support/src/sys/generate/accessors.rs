//! Methods for the members of anonymous unions, which C reaches by name and Rust cannot.

use super::records::fields_of;
use super::{Module, source};
use syn::Item;

/// Plain fields that another release has in an anonymous union. They get the same methods, so that one
/// source compiles on both. A header knows nothing of other releases, so this is kept by hand.
const IN_A_UNION_ELSEWHERE: [(&str, &str); 6] = [
    ("CUmemLocation_st", "id"),
    ("cudaMemLocation", "id"),
    ("hipMemLocation", "id"),
    ("cudaKernelNodeParamsV2", "func"),
    ("hipPointerAttribute_t", "memoryType"),
    ("hipPointerAttribute_t", "type_"),
];

pub fn emit(module: &mut Module, items: &[Item], record: &str) {
    let mut members = vec![];
    collect(items, record, "", &mut members);
    for (name, path, of_type) in members {
        if path != name || IN_A_UNION_ELSEWHERE.contains(&(record, &name)) {
            let stem = name.trim_end_matches('_');
            module.line(&format!("accessors!({record}, {name}, set_{stem}, {stem}_mut, {path}: {of_type});"));
        }
    }
}

/// Each member that C can name, with its path in Rust and its type.
fn collect(items: &[Item], record: &str, prefix: &str, members: &mut Vec<(String, String, String)>) {
    for field in fields_of(items, record) {
        let (name, of_type) = (source(&field.ident), source(&field.ty));
        if name.starts_with("__bindgen_anon_") {
            collect(items, &of_type, &format!("{prefix}{name}."), members);
        } else if !name.starts_with("_bitfield") && !name.starts_with("__bindgen") {
            members.push((name.clone(), format!("{prefix}{name}"), of_type));
        }
    }
}
