//! Lists the declarations of the bound files, so that none can vanish unseen, and the types of the vendors' other files.

#![allow(non_upper_case_globals)]

use super::bases::Bases;
use super::clang::{Cursor, Type, Unit};
use super::marks::{Marks, Space};
use super::owners::Owners;
use super::paths::CppPath;
use super::probes;
use crate::input::Owner;
use clang_sys::*;
use std::collections::{BTreeMap, HashSet};

pub struct Declaration<'a> {
    pub cursor: Cursor<'a>,
    pub path: CppPath,
    pub owner: Owner,
    pub subject: Subject,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Subject {
    /// A record, an enum or a typedef.
    Type,
    /// A member of an enum that has no name, and that nothing is declared to be of.
    Enumerator,
    Function,
    /// It is reached by its symbol on the host.
    DeclaredKernel,
    /// It is compiled with the bindings, so it may be static too.
    DefinedKernel,
    Variable,
    /// A variable that is wanted only if its value is known.
    Constant,
    DeviceVariable,
    StaticMember,
    /// What Rust cannot have whatever its types are, with the reason.
    Refused(&'static str),
}

#[derive(Default)]
pub struct Survey<'a> {
    /// In the order of the headers. What is declared twice is here twice.
    pub declarations: Vec<Declaration<'a>>,
    /// The enums whose members are [`Subject::Enumerator`]s.
    pub enums_of_constants: HashSet<Cursor<'a>>,
    /// The functions of the vendors' other files.
    pub vendors_functions: Vec<Cursor<'a>>,
    /// In a source, the names that several functions have.
    pub overloaded: HashSet<String>,
    /// The type that each `map_type` names, as it was written, by the index of that choice.
    pub mapped_types: BTreeMap<usize, Type<'a>>,
    pub bases: Bases<'a>,
}

impl<'a> Survey<'a> {
    pub fn of(unit: &'a Unit, owners: &Owners, marks: &Marks) -> Self {
        let mut surveyor = Surveyor { owners, marks, survey: Self::default() };
        let children = unit.children();
        surveyor.add_all(&children);
        Self { mapped_types: probes::read_types(&children, probes::MAPPED), ..surveyor.survey }
    }

    pub fn bound(&self) -> impl Iterator<Item = &Declaration<'a>> {
        self.declarations.iter().filter(|declaration| declaration.owner.is_bound())
    }

    /// The templates' instances that bound declarations name, but that nothing has made the compiler lay out.
    pub fn incomplete_instances(&self) -> Vec<String> {
        let types = self.bound().filter(|declaration| !matches!(declaration.subject, Subject::Refused(_)));
        let parts = types.flat_map(|declaration| leaves(declaration.cursor.of_type()));
        let incomplete = parts.filter(|part| part.is_template_instance() && part.size().is_none());
        incomplete.map(Type::name).collect()
    }
}

/// The canonical types that a type is made of, behind its pointers, arrays and signatures.
pub fn leaves(of_type: Type) -> Vec<Type> {
    match of_type.innermost() {
        pointer if matches!(pointer.kind(), CXType_Pointer | CXType_LValueReference) => {
            leaves(pointer.pointee())
        }
        function if function.is_function() => {
            function.parameters().into_iter().chain([function.result()]).flat_map(leaves).collect()
        }
        leaf => vec![leaf],
    }
}

struct Surveyor<'a, 'b> {
    owners: &'b Owners<'b>,
    marks: &'b Marks,
    survey: Survey<'a>,
}

impl<'a> Surveyor<'a, '_> {
    fn add_all(&mut self, cursors: &[Cursor<'a>]) {
        for (index, &cursor) in cursors.iter().enumerate() {
            match (cursor.kind(), self.owners.of(cursor)) {
                (_, Owner::System) => {}
                (CXCursor_Namespace | CXCursor_LinkageSpec | CXCursor_UnexposedDecl, _) => {
                    self.add_all(&cursor.children())
                }
                (CXCursor_EnumDecl, _)
                    if cursor.is_unnamed() && !is_type_of(cursor, cursors.get(index + 1)) =>
                {
                    self.survey.enums_of_constants.insert(cursor);
                    self.add_all(&cursor.children())
                }
                (CXCursor_FunctionDecl, Owner::Vendor) => self.survey.vendors_functions.push(cursor),
                (_, owner) => self.add(cursor, owner),
            }
        }
    }

    fn add(&mut self, cursor: Cursor<'a>, owner: Owner) {
        let subject = match cursor.kind() {
            _ if cursor.is_record() && cursor.of_type().is_template_instance() => {
                Subject::Refused("a template")
            }
            _ if cursor.is_record() => {
                if owner.is_bound() {
                    self.add_all(&cursor.children());
                }
                if cursor.is_unnamed() {
                    return;
                }
                Subject::Type
            }
            CXCursor_EnumDecl | CXCursor_TypedefDecl | CXCursor_TypeAliasDecl => Subject::Type,
            CXCursor_EnumConstantDecl => Subject::Enumerator,
            _ if owner == Owner::Vendor => return,
            CXCursor_FunctionDecl => self.function(cursor),
            CXCursor_VarDecl if cursor.parent().is_record() => Subject::StaticMember,
            CXCursor_VarDecl => match self.marks.space_of(cursor) {
                Space::Host => Subject::Variable,
                Space::Device => Subject::DeviceVariable,
                _ => Subject::Refused("it is in device memory"),
            },
            CXCursor_CXXMethod | CXCursor_ConversionFunction => Subject::Refused("a member function"),
            CXCursor_FunctionTemplate | CXCursor_ClassTemplate | CXCursor_TypeAliasTemplateDecl => {
                Subject::Refused("a template")
            }
            // The rest declare no name of their own, or belong to their record.
            _ => return,
        };
        self.survey.declarations.push(Declaration { cursor, path: CppPath::of(cursor), owner, subject });
    }

    fn function(&self, function: Cursor) -> Subject {
        let name = function.name();
        let is_operator = name.strip_prefix("operator").is_some_and(|rest| {
            rest.starts_with(|c: char| c == ' ' || (c.is_ascii_punctuation() && c != '_'))
        });
        match self.marks.space_of(function) {
            Space::Device | Space::Shared => Subject::Refused("only device code can call it"),
            _ if is_operator => Subject::Refused("an operator"),
            _ if function.is_deleted() => Subject::Refused("it is deleted"),
            _ if function.pattern().is_some() => Subject::Refused("a template"),
            Space::Kernel => Subject::DeclaredKernel,
            Space::Host => Subject::Function,
        }
    }
}

/// Whether the declaration after an enum's is of that enum, as in `enum { A, B } field;`.
fn is_type_of(enumeration: Cursor, next: Option<&Cursor>) -> bool {
    next.is_some_and(|next| leaves(next.of_type()).iter().any(|leaf| leaf.declaration() == enumeration))
}
