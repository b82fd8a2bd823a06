//! A class with one base, which Rust has as one struct with the fields of both.
//!
//! libclang gives no base's offset. But where nothing is virtual, every compiler puts a sole base at the start, so its
//! fields keep their offsets.

use super::records::is_anonymous;
use super::{Lowered, Lowering, principal};
use crate::bindings::import::clang::Cursor;
use clang_sys::CXCursor_CXXBaseSpecifier;
use std::collections::HashSet;

pub fn is_base(member: &Cursor) -> bool {
    member.kind() == CXCursor_CXXBaseSpecifier
}

/// The definition of a record's first base.
pub fn base_of(record: Cursor) -> Option<Cursor> {
    record
        .children()
        .into_iter()
        .find(is_base)
        .map(|base| principal(base.of_type().canonical().declaration()))
}

/// The fields that a record inherits, and then its own.
pub fn fields_of(record: Cursor) -> Vec<Cursor> {
    [base_of(record).map_or(vec![], fields_of), record.of_type().fields()].concat()
}

/// Why the bases among these `members` of a record cannot be part of its struct.
pub fn problem_with_bases(record: Cursor, members: &[Cursor]) -> Option<&'static str> {
    match members.iter().filter(|member| is_base(member)).collect::<Vec<_>>()[..] {
        [] => None,
        [base] if base.is_virtual_base() || base.is_hidden() => {
            Some("its base class is virtual or not public")
        }
        [_] if base_of(record).is_none() => {
            Some("libclang does not show the base class of a template's instance")
        }
        [_] => None,
        _ => Some("it has several base classes"),
    }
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
    pub(super) fn refuse_unfit_base(&mut self, record: Cursor<'a>) -> Lowered<()> {
        let Some(base) = base_of(record) else { return Ok(()) };
        self.shape(base).map_err(|problem| self.needs(base, problem))?;
        if !names_in(fields_of(base)).is_disjoint(&names_in(record.of_type().fields())) {
            return Err("one of its fields hides a field of its base class".into());
        }
        // The padding at the end of a base is reused unless that is "plain old data". Only a class that has no base can
        // be, and compilers differ on which of those are.
        let first = std::iter::successors(Some(base), |class| base_of(*class)).last().unwrap_or(base);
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
