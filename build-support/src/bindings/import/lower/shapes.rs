//! How each record lies in memory, in C++ and in Rust. It depends on no name and looks behind no pointer.

#![allow(non_upper_case_globals)]

use super::bases::{base_of, fields_of};
use super::layout::{Measured, Piece, Plan, Slot};
use super::passing::{Content, Contents};
use super::types::lacks;
use super::{Lowered, Lowering, principal, refuse_own_alignment};
use crate::bindings::import::clang::{Cursor, Type};
use clang_sys::*;
use std::rc::Rc;

/// What a record needs to know of a member's type.
#[derive(Clone, Default)]
pub struct Traits {
    pub size: usize,
    pub alignment: usize,
    pub is_copy: bool,
    has_align_attribute: bool,
    /// How many fields it has, with those of its members.
    all_fields: usize,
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

/// libclang visits every field of every member again for each offset that it is asked. Above this many, the cost
/// would show, so a record with nothing special about it is laid out by C's rule.
const MANY_FIELDS: usize = 200;

/// Whether a field is an array of no fixed length. Older code writes that with a length of zero.
pub fn is_flexible(field: Cursor) -> bool {
    let canonical = field.of_type().canonical();
    canonical.is_array()
        && canonical.length().unwrap_or(0) == 0
        && field.parent().kind() != CXCursor_UnionDecl
}

impl<'a> Lowering<'a> {
    /// The traits of a record that is held or passed by value.
    pub(super) fn shape_of_member(&mut self, of_type: Type<'a>) -> Lowered<Traits> {
        let record = principal(of_type.declaration());
        let is_upstream = self.upstream_path(self.bearer(record)).is_some();
        match (self.shape(record), of_type.size().zip(of_type.alignment())) {
            (Ok(shape), _) => Ok(shape.traits.clone()),
            // Upstream has it as C declares it, or as its bits.
            (Err(_), Some((size, alignment))) if is_upstream => {
                let contents = Contents::of(size, Content::Float);
                Ok(Traits {
                    size,
                    alignment,
                    is_copy: true,
                    has_align_attribute: true,
                    all_fields: 0,
                    contents,
                })
            }
            (Err(_), None) => Err(format!("`{}` is only declared", of_type.name())),
            (Err(problem), _) => Err(self.needs(record, problem)),
        }
    }

    /// The reason for leaving out what holds `record`. A source's types are not listed, so there it tells their `problem` too.
    pub(super) fn needs(&mut self, record: Cursor<'a>, problem: String) -> String {
        let reason = format!("it needs `{}`, which is left out", self.name_of(record));
        if self.request.reads_source() { format!("{reason}: {problem}") } else { reason }
    }

