// Holds each declaration to the answer that one compilation gave about it.

use super::declared::{Fact, Item, Symbol};
use super::native::{Answer, Native, NativeKind};
use super::shape::{Shape, last_segment, shape, short};
use super::types::{Caller, Types};

pub fn faults(types: &Types, item: &Item, answer: &Answer) -> Vec<String> {
    // A constant's value is compared too.
    let types = &Types { handles: answer.handles, is_from_rust: matches!(item.fact, Fact::Constant { .. }), ..*types };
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
        Fact::Constant { value, is_flag } => return constant(types, item, value, is_flag, answer),
        Fact::Alias => compared = Some((rust, native)),
        Fact::Field { offset, .. } => {
            same("offset", offset.to_string(), answer.number.to_string());
            compared = Some((rust, native));
        }
        Fact::Opaque if types.is_whole && native.size != 0 => {
            same("size", "0".into(), native.size.to_string())
        }
        Fact::Record { .. } | Fact::Enum => {
            same("size", item.of_type.size.to_string(), native.size.to_string());
            same("alignment", item.of_type.alignment.to_string(), native.alignment.to_string());
            if matches!(item.fact, Fact::Enum) && !native.is_integer() {
                same("kind", "an enum".into(), native.name.into());
            }
        }
        Fact::Newtype { inner } if native.kind == NativeKind::Enum => {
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
        Fact::Newtype { inner } => compared = Some(((inner.name)(), native)),
        Fact::Bits { declared, cleared, fill } => {
            // The setter needs a record at an aligned address, and no record is aligned to more than this.
            #[derive(Clone, Copy)]
            #[repr(align(256))]
            struct Block([u8; 256]);
            let mut blocks = vec![Block([0; 256]); item.of_type.size / 256 + 1];
            let is_negative = fill(blocks.as_mut_ptr().cast());
            let bytes: Vec<_> = blocks.iter().flat_map(|block| block.0).collect();
            let others = types.unit.answers[cleared].as_ref().map_or(&[][..], |answer| &answer.bytes);
            let theirs: Vec<_> = answer.bytes.iter().zip(others).map(|(all, others)| all ^ others).collect();
            same("bits", set_bits(&bytes), set_bits(&theirs));
            if let (Some(is_negative), Ok(declared)) = (is_negative, &types.unit.answers[declared]) {
                let declared = &types.unit.types[declared.of_type];
                let integer =
                    if declared.kind == NativeKind::Enum { types.part(declared, 0) } else { declared };
                let sign = |is_signed| String::from(if is_signed { "signed" } else { "unsigned" });
                // A field as wide as its type reads the same either way.
                if bytes.iter().map(|byte| byte.count_ones() as usize).sum::<usize>() < integer.size * 8 {
                    same(
                        "sign",
                        sign(is_negative),
                        sign(integer.kind == NativeKind::Integer { is_signed: true }),
                    );
                }
            }
        }
        Fact::Opaque | Fact::Unnamed { .. } | Fact::Mention | Fact::RustOnly(_) | Fact::Unchecked(_) => {}
    }
    if let Fact::Record { count } = item.fact {
        faults.extend(hidden_member(types, item, count));
    }
    if let Some((rust, native)) = compared {
        types.compare(name, rust, native, &mut faults);
    }
    faults
}

/// A fault if C++ has, or may have, a member where Rust has only padding. `count` is the question about its members.
fn hidden_member(types: &Types, record: &Item, count: usize) -> Option<String> {
    let is_found =
        |field: &&&Item| types.unit.answers[field.question].is_ok() || (types.is_skipped)(field.name);
    let found: Vec<_> = types.fields_of(record.question).iter().filter(is_found).collect();
    if count == 0 || found.iter().map(|field| field.of_type.size).sum::<usize>() >= record.of_type.size {
        return None;
    }
    let name = record.name;
    match &types.unit.answers[count] {
        Ok(answer) => (answer.number > found.len())
            .then(|| types.fault(&format!("{name}, fields"), found.len(), "more")),
        Err(refusal) => {
            Some(format!("{name}: cannot be checked, because its padding may hide a field ({refusal})"))
        }
    }
}

