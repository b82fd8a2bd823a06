//! How each record lies in memory, in C++ and in Rust. It depends on no name and looks behind no pointer.

#![allow(non_upper_case_globals)]

use super::declarations::{is_flexible, main_declaration};
use super::layout::{Measured, Piece, Slot};
use super::lowering::{Lowered, Lowering, lacks, refuse_own_alignment};
use super::registers::{Content, Contents, LARGEST_IN_REGISTERS};
use super::shape::{Member, Shape, Traits};
use crate::import::bases::has_base;
use crate::import::clang::{Cursor, Type};
use clang_sys::*;
use std::collections::BTreeSet;
use std::rc::Rc;

/// libclang visits every field of every member again for each offset that it is asked. Above this many, the cost
/// would show, so a record with nothing special about it is laid out by C's rule.
const MANY_FIELDS: usize = 200;

impl<'a> Lowering<'a> {
    /// The traits of a record that is held or passed by value.
    pub(super) fn shape_of_member(&mut self, of_type: Type<'a>) -> Lowered<Traits> {
        let record = main_declaration(of_type.declaration());
        let item = self.item_declaration(record);
        let is_mapped = self.mapped.contains_key(&item);
        let is_upstream = is_mapped || self.upstream_path(item).is_some();
        match (self.shape(record), of_type.size().zip(of_type.alignment())) {
            // The user's type may have `repr(align)`.
            (Ok(shape), _) if is_mapped => Ok(Traits { has_align_attribute: true, ..shape.traits.clone() }),
            (Ok(shape), _) => Ok(shape.traits.clone()),
            // Upstream has it as C declares it or as its bits, or the user has a type for it.
            (Err(_), Some((size, alignment))) if is_upstream => {
                let contents = Contents::of(size, Content::Float);
                Ok(Traits {
                    size,
                    alignment,
                    is_copy: true,
                    has_align_attribute: true,
                    hides_fields: is_mapped,
                    all_fields: 0,
                    contents,
                })
            }
            (Err(_), None) => Err(format!("`{}` is only declared", of_type.name())),
            (Err(problem), _) => Err(self.needs(record, problem)),
        }
    }

    /// The reason for leaving out what holds `record`. Where types are not listed, it tells the record's `problem` too.
    pub(super) fn needs(&mut self, record: Cursor<'a>, problem: String) -> String {
        let reason = format!("it needs `{}`, which is left out", self.name_of(record));
        if self.context.rules.lists_types { reason } else { format!("{reason}: {problem}") }
    }

    pub(super) fn shape(&mut self, record: Cursor<'a>) -> Lowered<Rc<Shape<'a>>> {
        if let Some(known) = self.shapes.get(&record) {
            return known.clone();
        }
        let shape = self.measure(record).or_else(|problem| {
            let measures = record.of_type().size().zip(record.of_type().alignment());
            let measures = measures.filter(|_| self.may_be_bytes(record));
            measures.map(|(size, alignment)| Shape::of_bytes(size, alignment)).ok_or(problem)
        });
        let shape = shape.map(Rc::new);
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
            hides_fields: false,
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
        for field in self.survey.bases.fields(record) {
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
        let hides_fields = fields.iter().any(|(_, traits)| traits.hides_fields);
        let offsets = (all_fields > MANY_FIELDS).then(|| offsets_by_rule(record, &fields)).flatten();
        let offsets = offsets.or_else(|| fields.iter().map(|(field, _)| field.offset_in_bits()).collect());
        let members = group(fields, offsets.ok_or("libclang does not give its offsets")?);

        let slots: Vec<_> = members.iter().map(|(_, slot)| *slot).collect();
        let contents = contents_of(size, &members);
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
            traits: Traits {
                size,
                alignment,
                is_copy,
                has_align_attribute,
                hides_fields,
                all_fields,
                contents,
            },
            members,
            plan,
            is_bytes: false,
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
        && !has_base(record)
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

fn contents_of(size: usize, members: &[(Member, Slot)]) -> Contents {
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
    Contents(contents)
}
