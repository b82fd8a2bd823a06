//! Enums, as newtypes whose integer is the same on every target.

use super::{Module, docs, source};
use crate::sys::Kind;
use syn::{Expr, Fields, Item, ItemStruct};

/// bindgen writes an enum as a tuple struct and constants.
pub fn is_enum(item: &ItemStruct) -> bool {
    matches!(item.fields, Fields::Unnamed(_)) && item.generics.params.is_empty()
}

struct Enumerator {
    of: String,
    docs: String,
    name: String,
    value: i128,
}

fn enumerator(item: &Item) -> Option<Enumerator> {
    let Item::Const(constant) = item else { return None };
    let Expr::Call(call) = &*constant.expr else { return None };
    let value = source(&call.args).replace(' ', "").parse().ok()?;
    Some(Enumerator {
        of: source(&constant.ty),
        docs: docs::of(&constant.attrs),
        name: constant.ident.to_string(),
        value,
    })
}

pub fn emit(module: &mut Module, items: &[Item]) {
    let enumerators: Vec<_> = items.iter().filter_map(enumerator).collect();
    for item in items {
        let Item::Struct(item) = item else { continue };
        let name = item.ident.to_string();
        if !is_enum(item) {
            continue;
        }
        let members: Vec<_> = enumerators.iter().filter(|member| member.of == name).collect();
        if module.import(&name) {
            // On NVIDIA, HIP has its own names for CUDA's enumerators.
            for member in members.iter().filter(|_| module.api.cuda.is_none()) {
                module.import(&member.name);
            }
            continue;
        }
        let integer = integer_for(members.iter().map(|member| member.value));
        let is_anonymous =
            name.starts_with("_bindgen_ty_") && !module.aliases.values().any(|(_, target)| *target == name);
        let mut body = String::new();
        for Enumerator { docs, name, value, .. } in members {
            let value = if integer == "i32" { *value as i32 as i128 } else { *value };
            module.names.0.insert(name.clone(), Kind::Constant);
            body += &match is_anonymous {
                true => format!("{docs}pub const {name}: {integer} = {value};\n"),
                false => format!("    {docs}{name} = {value},\n"),
            };
        }
        if is_anonymous {
            module.line(&body);
            continue;
        }
        let form = if module.resolve(module.api.status) == name { "status" } else { "enumeration" };
        let docs = docs::of(&item.attrs);
        module.define(&name, Kind::Enum, &format!("{form}! {{ {docs}{name}({integer}) {{\n{body}}} }}"));
    }
}

/// MSVC makes every enum `int` and others make most `unsigned`, so only the bits may decide.
fn integer_for(values: impl Iterator<Item = i128>) -> &'static str {
    let (lowest, highest) = values.fold((0, 0), |(low, high), value| (value.min(low), value.max(high)));
    match (i32::try_from(lowest).is_ok() && u32::try_from(highest).is_ok(), lowest < 0) {
        (true, false) if highest <= i32::MAX.into() => "u32",
        (true, _) => "i32",
        (false, false) => "u64",
        (false, true) => "i64",
    }
}
