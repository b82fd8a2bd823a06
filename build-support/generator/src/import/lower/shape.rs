//! What is known of a record once it has been measured.

use super::layout::{Plan, Slot};
use super::registers::Contents;
use crate::import::clang::Cursor;

/// What a record needs to know of a member's type.
#[derive(Clone, Default)]
pub struct Traits {
    pub size: usize,
    pub alignment: usize,
    pub is_copy: bool,
    pub has_align_attribute: bool,
    /// It, or one of its members, is bound as bytes.
    pub hides_fields: bool,
    /// How many fields it has, with those of its members.
    pub all_fields: usize,
    pub contents: Contents,
}

pub enum Member<'a> {
    Plain {
        field: Cursor<'a>,
        traits: Traits,
    },
    /// Bit fields that follow one another, each with its offset in bits.
    Bits(Vec<(Cursor<'a>, usize)>),
}

pub struct Shape<'a> {
    pub traits: Traits,
    /// The plan's slots stand for these, in order.
    pub members: Vec<(Member<'a>, Slot)>,
    pub plan: Plan,
    /// It has no members in Rust, but only its size and alignment.
    pub is_bytes: bool,
}

impl Shape<'_> {
    pub fn of_bytes(size: usize, alignment: usize) -> Self {
        let traits = Traits {
            size,
            alignment,
            is_copy: true,
            has_align_attribute: true,
            hides_fields: true,
            ..Traits::default()
        };
        Self {
            traits,
            members: vec![],
            plan: Plan { aligned_to: Some(alignment), ..Plan::default() },
            is_bytes: true,
        }
    }

    pub fn has_padding(&self, is_union: bool) -> bool {
        let bits_of = |(member, slot): &(Member, Slot)| match member {
            Member::Plain { .. } => 8 * slot.size,
            Member::Bits(run) => run
                .iter()
                .filter(|(field, _)| !field.name().is_empty())
                .flat_map(|(field, _)| field.width())
                .sum(),
        };
        let bits = self.members.iter().map(bits_of);
        (if is_union { bits.min().unwrap_or(0) } else { bits.sum() }) < 8 * self.traits.size
    }
}

/// What a record has beyond its fields.
#[derive(Clone, Copy, Default)]
pub struct Class {
    /// Why its fields alone do not describe it.
    pub problem: Option<&'static str>,
    /// It has no virtual function, and no way of its own to be copied or destroyed.
    pub is_its_bytes: bool,
    /// C++ passes it as the address of a copy, because it or a member cannot be copied as bytes.
    pub is_passed_indirectly: bool,
    /// It or a member has a constructor, an initialiser or a private field, so MSVC returns it through a pointer.
    pub is_unlike_c: bool,
    /// It has nothing but empty records and unnamed bit fields. On x86-64, GCC passes no byte of it, whatever its size.
    pub is_empty: bool,
}
