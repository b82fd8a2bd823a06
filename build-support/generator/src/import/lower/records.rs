//! Gives a record's shape its fields' names and types.

#![allow(non_upper_case_globals)]

use super::declarations::{element_of, is_anonymous, is_flexible};
use super::layout::{Piece, Slot};
use super::lowering::{Lowered, Lowering};
use super::shape::{Member, Traits};
use crate::import::clang::{self, Cursor};
use crate::import::comments::Comments;
use crate::import::spelling;
use crate::model::identifiers::{Scope, identifier};
use crate::model::{Aggregate, BitField, DefaultValue, Docs, Field, Record, Role, Type};
use clang_sys::*;
use std::collections::HashMap;

/// The names of one record's fields.
struct FieldNames {
    scope: Scope,
    /// How many names have been made from each stem.
    counts: HashMap<&'static str, usize>,
    has_docs: bool,
}

impl FieldNames {
    fn numbered(&mut self, stem: &'static str, first: usize) -> String {
        let count = self.counts.entry(stem).or_default();
        *count += 1;
        self.scope.invent(format!("{stem}{}", first + *count - 1))
    }

    fn of(&mut self, field: Cursor, comments: &mut dyn Comments) -> (String, Docs) {
        let own = field.name();
        let name = self.scope.claim(&own);
        let text = if self.has_docs { comments.of_value(field) } else { String::new() };
        let cpp_name = (name != identifier(&own) || own.contains('$')).then_some(own);
        (name, Docs { text, cpp_name })
    }
}

fn filler(name: String, of_type: Type) -> Field {
    Field { name, docs: Docs::default(), of_type, role: Role::Filler }
}

impl<'a> Lowering<'a> {
    pub(super) fn record(&mut self, record: Cursor<'a>) -> Lowered<Record> {
        let shape = self.shape(record)?;
        let scope = Scope::of(self.survey.bases.fields(record).iter().map(|field| field.name()));
        let mut names =
            FieldNames { scope, counts: HashMap::new(), has_docs: self.upstream_path(record).is_none() };
        let aligner = |alignment| Type::array(Type::integer(false, alignment), 0);
        let mut fields = vec![];
        if shape.is_bytes {
            let of_type = Type::array(Type::integer(false, 1), shape.traits.size);
            fields.push(Field { role: Role::Bytes, ..filler("bytes".into(), of_type) });
        }
        for piece in &shape.plan.pieces {
            fields.push(match *piece {
                Piece::Slot { index, is_unaligned } => match &shape.members[index] {
                    (Member::Plain { field, traits }, slot) => {
                        self.member(*field, traits, slot.offset, is_unaligned, &mut names)?
                    }
                    (Member::Bits(run), slot) => self.bit_fields(run, slot, &mut names)?,
                },
                Piece::Padding { size, unit, .. } => {
                    let integer = Type::integer(false, unit);
                    let of_type = if size == unit { integer } else { Type::array(integer, size / unit) };
                    filler(names.numbered("__bindgen_padding_", 0), of_type)
                }
                Piece::Gap { alignment } => {
                    filler(names.numbered("__bindgen_padding_", 0), aligner(alignment))
                }
                Piece::Alignment(alignment) => {
                    filler(names.scope.invent("_bindgen_align".into()), aligner(alignment))
                }
                Piece::Address => filler("_address".into(), Type::integer(false, 1)),
            });
        }
        let Traits { size, alignment, is_copy, .. } = shape.traits;
        let (packed_to, aligned_to) = (shape.plan.packed_to, shape.plan.aligned_to);
        let is_union = record.kind() == CXCursor_UnionDecl;
        Ok(Record {
            is_union,
            packed_to,
            aligned_to,
            size,
            alignment,
            fields,
            is_copy,
            has_padding: shape.has_padding(is_union),
            default: self.default_of(record),
        })
    }

    /// Only "plain old data" is known to start as zeros. Of any other record, `aggregates` asks the compiler later.
    fn default_of(&mut self, record: Cursor<'a>) -> DefaultValue {
        if self.upstream_path(record).is_some()
            || (record.of_type().is_plain() && !holds_reference(record.of_type()))
        {
            return DefaultValue::Zeros;
        }
        spelling::of_declared_type(record)
            .map_or(DefaultValue::Unknown, |name| DefaultValue::Given(Aggregate::of(format!("{name}{{}}"))))
    }

    fn member(
        &mut self,
        field: Cursor<'a>,
        traits: &Traits,
        offset: usize,
        is_unaligned: bool,
        names: &mut FieldNames,
    ) -> Lowered<Field> {
        let stored = if is_flexible(field) { element_of(field.of_type()) } else { field.of_type() };
        let mut of_type = self.type_of_field(stored, field)?;
        if is_unaligned {
            of_type = Type::Unaligned(Box::new(of_type));
        }
        if is_flexible(field) {
            of_type = Type::Flexible(Box::new(of_type));
        }
        if is_anonymous(field) {
            let name = names.numbered("__bindgen_anon_", 1);
            return Ok(Field { name, docs: Docs::default(), of_type, role: Role::Anonymous { offset } });
        }
        let (name, docs) = names.of(field, &mut *self.comments);
        let alignment = if is_unaligned { 1 } else { traits.alignment };
        Ok(Field { name, docs, of_type, role: Role::Member { offset, alignment, is_copy: traits.is_copy } })
    }

    /// A record is not lost for a typedef that is left out, nor for a pointer to what Rust lacks.
    fn type_of_field(&mut self, of_type: clang::Type<'a>, field: Cursor<'a>) -> Lowered<Type> {
        let canonical = of_type.canonical();
        self.spell(of_type, field).or_else(|_| self.spell(canonical, field)).or_else(|reason| match canonical
            .kind()
        {
            CXType_Pointer | CXType_LValueReference => {
                Ok(Type::pointer(canonical.pointee().is_const(), Type::Void))
            }
            _ if canonical.is_array() => Ok(Type::array(
                self.type_of_field(canonical.element(), field)?,
                canonical.length().unwrap_or(0),
            )),
            _ => Err(reason),
        })
    }

    fn bit_fields(
        &mut self,
        run: &[(Cursor<'a>, usize)],
        slot: &Slot,
        names: &mut FieldNames,
    ) -> Lowered<Field> {
        let mut fields = vec![];
        for &(field, bit) in run.iter().filter(|(field, _)| !field.name().is_empty()) {
            let (canonical, (name, docs)) =
                (field.of_type().canonical(), names.of(field, &mut *self.comments));
            // C++ allows a width beyond that of the type, and leaves the rest unused.
            let usable = if canonical.kind() == CXType_Bool { 1 } else { canonical.size().unwrap_or(0) * 8 };
            fields.push(BitField {
                stem: if name == format!("{}_", field.name()) { field.name() } else { name.clone() },
                name,
                docs,
                of_type: self.type_of_field(field.of_type(), field)?,
                start: bit - slot.offset * 8,
                width: field.width().unwrap_or(0).min(usable),
                is_signed: self.is_signed(canonical),
            });
        }
        let name = names.numbered("_bitfield_", 1);
        Ok(Field {
            name,
            docs: Docs::default(),
            of_type: Type::Bits(slot.size),
            role: Role::Bits { offset: slot.offset, fields },
        })
    }
}

fn holds_reference(of_type: clang::Type) -> bool {
    let stored = of_type.innermost();
    stored.kind() == CXType_LValueReference
        || stored.fields().iter().any(|field| holds_reference(field.of_type()))
}
