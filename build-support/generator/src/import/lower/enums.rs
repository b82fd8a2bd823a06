//! Enums, and the members of those that only serve as constants.

use super::lowering::{Lowered, Lowering};
use crate::import::clang::Cursor;
use crate::import::paths::{CppPath, enclosing};
use crate::model::identifiers::{Scope, identifier};
use crate::model::{Definition, Docs, Enum, Enumerator, Type, Value};
use clang_sys::CXCursor_EnumConstantDecl;

pub fn members_of(enumeration: Cursor) -> Vec<Cursor> {
    enumeration.children().into_iter().filter(|child| child.kind() == CXCursor_EnumConstantDecl).collect()
}

/// Where C++ has a member of an enum that is not scoped. Those of an unnamed enum keep their own names in a record too.
pub fn path_of_member(member: Cursor) -> CppPath {
    CppPath { label: member.name(), ..CppPath::of(member) }
}

impl<'a> Lowering<'a> {
    pub(super) fn enumeration(&mut self, declaration: Cursor<'a>) -> Lowered<Enum> {
        let (size, is_signed) = self.integer_under(declaration)?;
        let cursors = members_of(declaration);
        let paths: Vec<_> = cursors.iter().map(|member| path_of_member(*member)).collect();
        // Upstream has the members, and in this module their names stay free for the header's macros.
        let is_upstream = self.upstream_path(declaration).is_some();
        let is_scoped = self.has_own_scope(declaration)
            || !(is_upstream || paths.iter().all(|path| self.naming.is_free(path)));
        let mut own_scope = Scope::of(paths.iter().map(|path| path.label.clone()));
        let mut members = vec![];
        for (member, path) in cursors.into_iter().zip(&paths) {
            let name =
                if is_scoped || is_upstream { own_scope.claim(&path.label) } else { self.naming.claim(path) };
            let cpp_name = (name != identifier(&path.label)).then(|| path.label.clone());
            let docs = if is_upstream {
                Docs::default()
            } else {
                Docs { text: self.comments.of_value(member), cpp_name }
            };
            members.push(Enumerator { name, docs, value: value_of(member, is_signed) });
        }
        Ok(Enum { size, is_signed, is_scoped, members })
    }

    /// Whether code reaches the members only through the enum's name, or through that of a record around it.
    pub fn has_own_scope(&self, enumeration: Cursor) -> bool {
        let is_in_record = enclosing(enumeration).is_some_and(Cursor::is_record);
        enumeration.is_scoped()
            || (is_in_record && !enumeration.is_unnamed() && self.context.rules.scopes_nested_enums)
    }

    /// A member of an enum that has no name, as a plain integer.
    pub fn constant_of_enumerator(&mut self, member: Cursor<'a>) -> Lowered<Definition> {
        let (size, is_signed) = self.integer_under(member.parent())?;
        let value = Value::Integer(value_of(member, is_signed));
        Ok(Definition::Constant { of_type: Type::integer(is_signed, size), value })
    }

    /// The size and the sign of an enum's integer.
    fn integer_under(&mut self, enumeration: Cursor<'a>) -> Lowered<(usize, bool)> {
        let (of_type, integer) = (enumeration.of_type(), enumeration.integer());
        match of_type.size() {
            None => Err("it is only declared".into()),
            Some(9..) => Err("libclang does not give the values of an enum of 128 bits".into()),
            Some(_) if of_type.alignment() != integer.canonical().alignment() => {
                Err("an enum cannot have an alignment of its own".into())
            }
            // MSVC makes a plain enum `int` where the others make it `unsigned`, and Rust has one type for every target.
            Some(4) if self.context.target.is_msvc() && !enumeration.has_fixed_integer() => {
                let has_negative = || members_of(enumeration).iter().any(|member| member.signed_value() < 0);
                Ok((4, *self.signs.entry(enumeration).or_insert_with(has_negative)))
            }
            Some(size) => Ok((size, self.is_signed(integer))),
        }
    }
}

fn value_of(member: Cursor, is_signed: bool) -> i128 {
    if is_signed { member.signed_value() } else { member.unsigned_value() }
}
