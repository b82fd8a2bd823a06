// Holds each declaration to the answer that one compilation gave about it.

use super::declared::{Fact, Item, Symbol};
use super::native::{Answer, Native, NativeKind, integer};
use super::shape::{Shape, last_segment, shape, short};
use super::types::{Caller, Types};
use super::{bit_fields, constants};

pub fn faults(types: &Types, item: &Item, answer: &Answer) -> Vec<String> {
    // A constant's value is compared too.
    let types = &Types {
        handles: answer.handles,
        is_from_rust: matches!(item.fact, Fact::Constant { .. }),
        ..*types
    };
    let (name, rust, native) = (item.name, (item.of_type.name)(), &types.unit.types[answer.of_type]);
    let mut faults: Vec<_> = answer.objections.iter().map(|objection| format!("{name}{objection}")).collect();
    let mut same = |aspect: &str, ours: String, theirs: String| {
        if ours != theirs {
            faults.push(types.fault(&format!("{name}, {aspect}"), ours, theirs));
        }
    };
    let symbol = answer.symbol.unwrap_or("none (static or inline)");
    let mut compared = None;
    match item.fact {
        Fact::Function(Symbol::Constructor) => {
            types.compare(name, &rust.replacen("fn(", "extern \"C\" fn(", 1), native, &mut faults)
        }
        Fact::Function(reached) => {
            match reached {
                Symbol::Named(ours) | Symbol::Defined(ours) => same("symbol", ours.into(), symbol.into()),
                Symbol::Of(function) if answer.symbol.is_some() => {
                    same("symbol", last_segment((function.name)()).into(), symbol.into())
                }
                Symbol::Inline if answer.symbol.is_some() => same("symbol", "none".into(), symbol.into()),
                _ => {}
            }
            let caller = if matches!(reached, Symbol::Defined(_)) { Caller::Cpp } else { Caller::Rust };
            types.compare_called_by(caller, name, rust, native, &mut faults);
        }
        Fact::Variable { symbol: ours, is_mutable } => {
            same("symbol", ours.into(), symbol.into());
            if types.is_exact {
                let word = |is_const| if is_const { "constant".into() } else { "mutable".into() };
                same(
                    "access",
                    word(!is_mutable),
                    word(native.kind == NativeKind::Pointer { is_const: true }),
                );
            }
            compared = Some((rust, types.part(native, 0)));
        }
        Fact::Constant { value, is_flag } => return constants::faults(types, item, value, is_flag, answer),
        Fact::Alias => compared = Some((rust, native)),
        Fact::Field { offset, .. } => {
            same("offset", offset.to_string(), answer.number.to_string());
            compared = Some((rust, native));
        }
        Fact::Opaque if types.is_whole && native.size != 0 => {
            same("size", "0".into(), native.size.to_string())
        }
        Fact::Record { .. } | Fact::Enum | Fact::Paired => {
            same("size", item.of_type.size.to_string(), native.size.to_string());
            same("alignment", item.of_type.alignment.to_string(), native.alignment.to_string());
            if matches!(item.fact, Fact::Enum) && !native.is_integer() {
                same("kind", "an enum".into(), native.name.into());
            }
        }
        Fact::Newtype { inner, .. } if native.kind == NativeKind::Enum => {
            let theirs = types.part(native, 0).kind == NativeKind::Integer { is_signed: true };
            match shape((inner.name)()) {
                Shape::Integer { size, .. } if size != native.size => {
                    same("size", size.to_string(), native.size.to_string())
                }
                Shape::Integer { .. } if !types.is_generated => {}
                // MSVC makes a plain enum `int`, and Rust has it as `u32`. Each value is still compared with its sign.
                Shape::Integer { size: 4, is_signed: false } if cfg!(target_env = "msvc") => {}
                _ => same("integer", short((inner.name)()), integer(native.size, theirs)),
            }
        }
        Fact::Newtype { inner, .. } => compared = Some(((inner.name)(), native)),
        Fact::Bits { .. } => return bit_fields::faults(types, item, answer),
        Fact::Opaque
        | Fact::Unnamed { .. }
        | Fact::Mention { .. }
        | Fact::RustOnly(_)
        | Fact::Unchecked(_) => {}
    }
    if let Fact::Record { count } = item.fact {
        faults.extend(hidden_member(types, item, native, count));
    }
    if let Some((rust, native)) = compared {
        types.compare(name, rust, native, &mut faults);
    }
    faults
}

/// A fault if C++ has, or may have, a member where Rust has only padding. `count` is the question about its members.
fn hidden_member(types: &Types, record: &Item, native: &Native, count: usize) -> Option<String> {
    let is_found =
        |field: &&&Item| types.unit.answers[field.question].is_ok() || (types.is_skipped)(field.name);
    let found: Vec<_> = types.fields_of(record.question).iter().filter(is_found).collect();
    if count == 0 || found.iter().map(|field| field.of_type.size).sum::<usize>() >= record.of_type.size {
        return None;
    }
    let name = record.name;
    // C++ does not count the members of a class that has private ones, so then its text must tell.
    let by_text = || native.has_more_fields_than(found.iter().map(|field| field.name));
    let has_more = match &types.unit.answers[count] {
        Ok(answer) => Ok(answer.number > found.len()),
        Err(refusal) => by_text().ok_or(refusal),
    };
    match has_more {
        Ok(has_more) => has_more.then(|| types.fault(&format!("{name}, fields"), found.len(), "more")),
        Err(refusal) => {
            Some(format!("{name}: cannot be checked, because its padding may hide a field ({refusal})"))
        }
    }
}