fn integer(size: usize, is_signed: bool) -> String {
    format!("{}{}", if is_signed { 'i' } else { 'u' }, size * 8)
}

fn set_bits(bytes: &[u8]) -> String {
    let set: Vec<_> = (0..bytes.len() * 8).filter(|bit| bytes[bit / 8] >> (bit % 8) & 1 == 1).collect();
    format!("{} from bit {}", set.len(), set.first().unwrap_or(&0))
}

fn number(bytes: &[u8], is_signed: bool) -> i128 {
    let is_negative = is_signed && bytes.last().is_some_and(|byte| *byte >= 0x80);
    bytes.iter().rev().fold(-i128::from(is_negative), |sum, byte| sum << 8 | i128::from(*byte))
}

fn real(bytes: &[u8]) -> f64 {
    let bits = number(bytes, false);
    if bytes.len() == 4 { f32::from_bits(bits as u32).into() } else { f64::from_bits(bits as u64) }
}

/// The text of a string constant, without the zero that ends it.
///
/// # Safety
/// `value` must point to a value of the type `rust`.
unsafe fn text(rust: &str, value: *const u8) -> Option<&'static [u8]> {
    // SAFETY: each arm reads the type that it has matched by name.
    let bytes = unsafe {
        match (rust.replace("'_ ", "").as_str(), shape(rust)) {
            ("&core::ffi::c_str::CStr", _) => (*value.cast::<&std::ffi::CStr>()).to_bytes(),
            ("&str" | "&[u8]", _) => *value.cast::<&[u8]>(),
            (_, Shape::Pointer { to, .. }) if rust.starts_with('&') => match shape(to) {
                Shape::Array { of: "u8", length } => {
                    std::slice::from_raw_parts(*value.cast::<*const u8>(), length)
                }
                _ => return None,
            },
            _ => return None,
        }
    };
    Some(bytes.strip_suffix(&[0]).unwrap_or(bytes))
}

fn constant(
    types: &Types,
    item: &Item,
    value: *const u8,
    is_flag: Option<bool>,
    answer: &Answer,
) -> Vec<String> {
    let (name, rust, native) = (item.name, (item.of_type.name)(), &types.unit.types[answer.of_type]);
    let differs = |ours: String, theirs: String| {
        Vec::from_iter((ours != theirs).then(|| types.fault(&format!("{name}, value"), ours, theirs)))
    };
    if matches!(native.kind, NativeKind::Record { .. } | NativeKind::Array) {
        return aggregate(types, item, value, answer);
    }
    let is_string = native.name == "const char*";
    // SAFETY: the table has the constant's address beside its type.
    if let (true, Some(ours)) = (is_string, unsafe { text(rust, value) }) {
        let quoted = |bytes: &[u8]| format!("\"{}\"", bytes.escape_ascii());
        return differs(quoted(ours), quoted(&answer.bytes));
    }
    let mut scalar = rust;
    while let Some(Fact::Newtype { inner }) = types.named.get(scalar).map(|item| item.fact) {
        scalar = (inner.name)();
    }
    let is_number = native.is_integer() || (native.kind == NativeKind::Float && native.size <= 8);
    if is_string || !(is_number || matches!(native.kind, NativeKind::Pointer { .. })) {
        return vec![
            types.fault(name, short(rust), native.name) + " (the check cannot compare values of this type)",
        ];
    }

    let integer_type = if native.kind == NativeKind::Enum { types.part(native, 0) } else { native };
    let theirs = number(&answer.bytes, integer_type.kind == NativeKind::Integer { is_signed: true });
    let mut faults = Vec::new();
    if !is_allowed(types, shape(rust), native, theirs, is_flag) {
        if is_flag == Some(true) && matches!(native.kind, NativeKind::Integer { .. }) && theirs >= 0 {
            faults.push(types.fault(
                name,
                short(rust),
                format!("a flag of type {}, so {},", native.name, integer(native.size, false)),
            ));
        } else {
            types.compare(name, rust, native, &mut faults);
        }
    }
    if !faults.is_empty() {
        return faults;
    }
    // SAFETY: as above. The type agrees with a number or an address, so it has no padding.
    let bytes = unsafe { std::slice::from_raw_parts(value, item.of_type.size) };
    if native.kind == NativeKind::Float {
        let shown =
            |value: f64| if bytes.len() == 4 { format!("{:?}", value as f32) } else { format!("{value:?}") };
        return differs(shown(real(bytes)), shown(real(&answer.bytes)));
    }
    let ours = number(bytes, matches!(shape(scalar), Shape::Integer { is_signed: true, .. }));
    let is_sign_free = (native.kind == NativeKind::Enum && !types.is_generated) || !types.is_exact;
    if is_sign_free && bytes == answer.bytes {
        Vec::new()
    } else {
        differs(ours.to_string(), theirs.to_string())
    }
}

