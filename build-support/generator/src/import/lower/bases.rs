//! A class with one base, which Rust has as one struct with the fields of both.
//!
//! libclang gives no base's offset. But where nothing is virtual, every compiler puts a sole base at the start, so its
//! fields keep their offsets.

use super::declarations::main_declaration;
use crate::import::clang::Cursor;
use clang_sys::CXCursor_CXXBaseSpecifier;

pub fn is_base(member: &Cursor) -> bool {
    member.kind() == CXCursor_CXXBaseSpecifier
}

/// The definition of a record's first base.
pub fn base_of(record: Cursor) -> Option<Cursor> {
    record
        .children()
        .into_iter()
        .find(is_base)
        .map(|base| main_declaration(base.of_type().canonical().declaration()))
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
