//! Whether C++ and Rust pass a record by value in the same registers.
//!
//! The two lay it out alike, but Rust also sees the fields that were added for that, and compilers differ on some
//! records among themselves.

#![allow(non_upper_case_globals)]

use super::bases::base_of;
use super::layout::{Piece, Plan, Slot};
use super::shapes::Member;
use super::{Lowered, Lowering};
use crate::bindings::import::clang::{Cursor, Type};
use clang_sys::*;
use std::collections::BTreeSet;

/// No convention puts a larger record in registers. This is four `double`s, on AArch64.
const LARGEST_IN_REGISTERS: usize = 32;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Content {
    Float,
    Integer,
    /// Bytes that Rust takes for integers, and that C++, or one of its compilers, passes over.
    Filler,
    /// The start of a number. On x86-64, a record in which that is not a multiple of its size goes in memory.
    AlignedForAll,
    /// The start of a member, of a bit field, or of a number in an array's later element. Only some compilers look at each.
    AlignedForSome,
    /// A base or a member's own attribute aligns the record to 16, which on AArch64 chooses other registers than the record's.
    AlignedByMember,
}

/// What is at each offset and of each size in a small record. It is empty for a large one.
#[derive(Clone, Default)]
pub struct Contents(BTreeSet<(usize, usize, Content)>);

impl Contents {
    pub fn of(size: usize, content: Content) -> Self {
        Self([(0, size, content)].into())
    }

    pub fn of_scalar(size: usize, content: Content) -> Self {
        Self([(0, size, content), (0, size, Content::AlignedForAll)].into())
    }

    pub fn has(&self, wanted: Content) -> bool {
        self.0.iter().any(|(_, _, content)| *content == wanted)
    }

    fn moved(&self, by: usize) -> impl Iterator<Item = (usize, usize, Content)> {
        self.0.iter().map(move |(offset, size, content)| (offset + by, *size, *content))
    }

    /// The contents of an array of these.
    pub fn repeated(&self, size: usize, length: usize) -> Self {
        match size * length {
            0 => Self::of(1, Content::Filler),
            1..=LARGEST_IN_REGISTERS => {
                let later = (1..length).flat_map(|index| self.moved(index * size)).map(|part| match part {
                    (offset, size, Content::AlignedForAll) => (offset, size, Content::AlignedForSome),
                    part => part,
                });
                Self(self.moved(0).chain(later).collect())
            }
            _ => Self::default(),
        }
    }

    pub fn of_members(size: usize, members: &[(Member, Slot)]) -> Self {
        let mut contents = BTreeSet::new();
        for (member, slot) in members.iter().filter(|_| size <= LARGEST_IN_REGISTERS) {
            match member {
                Member::Plain { traits, .. } => {
                    contents.extend(traits.contents.moved(slot.offset));
                    contents.insert((slot.offset, slot.alignment, Content::AlignedForSome));
                }
                Member::Bits(run) => {
                    contents.insert((slot.offset, slot.size.max(1), Content::Filler));
                    for (field, bit) in run {
                        let width = field.width().unwrap_or(0);
                        let (start, end) = (bit / 8, (bit + width).div_ceil(8));
                        contents.extend((!field.name().is_empty()).then_some((
                            start,
                            end - start,
                            Content::Integer,
                        )));
                        // GCC takes a bit field for a whole number in a union, and where it has a number's size and place.
                        if field.parent().kind() == CXCursor_UnionDecl {
                            let size = field.of_type().size().unwrap_or(1);
                            contents.insert((start, size, Content::AlignedForSome));
                        } else if width >= 16 && width.is_power_of_two() && bit.is_multiple_of(width) {
                            contents.insert((start, width / 8, Content::AlignedForSome));
                        }
                    }
                }
            }
        }
        Self(contents)
    }

    /// Adds what the record has in Rust besides its members.
    pub fn in_record(mut self, record: Cursor, plan: &Plan) -> Self {
        if record.of_type().size().is_some_and(|size| size > LARGEST_IN_REGISTERS) {
            return self;
        }
        self.0.extend(plan.pieces.iter().filter_map(|piece| match *piece {
            Piece::Padding { offset, size, .. } => Some((offset, size, Content::Filler)),
            Piece::Address => Some((0, 1, Content::Filler)),
            _ => None,
        }));
        let may_align = |field: &Cursor| field.has_attributes() || field.of_type().alignment() >= Some(16);
        if plan.aligned_to >= Some(16)
            && (base_of(record).is_some() || record.of_type().fields().iter().any(may_align))
        {
            self.0.insert((0, 0, Content::AlignedByMember));
        }
        self
    }

    fn touches(&self, bytes: std::ops::Range<usize>, wanted: Content) -> bool {
        (self.0.iter()).any(|(offset, size, content)| {
            *content == wanted && *offset < bytes.end && offset + size > bytes.start
        })
    }

    fn is_misaligned(&self, wanted: Content) -> bool {
        self.0.iter().any(|(offset, size, content)| *content == wanted && offset % size != 0)
    }

    /// System V classes each eight bytes: as an integer if any of them is one, and else as floating point or as nothing.
    fn agree_on_x86_64(&self, size: usize) -> bool {
        let changes_class = |start: usize| {
            self.touches(start..start + 8, Content::Filler)
                && !self.touches(start..start + 8, Content::Integer)
        };
        size > 16
            || self.is_misaligned(Content::AlignedForAll)
            || !(self.is_misaligned(Content::AlignedForSome) || (0..size).step_by(8).any(changes_class))
    }

    /// AArch64 has floating-point registers for a record of nothing but floats, and sizes alone decide the rest.
    fn agree_on_aarch64(&self, size: usize) -> bool {
        let is_all_floats =
            !self.has(Content::Integer) && (0..size).all(|at| self.touches(at..at + 1, Content::Float));
        // Any other record of more than 16 bytes is passed by its address.
        let is_by_value = is_all_floats || size <= 16;
        !((is_by_value && self.has(Content::AlignedByMember)) || (is_all_floats && self.has(Content::Filler)))
    }
}

impl<'a> Lowering<'a> {
    /// Refuses a parameter or a result that a call would not carry across whole.
    pub(super) fn refuse_unlike_passing(&mut self, of_type: Type<'a>, is_result: bool) -> Lowered<()> {
        let (canonical, name) = (of_type.canonical(), of_type.name());
        if canonical.kind() != CXType_Record {
            return Ok(());
        }
        let class = self.class_of(canonical);
        if class.is_passed_indirectly && canonical.size().is_some() {
            return Err(format!("C++ passes `{name}` by a hidden pointer, so take a pointer to it"));
        }
        let (traits, target) = (self.shape_of_member(canonical)?, &self.request.target);
        if is_result && target.is_msvc() && class.is_unlike_c && [1, 2, 4, 8].contains(&traits.size) {
            return Err(format!(
                "MSVC returns the class `{name}` by a hidden pointer, so take a pointer to it"
            ));
        }
        let agree = match target.arch() {
            "x86_64" if class.is_empty && !target.is_msvc() => false,
            _ if traits.size > LARGEST_IN_REGISTERS => true,
            _ if traits.size == 0 || !traits.is_copy => false,
            "x86_64" => target.is_windows() || traits.contents.agree_on_x86_64(traits.size),
            "aarch64" => traits.contents.agree_on_aarch64(traits.size),
            // Other conventions are not known here, so only what needed no additions is trusted.
            _ => !traits.contents.has(Content::Filler),
        };
        match agree {
            true => Ok(()),
            false => {
                Err(format!("C++ and Rust pass `{name}` in different registers, so take a pointer to it"))
            }
        }
    }
}
