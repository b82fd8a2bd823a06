//! What a small record has at each offset, which decides the registers that it is passed in.

use super::layout::{Piece, Plan};
use crate::import::bases::has_base;
use crate::import::clang::Cursor;
use std::collections::BTreeSet;

/// No convention puts a larger record in registers. This is four `double`s, on AArch64.
pub const LARGEST_IN_REGISTERS: usize = 32;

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
pub struct Contents(pub BTreeSet<(usize, usize, Content)>);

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

    pub fn moved(&self, by: usize) -> impl Iterator<Item = (usize, usize, Content)> {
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
            && (has_base(record) || record.of_type().fields().iter().any(may_align))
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
    pub fn agree_on_x86_64(&self, size: usize) -> bool {
        let changes_class = |start: usize| {
            self.touches(start..start + 8, Content::Filler)
                && !self.touches(start..start + 8, Content::Integer)
        };
        size > 16
            || self.is_misaligned(Content::AlignedForAll)
            || !(self.is_misaligned(Content::AlignedForSome) || (0..size).step_by(8).any(changes_class))
    }

    /// AArch64 has floating-point registers for a record of nothing but floats, and sizes alone decide the rest.
    pub fn agree_on_aarch64(&self, size: usize) -> bool {
        let is_all_floats =
            !self.has(Content::Integer) && (0..size).all(|at| self.touches(at..at + 1, Content::Float));
        // Any other record of more than 16 bytes is passed by its address.
        let is_by_value = is_all_floats || size <= 16;
        !((is_by_value && self.has(Content::AlignedByMember)) || (is_all_floats && self.has(Content::Filler)))
    }
}