    pub(super) fn shape(&mut self, record: Cursor<'a>) -> Lowered<Rc<Shape<'a>>> {
        if let Some(known) = self.shapes.get(&record) {
            return known.clone();
        }
        let shape = self.measure(record).map(Rc::new);
        self.shapes.entry(record).or_insert(shape).clone()
    }

    pub(super) fn traits_of(&mut self, of_type: Type<'a>) -> Lowered<Traits> {
        let canonical = of_type.canonical();
        let content = match canonical.kind() {
            CXType_Record => return self.shape_of_member(canonical),
            CXType_ConstantArray | CXType_IncompleteArray => {
                let (element, length) =
                    (self.traits_of(canonical.element())?, canonical.length().unwrap_or(0));
                let contents = element.contents.repeated(element.size, length);
                return Ok(Traits { size: element.size * length, contents, ..element });
            }
            CXType_Float | CXType_Double => Content::Float,
            CXType_Pointer | CXType_LValueReference => Content::Integer,
            CXType_Enum => self.spell(canonical, canonical.declaration()).map(|_| Content::Integer)?,
            _ => self.number(canonical).map_or_else(|| lacks(of_type), |_| Ok(Content::Integer))?,
        };
        // Of a reference, libclang measures what it refers to.
        let size = if canonical.kind() == CXType_LValueReference { 8 } else { canonical.size().unwrap_or(1) };
        let contents = Contents::of_scalar(size, content);
        Ok(Traits {
            size,
            alignment: size,
            is_copy: true,
            has_align_attribute: false,
            all_fields: 0,
            contents,
        })
    }

    fn measure(&mut self, record: Cursor<'a>) -> Lowered<Shape<'a>> {
        self.refuse_skipped(record)?;
        let of_type = record.of_type();
        let (size, alignment) = of_type.size().zip(of_type.alignment()).ok_or("it is only declared")?;
        self.own_typedefs.get(&record).map_or(Ok(()), |typedef| refuse_own_alignment(*typedef))?;
        self.class_of(of_type).problem.map_or(Ok(()), Err)?;
        self.refuse_unfit_base(record)?;

        let mut fields = vec![];
        for field in fields_of(record) {
            let mut traits = self.traits_of(field.of_type()).map_err(|problem| {
                match field.of_type().innermost().kind() {
                    CXType_Record => problem,
                    _ => format!("its field `{}`: {problem}", field.name()),
                }
            })?;
            traits.is_copy &= !is_flexible(field);
            fields.push((field, traits));
        }
        let all_fields =
            fields.iter().fold(fields.len(), |sum, (_, traits)| sum.saturating_add(traits.all_fields));
        let offsets = (all_fields > MANY_FIELDS).then(|| offsets_by_rule(record, &fields)).flatten();
        let offsets = offsets.or_else(|| fields.iter().map(|(field, _)| field.offset_in_bits()).collect());
        let members = group(fields, offsets.ok_or("libclang does not give its offsets")?);

        let slots: Vec<_> = members.iter().map(|(_, slot)| *slot).collect();
        let contents = Contents::of_members(size, &members);
        let is_union = record.kind() == CXCursor_UnionDecl;
        let must_not_pad = size <= 16 && contents.has(Content::Float);
        let measured = Measured { is_union, size, alignment, slots: &slots, must_not_pad };
        let plan = measured.plan().ok_or("its fields overlap")?;

        let (mut is_copy, mut has_align_attribute) = (true, plan.aligned_to.is_some());
        for piece in &plan.pieces {
            if let Piece::Slot { index, is_unaligned } = *piece
                && let (Member::Plain { field, traits }, _) = &members[index]
            {
                if !traits.is_copy && (is_union || (is_unaligned && !is_flexible(*field))) {
                    return Err(format!("its field `{}` ends in an array of no fixed length", field.name()));
                }
                is_copy &= traits.is_copy;
                has_align_attribute |= traits.has_align_attribute && !is_unaligned;
            }
        }
        let contents = contents.in_record(record, &plan);
        Ok(Shape {
            traits: Traits { size, alignment, is_copy, has_align_attribute, all_fields, contents },
            members,
            plan,
        })
    }
}

/// The offsets in bits, if no attribute, pragma, base or bit field can have moved a member from its next aligned place.
fn offsets_by_rule(record: Cursor, fields: &[(Cursor, Traits)]) -> Option<Vec<usize>> {
    let (mut offsets, mut end, mut alignment) = (vec![], 0_usize, 1);
    for (field, traits) in fields {
        if field.has_attributes()
            || field.width().is_some()
            || field.of_type().alignment() != Some(traits.alignment)
        {
            return None;
        }
        let offset =
            if record.kind() == CXCursor_UnionDecl { 0 } else { end.next_multiple_of(traits.alignment) };
        offsets.push(offset.checked_mul(8)?);
        (end, alignment) = (end.max(offset + traits.size), alignment.max(traits.alignment));
    }
    let measured = (record.of_type().size(), record.of_type().alignment());
    (!record.has_attributes()
        && base_of(record).is_none()
        && measured == (Some(end.next_multiple_of(alignment)), Some(alignment)))
        .then_some(offsets)
}

/// Gives each field its slot, and each run of bit fields one between them.
fn group<'a>(fields: Vec<(Cursor<'a>, Traits)>, offsets: Vec<usize>) -> Vec<(Member<'a>, Slot)> {
    let mut members = vec![];
    for ((field, traits), bit) in fields.into_iter().zip(offsets) {
        let offset = bit / 8;
        let Some(width) = field.width() else {
            let Traits { size, alignment, has_align_attribute, .. } = traits;
            members.push((
                Member::Plain { field, traits },
                Slot { offset, size, alignment, has_align_attribute, is_bits: false },
            ));
            continue;
        };
        let end = (bit + width).div_ceil(8);
        if let Some((Member::Bits(run), slot)) = members.last_mut() {
            run.push((field, bit));
            slot.size = slot.size.max(end - slot.offset);
        } else {
            let slot =
                Slot { offset, size: end - offset, alignment: 1, has_align_attribute: false, is_bits: true };
            members.push((Member::Bits(vec![(field, bit)]), slot));
        }
    }
    members
}
