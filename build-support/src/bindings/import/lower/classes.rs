//! What a record has beyond its fields, where that changes its layout or how C++ passes it.

#![allow(non_upper_case_globals)]

use super::bases::{is_base, problem_with_bases};
use super::{Lowering, principal};
use crate::bindings::import::clang::{Cursor, Type};
use clang_sys::*;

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

impl<'a> Lowering<'a> {
    pub(super) fn class_of(&mut self, of_type: Type<'a>) -> Class {
        let record = principal(of_type.innermost().declaration());
        if !record.is_record() {
            return Class::default();
        }
        if let Some(known) = self.classes.get(&record) {
            return *known;
        }
        let Some(members) = members_of(record) else {
            return Class {
                problem: Some("libclang does not show its members"),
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
            && !self.request.target.is_msvc()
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
            .or_else(|| problem_with_bases(record, &members)),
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

/// libclang shows no members of a template's implicit instance, so those of the template answer for it.
fn members_of(record: Cursor) -> Option<Vec<Cursor>> {
    let members = record.children();
    let is_member = |member: &Cursor| is_base(member) || member.parent() == record;
    match record.pattern() {
        Some(pattern) if !members.iter().any(is_member) => {
            pattern.definition().map_or_else(|| members_of(pattern), members_of)
        }
        None if !record.is_definition() => None,
        _ => Some(members),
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
