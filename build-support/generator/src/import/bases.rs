//! A class with one base, which Rust has as one struct with the fields of both.
//!
//! libclang gives no base's offset. But where nothing is virtual, every compiler puts a sole base at the start, so its
//! fields keep their offsets.

use super::clang::{Cursor, Type};
use super::spelling;
use clang_sys::CXCursor_CXXBaseSpecifier;
use std::collections::{HashMap, HashSet};

/// The bases of templates' instances. libclang shows none of those, so each has to be asked for by its name.
#[derive(Default)]
pub struct Bases<'a> {
    of_instances: HashMap<Cursor<'a>, Cursor<'a>>,
}

/// An instance, and C++ for its base.
pub struct BaseQuestion {
    pub instance: String,
    pub base: String,
}

pub fn is_base(member: &Cursor) -> bool {
    member.kind() == CXCursor_CXXBaseSpecifier
}

/// libclang shows no members of a template's implicit instance, so those of the template answer for it.
pub fn members_of(record: Cursor) -> Option<Vec<Cursor>> {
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

pub fn has_base(record: Cursor) -> bool {
    members_of(record).is_some_and(|members| members.iter().any(is_base))
}

fn definition_of(of_type: Type) -> Option<Cursor> {
    of_type.canonical().declaration().definition().filter(|record| record.is_record())
}

impl<'a> Bases<'a> {
    /// From the answers to questions: each instance with its base.
    pub fn new(answers: impl Iterator<Item = (Type<'a>, Type<'a>)>) -> Self {
        let pairs = answers.filter_map(|(instance, base)| definition_of(instance).zip(definition_of(base)));
        // A base that has the instance's own name cannot be reached by it.
        Self { of_instances: pairs.filter(|(instance, base)| instance != base).collect() }
    }

    /// The definition of a record's first base.
    pub fn of(&self, record: Cursor<'a>) -> Option<Cursor<'a>> {
        let shown =
            record.children().into_iter().find(is_base).and_then(|base| definition_of(base.of_type()));
        shown.or_else(|| self.of_instances.get(&record).copied())
    }

    /// The fields that a record inherits, and then its own.
    pub fn fields(&self, record: Cursor<'a>) -> Vec<Cursor<'a>> {
        [self.of(record).map_or(vec![], |base| self.fields(base)), record.of_type().fields()].concat()
    }

    /// Why the bases among these `members` of a record cannot be part of its struct.
    pub fn problem(&self, record: Cursor<'a>, members: &[Cursor]) -> Option<&'static str> {
        match members.iter().filter(|member| is_base(member)).collect::<Vec<_>>()[..] {
            [] => None,
            [base] if base.is_virtual_base() || base.is_hidden() => {
                Some("its base class is virtual or not public")
            }
            [_] if self.of(record).is_none() => {
                Some("libclang does not show the base class of a template's instance")
            }
            [_] => None,
            _ => Some("it has several base classes"),
        }
    }

    /// What is still to be asked about these types, and about those in their fields and bases. `leaves` gives the types behind
    /// pointers and arrays.
    pub fn questions(
        &self,
        mut pending: Vec<Type<'a>>,
        leaves: fn(Type<'a>) -> Vec<Type<'a>>,
    ) -> Vec<BaseQuestion> {
        let (mut seen, mut questions) = (HashSet::new(), vec![]);
        while let Some(of_type) = pending.pop() {
            let Some(record) = definition_of(of_type).filter(|record| seen.insert(*record)) else { continue };
            pending.extend(record.of_type().fields().iter().flat_map(|field| leaves(field.of_type())));
            let bases = Vec::from_iter(members_of(record).unwrap_or_default().into_iter().filter(is_base));
            match (self.of(record), &bases[..]) {
                (Some(base), _) => pending.push(base.of_type()),
                (None, [base]) if !base.is_hidden() => {
                    // Inside a class, the bare name of its base stands for that base.
                    let (instance, written) =
                        (spelling::of_type(record.of_type()), base.of_type().canonical().name());
                    let name = written
                        .split('<')
                        .next()
                        .and_then(|path| path.rsplit(':').next())
                        .unwrap_or_default();
                    questions.push(BaseQuestion {
                        base: format!("::{instance}::{name}"),
                        instance: format!("::{instance}"),
                    });
                }
                (None, _) => {}
            }
        }
        questions
    }
}
