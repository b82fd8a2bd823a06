// Compares the type and the value of a constant.

use super::declared::{Fact, Item};
use super::native::{Answer, Native, NativeKind, integer};
use super::scalars::Scalar;
use super::shape::{Shape, shape, short};
use super::types::Types;
use std::any::Any;
use std::ffi::CStr;

fn number(bytes: &[u8], is_signed: bool) -> i128 {
    let is_negative = is_signed && bytes.last().is_some_and(|byte| *byte >= 0x80);
    bytes.iter().rev().fold(-i128::from(is_negative), |sum, byte| sum << 8 | i128::from(*byte))
}

fn real(bytes: &[u8]) -> f64 {
    let bits = number(bytes, false);
    if bytes.len() == 4 { f32::from_bits(bits as u32).into() } else { f64::from_bits(bits as u64) }
}

/// The text of a string constant, without the zero that ends it.
fn text(value: &dyn Any) -> Option<&[u8]> {
    let bytes = (value.downcast_ref::<&CStr>().map(|text| text.to_bytes()))
        .or(value.downcast_ref::<&str>().map(|text| text.as_bytes()))
        .or(value.downcast_ref::<&[u8]>().copied())?;
    Some(bytes.strip_suffix(&[0]).unwrap_or(bytes))
}

/// # Safety
/// None of these bytes of the value may be padding, or unset.
unsafe fn bytes_of(value: &dyn Any, start: usize, size: usize) -> &[u8] {
    assert!(start + size <= size_of_val(value));
    // SAFETY: they lie inside the value.
    unsafe { std::slice::from_raw_parts((&raw const *value).cast::<u8>().add(start), size) }
}

pub fn faults(
    types: &Types,
    item: &Item,
    value: &dyn Any,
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
    if let (true, Some(ours)) = (is_string, text(value)) {
        let quoted = |bytes: &[u8]| format!("\"{}\"", bytes.escape_ascii());
        return differs(quoted(ours), quoted(&answer.bytes));
    }
    let mut scalar = rust;
    while let Some(Fact::Newtype { inner, .. }) = types.named.get(scalar).map(|item| item.fact) {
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
    if let Err(fault) = readable_scalars(types, item) {
        return vec![fault];
    }
    // SAFETY: the type agrees with a number or an address, so it has no padding, and its bytes are set.
    let bytes = unsafe { bytes_of(value, 0, item.of_type.size) };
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

/// The scalars of a constant, apart from filler, if their bytes are all set. The generator starts each value from zeros.
fn readable_scalars(types: &Types, item: &Item) -> Result<Vec<Scalar>, String> {
    let mut scalars = types.scalars((item.of_type.name)(), 0, item.of_type.size, false);
    scalars.retain(|scalar| !scalar.is_filler);
    if !types.is_generated && scalars.iter().any(|scalar| scalar.may_be_unset) {
        return Err(format!("{}: cannot be checked, because some of its bytes may be unset", item.name));
    }
    Ok(scalars)
}

/// Compares a struct or an array number by number, because its padding may hold anything.
fn aggregate(types: &Types, item: &Item, value: &dyn Any, answer: &Answer) -> Vec<String> {
    let (rust, size, native) = ((item.of_type.name)(), item.of_type.size, &types.unit.types[answer.of_type]);
    let mut faults = Vec::new();
    types.compare(item.name, rust, native, &mut faults);
    if !faults.is_empty() || size != native.size || answer.bytes.len() < size {
        faults.truncate(1);
        return vec![faults.pop().unwrap_or_else(|| types.fault(item.name, short(rust), native.name))];
    }
    let scalars = match readable_scalars(types, item) {
        Ok(scalars) => scalars,
        Err(fault) => return vec![fault],
    };
    let (mut strings, mut end_of_string) = (answer.bytes[size..].split(|byte| *byte == 0), 0);
    for scalar in scalars {
        let (start, place) = (scalar.offset, format!("{}, value at byte {}", item.name, scalar.offset));
        // SAFETY: the scalar is one of the value's fields, and its bytes are set.
        let ours = unsafe { bytes_of(value, start, scalar.size) };
        let theirs = &answer.bytes[start..start + scalar.size];
        if start < end_of_string {
            // Another member of a union lies over the address.
        } else if scalar.is_text && number(theirs, false) == 1 && number(ours, false) > 1 {
            if !types.is_generated {
                return vec![format!(
                    "{}: cannot be checked, because a raw pointer may lead to no whole string",
                    item.name
                )];
            }
            // SAFETY: where C++ has a string, the generator has written a C string's literal.
            let ours =
                unsafe { CStr::from_ptr(ours.as_ptr().cast::<*const std::ffi::c_char>().read_unaligned()) };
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
