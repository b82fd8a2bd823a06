//! What a record has beyond its fields, where that changes its layout or how C++ passes it.

#![allow(non_upper_case_globals)]

use super::declarations::{is_anonymous, main_declaration};
use super::lowering::{Lowered, Lowering};
use super::shape::Class;
use crate::import::bases::{has_base, is_base, members_of};
use crate::import::clang::{Cursor, Type};
use clang_sys::*;
use std::collections::HashSet;

impl<'a> Lowering<'a> {
    pub(super) fn class_of(&mut self, of_type: Type<'a>) -> Class {
        let record = main_declaration(of_type.innermost().declaration());
        if !record.is_record() {
            return Class::default();
        }
        if let Some(known) = self.classes.get(&record) {
            return *known;
        }
        let Some(members) = members_of(record) else {
            return Class {
                problem: Some("libclang does not show its members"),
                is_its_bytes: false,
                is_passed_indirectly: true,
                is_unlike_c: true,
                is_empty: false,
            };
        };
        let fields = record.of_type().fields();
        let bases = members.iter().filter(|member| is_base(member));
        let parts: Vec<_> = fields.iter().chain(bases).map(|part| self.class_of(part.of_type())).collect();
        let has = |test: fn(&Cursor) -> bool| members.iter().any(test);
        let (is_virtual, is_special) = (has(|member| member.is_virtual()), has(is_own_copy_or_destructor));
        // GCC and newer clang leave such a field aligned, and older clang packs it. `#pragma pack` is alike in all.
        let is_unpacked_class = |(field, class): (&Cursor, &Class)| {
            class.is_unlike_c
                && field.of_type().alignment() > Some(1)
                && !field.children().iter().any(is_packed)
        };
        let packs_a_class = has(is_packed)
            && !self.context.target.is_msvc()
            && fields.iter().zip(&parts).any(is_unpacked_class);
        let class = Class {
            problem: [
                (is_virtual, "it has virtual functions"),
                (is_special, "it has its own way to be copied or destroyed"),
                (
                    packs_a_class,
                    "compilers disagree on whether `packed` moves a field of a class, so use `#pragma pack`",
                ),
            ]
            .into_iter()
            .find_map(|(is_so, problem)| is_so.then_some(problem))
            .or_else(|| self.survey.bases.problem(record, &members)),
            is_its_bytes: !is_virtual && !is_special,
            is_passed_indirectly: is_virtual
                || is_special
                // Declaring a move assignment deletes the implicit copy constructor.
                || (has(is_move_assignment) && !has(copies_or_moves))
                || parts.iter().any(|part| part.is_passed_indirectly),
            is_unlike_c: has(|member| {
                matches!(member.kind(), CXCursor_Constructor | CXCursor_CXXBaseSpecifier)
            }) || has(|member| {
                member.kind() == CXCursor_FunctionTemplate && member.name() == member.parent().name()
            }) || !record.of_type().is_plain()
                || fields.iter().any(|field| field.is_hidden())
                || parts.iter().any(|part| part.is_unlike_c),
            is_empty: parts
                .iter()
                .enumerate()
                .all(|(index, part)| part.is_empty || fields.get(index).is_some_and(is_unnamed_bits)),
        };
        self.classes.insert(record, class);
        class
    }
}

fn is_unnamed_bits(field: &Cursor) -> bool {
    field.width().is_some() && field.name().is_empty()
}

fn is_packed(attribute: &Cursor) -> bool {
    attribute.kind() == CXCursor_PackedAttr
}

fn copies_or_moves(member: &Cursor) -> bool {
    member.kind() == CXCursor_Constructor && (member.is_copy_constructor() || member.is_move_constructor())
}

fn is_own_copy_or_destructor(member: &Cursor) -> bool {
    (copies_or_moves(member) || member.kind() == CXCursor_Destructor) && !member.is_defaulted()
}

fn is_move_assignment(member: &Cursor) -> bool {
    member.name() == "operator="
        && member.of_type().parameters().first().is_some_and(|source| source.kind() == CXType_RValueReference)
}

/// The names by which C++ reaches these fields, and the members of those that are anonymous.
fn names_in(fields: Vec<Cursor>) -> HashSet<String> {
    let names = |field: Cursor| match is_anonymous(field) {
        true => names_in(field.of_type().fields()),
        false => [field.name()].into(),
    };
    fields.into_iter().flat_map(names).collect()
}

impl<'a> Lowering<'a> {
    /// Whether a class that cannot be a struct of fields is bound as bytes: an instance that has a base, or what derives from one
    /// that is bytes. The libraries' `tuple`, `optional` and `mdspan` are such.
    pub(super) fn may_be_bytes(&mut self, record: Cursor<'a>) -> bool {
        let base = self.survey.bases.of(record);
        self.context.rules.binds_bytes
            && self.refuse_skipped(record).is_ok()
            && self.class_of(record.of_type()).is_its_bytes
            && ((record.of_type().is_template_instance() && has_base(record))
                || base.is_some_and(|base| self.shape(base).is_ok_and(|shape| shape.is_bytes)))
    }

    pub(super) fn refuse_unfit_base(&mut self, record: Cursor<'a>) -> Lowered<()> {
        let bases = &self.survey.bases;
        let Some(base) = bases.of(record) else { return Ok(()) };
        if self.shape(base).map_err(|problem| self.needs(base, problem))?.is_bytes {
            return Err("the fields of its base class cannot be shown".into());
        }
        if !names_in(bases.fields(base)).is_disjoint(&names_in(record.of_type().fields())) {
            return Err("one of its fields hides a field of its base class".into());
        }
        // The padding at the end of a base is reused unless that is "plain old data". Only a class that has no base can
        // be, and compilers differ on which of those are.
        let first = std::iter::successors(Some(base), |class| bases.of(*class)).last().unwrap_or(base);
        let shape = self.shape(first)?;
        let Some(end) = shape.members.iter().map(|(_, slot)| slot.offset + slot.size).max() else {
            return Ok(());
        };
        let is_inside = |field: &Cursor| field.offset_in_bits() < Some(8 * shape.traits.size);
        let may_be_reused = end < shape.traits.size && self.class_of(first.of_type()).is_unlike_c;
        match may_be_reused || record.of_type().fields().iter().any(is_inside) {
            true => {
                Err("compilers disagree on whether it reuses the padding at the end of its base class".into())
            }
            false => Ok(()),
        }
    }
}
