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
}

/// What a record has beyond its fields.
#[derive(Clone, Copy, Default)]
pub struct Class {
    /// Why its fields alone do not describe it.
    pub problem: Option<&'static str>,
    /// C++ passes it as the address of a copy, because it or a member cannot be copied as bytes.
    pub is_passed_indirectly: bool,
    /// It or a member has a constructor, an initialiser or a private field, so MSVC returns it through a pointer.
    pub is_unlike_c: bool,
    /// It has nothing but empty records and unnamed bit fields. On x86-64, GCC passes no byte of it, whatever its size.
    pub is_empty: bool,
}
