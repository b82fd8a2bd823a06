// Compares the bits that a bit field's setter sets, and the sign that its getter reads.

use super::declared::{Fact, Item};
use super::native::{Answer, NativeKind};
use super::types::Types;
use std::any::TypeId;

/// The setter needs a record at an aligned address.
#[derive(Clone, Copy)]
#[repr(align(4096))]
struct Block([u8; 4096]);

pub fn faults(types: &Types, item: &Item, answer: &Answer) -> Vec<String> {
    let Fact::Bits { declared, cleared, of_value, fill } = item.fact else { return Vec::new() };
    let name = item.name;
    let Some(byte) =
        byte_of_all_ones(types, of_value()).filter(|_| item.of_type.alignment <= align_of::<Block>())
    else {
        return vec![format!(
            "{name}: cannot be checked, because its type may have no value with every bit set"
        )];
    };
    let mut blocks = vec![Block([0; 4096]); item.of_type.size / size_of::<Block>() + 1];
    // SAFETY: the blocks are zeroed, aligned and large enough for the record, and the byte makes a valid value.
    let is_negative = unsafe { fill(blocks.as_mut_ptr().cast(), byte) };
    let bytes: Vec<_> = blocks.iter().flat_map(|block| &block.0).take(item.of_type.size).copied().collect();
    let others = types.unit.answers[cleared].as_ref().map_or(&[][..], |answer| &answer.bytes);
    let theirs: Vec<_> = answer.bytes.iter().zip(others).map(|(all, others)| all ^ others).collect();
    let mut pairs = vec![("bits", set_bits(&bytes), set_bits(&theirs))];
    if let (Some(is_negative), Ok(declared)) = (is_negative, &types.unit.answers[declared]) {
        let declared = &types.unit.types[declared.of_type];
        let integer = if declared.kind == NativeKind::Enum { types.part(declared, 0) } else { declared };
        let sign = |is_signed| String::from(if is_signed { "signed" } else { "unsigned" });
        // A field as wide as its type reads the same either way.
        if bytes.iter().map(|byte| byte.count_ones() as usize).sum::<usize>() < integer.size * 8 {
            pairs.push((
                "sign",
                sign(is_negative),
                sign(integer.kind == NativeKind::Integer { is_signed: true }),
            ));
        }
    }
    let different = pairs.into_iter().filter(|(_, ours, theirs)| ours != theirs);
    different.map(|(aspect, ours, theirs)| types.fault(&format!("{name}, {aspect}"), ours, theirs)).collect()
}

/// The byte that the type's largest value has throughout, if it is a `bool`, an integer, or a newtype of one. A Rust enum has none.
fn byte_of_all_ones(types: &Types, of_value: TypeId) -> Option<u8> {
    macro_rules! is_any_of {
        ($($integer:ty)*) => { [$(TypeId::of::<$integer>()),*].contains(&of_value) };
    }
    let inner = types.named.values().find_map(|item| match item.fact {
        Fact::Newtype { identities: [own, inner], .. } if own() == of_value => Some(inner()),
        _ => None,
    });
    match inner {
        Some(inner) => byte_of_all_ones(types, inner),
        None if is_any_of!(bool) => Some(1),
        // The generator makes every enum a newtype, in another crate's bindings too.
        None => (types.is_generated || is_any_of!(u8 u16 u32 u64 u128 usize i8 i16 i32 i64 i128 isize))
            .then_some(0xff),
    }
}

fn set_bits(bytes: &[u8]) -> String {
    let set: Vec<_> = (0..bytes.len() * 8).filter(|bit| bytes[bit / 8] >> (bit % 8) & 1 == 1).collect();
    format!("{} from bit {}", set.len(), set.first().unwrap_or(&0))
}
