//! Finds a `repr`, and the fields to add, with which Rust puts each member where C++ has it.

/// A member, or the bytes of a run of bit fields, as C++ places it and as Rust would.
#[derive(Clone, Copy, Debug)]
pub struct Slot {
    pub offset: usize,
    pub size: usize,
    /// What Rust gives its type.
    pub alignment: usize,
    /// Its type has `repr(align)` in it, which Rust refuses inside a packed record.
    pub has_align_attribute: bool,
    pub is_bits: bool,
}

/// One field of the record in Rust.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Piece {
    /// The slot with this index, and whether it needs the wrapper that takes its alignment away.
    Slot { index: usize, is_unaligned: bool },
    /// It is made of unsigned integers of `unit` bytes.
    Padding { offset: usize, size: usize, unit: usize },
    /// A field of no size that moves the next one on to a multiple of this. Unlike padding, it asks for no register.
    Gap { alignment: usize },
    /// A field of no size that gives the record this alignment.
    Alignment(usize),
    /// The byte that C++ gives an empty record.
    Address,
}

#[derive(Debug, Default, PartialEq, Eq)]
pub struct Plan {
    pub packed_to: Option<usize>,
    pub aligned_to: Option<usize>,
    pub pieces: Vec<Piece>,
}

/// What C++ made of a record.
pub struct Measured<'a> {
    pub is_union: bool,
    pub size: usize,
    pub alignment: usize,
    pub slots: &'a [Slot],
    /// It may travel in floating-point registers, which a field of bytes would prevent.
    pub must_not_pad: bool,
}

/// The largest alignment that an integer can give.
const LARGEST_INTEGER: usize = 16;

impl Measured<'_> {
    /// `None` if members overlap, as `[[no_unique_address]]` lets them.
    pub fn plan(&self) -> Option<Plan> {
        let fits =
            |slot: &Slot| slot.offset.is_multiple_of(slot.alignment) && slot.alignment <= self.alignment;
        let fits_packed = |slot: &Slot| {
            slot.offset.is_multiple_of(slot.alignment.min(self.alignment)) && !slot.has_align_attribute
        };
        let is_packed = !self.slots.iter().all(fits)
            && self.slots.iter().all(fits_packed)
            && self.alignment <= LARGEST_INTEGER;

        let (mut pieces, mut end, mut reached) = (vec![], 0_usize, 1);
        // A bit field of no width only moves the next member.
        for (index, slot) in self.slots.iter().enumerate().filter(|(_, slot)| !slot.is_bits || slot.size > 0)
        {
            let is_unaligned = !is_packed && !fits(slot);
            let alignment = if is_unaligned { 1 } else { slot.alignment.min(self.alignment) };
            if !self.is_union && end.next_multiple_of(alignment) != slot.offset {
                pieces.push(self.filler(end, slot.offset)?);
            }
            pieces.push(Piece::Slot { index, is_unaligned });
            (end, reached) = (end.max(slot.offset + slot.size), reached.max(alignment));
        }
        if pieces.is_empty() && (self.size > 0 || self.is_union) {
            pieces.push(if self.size > 0 { Piece::Address } else { Piece::Alignment(1) });
            end = self.size.min(1);
        }
        let rest = self.size.checked_sub(end)?;
        if end.next_multiple_of(self.alignment) != self.size {
            let offset = if self.is_union { 0 } else { end };
            pieces.push(Piece::Padding { offset, size: self.size - offset, unit: 1 });
        } else if rest > 0
            && self.alignment <= 8
            && !self.is_union
            && self.slots.last().is_some_and(|slot| slot.is_bits && slot.size > 0)
        {
            // Rust needs no field here, but bindgen gave one, and users' literals name it.
            pieces.push(Piece::Padding { offset: end, size: rest, unit: 1 << rest.trailing_zeros() });
        }

        let has_bit_fields = self.slots.iter().any(|slot| slot.is_bits);
        let mut aligned_to = (reached < self.alignment).then_some(self.alignment);
        // `packed` and `align` cannot stand together, and a record without `align` may itself be packed into another.
        if aligned_to.is_some() && (is_packed || (has_bit_fields && self.alignment <= 8)) {
            pieces.insert(0, Piece::Alignment(self.alignment));
            aligned_to = None;
        }
        Some(Plan { packed_to: is_packed.then_some(self.alignment), aligned_to, pieces })
    }

    /// What moves the next field from `end` to `offset`.
    fn filler(&self, end: usize, offset: usize) -> Option<Piece> {
        let size = offset.checked_sub(end)?;
        let alignment = (size + 1).next_power_of_two();
        if self.must_not_pad && alignment <= self.alignment && end.next_multiple_of(alignment) == offset {
            Some(Piece::Gap { alignment })
        } else {
            Some(Piece::Padding { offset: end, size, unit: 1 })
        }
    }
}