/// Compares a struct or an array number by number, because its padding may hold anything.
fn aggregate(types: &Types, item: &Item, value: *const u8, answer: &Answer) -> Vec<String> {
    let (rust, size, native) = ((item.of_type.name)(), item.of_type.size, &types.unit.types[answer.of_type]);
    let (mut faults, mut scalars) = (Vec::new(), Vec::new());
    types.compare(item.name, rust, native, &mut faults);
    if !faults.is_empty() || size != native.size || answer.bytes.len() < size {
        faults.truncate(1);
        return vec![faults.pop().unwrap_or_else(|| types.fault(item.name, short(rust), native.name))];
    }
    types.add_scalars(rust, 0, size, false, &mut scalars);
    scalars.sort_by_key(|scalar| scalar.offset);
    let (mut strings, mut end_of_string) = (answer.bytes[size..].split(|byte| *byte == 0), 0);
    for scalar in scalars.iter().filter(|scalar| !scalar.is_filler) {
        let (start, place) = (scalar.offset, format!("{}, value at byte {}", item.name, scalar.offset));
        // SAFETY: the table has the constant's address beside its type, and the scalar is a field of that.
        let ours = unsafe { std::slice::from_raw_parts(value.add(start), scalar.size) };
        let theirs = &answer.bytes[start..start + scalar.size];
        if start < end_of_string {
            // Another member of a union lies over the address.
        } else if scalar.is_text && number(theirs, false) == 1 && number(ours, false) > 1 {
            // SAFETY: a constant's pointer to `char` that is no small number is a string's.
            let ours = unsafe {
                std::ffi::CStr::from_ptr(value.add(start).cast::<*const std::ffi::c_char>().read_unaligned())
            };
            let (ours, theirs) = (ours.to_bytes(), strings.next().unwrap_or_default());
            faults.extend(
                (ours != theirs).then(|| types.fault(&place, ours.escape_ascii(), theirs.escape_ascii())),
            );
            end_of_string = start + scalar.size;
        } else if ours != theirs {
            faults.push(types.fault(&place, format!("{ours:02x?}"), format!("{theirs:02x?}")));
        }
    }
    faults.truncate(1);
    faults
}

/// The types that a constant may have besides its own in C++, where a literal converts to whatever is needed.
fn is_allowed(types: &Types, rust: Shape, native: &Native, value: i128, is_flag: Option<bool>) -> bool {
    match (rust, native.kind) {
        (Shape::Integer { .. }, _) if !types.is_exact => native.is_integer(),
        (Shape::Float { .. }, NativeKind::Float) => !types.is_exact,
        // The enumerators of an enum with no name are plain integers.
        (Shape::Integer { size, .. }, NativeKind::Enum) => {
            size == native.size && (!types.is_generated || native.name.contains(['<', '(']))
        }
        // Most plain numbers are flags, which the functions take as `unsigned`.
        (Shape::Integer { size, is_signed: false }, NativeKind::Integer { .. }) => {
            size == native.size && value >= 0 && is_flag != Some(false)
        }
        _ => false,
    }
}
