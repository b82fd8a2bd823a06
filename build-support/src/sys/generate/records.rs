//! Structs and unions: their traits, the alignment of vectors, and bindgen's layout checks.

use super::{Module, accessors, enums, source};
use crate::HipPlatform;
use crate::sys::Kind;
use std::collections::BTreeMap;
use syn::{Field, Ident, Item};

/// The fields of the struct or union `name`.
pub fn fields_of<'a>(items: &'a [Item], name: &str) -> Vec<&'a Field> {
    let fields = items.iter().find_map(|item| match item {
        Item::Struct(record) if record.ident == name => Some(record.fields.iter().collect()),
        Item::Union(record) if record.ident == name => Some(record.fields.named.iter().collect()),
        _ => None,
    });
    fields.unwrap_or_default()
}

pub fn emit(module: &mut Module, items: &[Item]) {
    let layouts = items.iter().filter_map(layout).collect();
    for item in items {
        match item {
            // bindgen's own helper types, for bit fields and the like.
            Item::Struct(helper) if !helper.generics.params.is_empty() => {
                module.line(&format!("#[doc(hidden)] {}", source(helper)));
            }
            Item::Struct(record) if !enums::is_enum(record) => {
                emit_record(module, items, &layouts, item, &record.ident)
            }
            Item::Union(record) => emit_record(module, items, &layouts, item, &record.ident),
            Item::Impl(methods) if !module.is_upstream(&source(&methods.self_ty)) => {
                module.line(&source(methods))
            }
            _ => {}
        }
    }
}

/// What clang measured of a type.
struct Layout {
    size: usize,
    /// bindgen's compile-time checks of the size, alignment and offsets.
    checks: String,
}

/// Reads `const _: () = { ["Size of T"][size_of::<T>() - 16usize]; ... };`.
fn layout(item: &Item) -> Option<(String, Layout)> {
    let Item::Const(constant) = item else { return None };
    let checks = (constant.ident == "_").then(|| source(constant))?;
    let (name, rest) = checks.split_once("\"Size of ")?.1.split_once('"')?;
    let size = rest.split_once("- ")?.1.split_once("usize")?.0.parse().ok()?;
    Some((name.into(), Layout { size, checks }))
}

fn emit_record(
    module: &mut Module,
    items: &[Item],
    layouts: &BTreeMap<String, Layout>,
    item: &Item,
    name: &Ident,
) {
    let name = &name.to_string();
    if module.is_upstream(name) {
        module.import(name);
        return;
    }
    let fields = fields_of(items, name);
    // Only declared in C. bindgen derives Debug for these unasked.
    let is_opaque = fields.iter().any(|field| source(&field.ident) == "_unused");
    let mut text = source(item);
    if let Item::Union(_) = item {
        text += &format!("\nunion_debug!({name});");
    } else if !is_opaque {
        text.insert_str(
            0,
            if is_plain_value(name, items) { "#[derive(Debug, PartialEq)] " } else { "#[derive(Debug)] " },
        );
    }
    if let Some(Layout { size, checks }) = layouts.get(name) {
        text += "\n";
        if module.api.hip == Some(HipPlatform::Amd) && is_aligned_to_its_size(name, &fields) {
            text.insert_str(0, &format!("#[repr(align({size}))] "));
            text.extend(checks.split_inclusive(';').filter(|check| !check.contains("\"Alignment of ")));
        } else {
            text += checks;
        }
    }
    // `dim3` defaults to ones.
    if !is_opaque && name != "dim3" {
        text += &format!("\nzeroed_default!({name});");
    }
    if name.contains("__bindgen_ty_") {
        module.line(&text);
    } else {
        module.define(name, Kind::Type, &text);
    }
    accessors::emit(module, items, name);
}

/// Types that have no reserved fields, and so a meaningful `==`. A header does not mark them, but for
/// giving most a constructor.
fn is_plain_value(name: &str, items: &[Item]) -> bool {
    let constructor = format!("make_{name}");
    let is_constructor = |item: &syn::ForeignItem| matches!(item, syn::ForeignItem::Fn(function) if function.sig.ident == constructor);
    ["dim3", "CUuuid_st", "hipUUID_t", "cudaChannelFormatDesc", "hipChannelFormatDesc"].contains(&name)
        || items
            .iter()
            .any(|item| matches!(item, Item::ForeignMod(block) if block.items.iter().any(is_constructor)))
}

/// AMD's C declarations of `float4` and its kind lack the alignment that C++ and kernels give them.
fn is_aligned_to_its_size(name: &str, fields: &[&Field]) -> bool {
    let members: String = fields.iter().map(|field| source(&field.ident)).collect();
    (members == "xy" && name.ends_with('2')) || (members == "xyzw" && name.ends_with('4'))
}
