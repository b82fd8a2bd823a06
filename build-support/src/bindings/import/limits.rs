//! Says why Rust cannot have a C++ type. bindgen would write something of the right size and the wrong meaning.

#![allow(non_upper_case_globals)]

use super::clang::{Cursor, Type};
use crate::bindings::request::{Origin, Request};
use clang_sys::*;

pub struct Limits<'a>(pub &'a Request<'a>);

/// Before version 16 libclang gives such a type no name, and since then a description in brackets.
pub fn is_unnamed(declaration: Cursor) -> bool {
    let name = declaration.name();
    name.is_empty() || name.contains('(')
}

impl Limits<'_> {
    /// Whether the type has an entry of its own in the survey or upstream, which answers for it.
    fn stands_alone(&self, declaration: Cursor) -> bool {
        let is_nested_in_template = declaration.parent().of_type().is_template_instance();
        let is_listed =
            || self.0.origin(&declaration.place().file, declaration.is_in_system_header()) != Origin::System;
        !is_unnamed(declaration)
            && !is_nested_in_template
            && (self.0.upstream_kind(&declaration.name()).is_some() || is_listed())
    }

    pub fn of_value(&self, of_type: Type) -> Option<String> {
        self.of_type(of_type, false)
    }

    fn of_type(&self, of_type: Type, is_behind_pointer: bool) -> Option<String> {
        let (declaration, canonical) = (of_type.declaration(), of_type.canonical());
        let lacks = || Some(format!("Rust has no `{}`", of_type.name()));
        if matches!(declaration.kind(), CXCursor_TypedefDecl | CXCursor_TypeAliasDecl) {
            return match declaration.name() {
                name if name.ends_with("va_list") => lacks(),
                _ if self.stands_alone(declaration) => None,
                _ => self.of_type(declaration.aliased(), is_behind_pointer),
            };
        }
        // Only the written type has its typedefs, but libclang hides the parts of some, such as `decltype(…)`.
        let part = |of: fn(Type) -> Type| {
            Some(of(of_type)).filter(|part| part.kind() != CXType_Invalid).unwrap_or(of(canonical))
        };
        match canonical.kind() {
            CXType_Void | CXType_Bool | CXType_Char_U | CXType_UChar | CXType_UShort | CXType_UInt
            | CXType_ULong | CXType_ULongLong => None,
            CXType_Char_S | CXType_SChar | CXType_Short | CXType_Int | CXType_Long | CXType_LongLong
            | CXType_Float | CXType_Double => None,
            CXType_Char16 | CXType_Char32 | CXType_Int128 | CXType_UInt128 => None,
            CXType_Pointer | CXType_LValueReference => self.of_type(part(|whole| whole.pointee()), true),
            CXType_ConstantArray | CXType_IncompleteArray => {
                self.of_type(part(|whole| whole.element()), false)
            }
            CXType_FunctionProto => self.of_function(of_type, false),
            // `f()` in C, which in a header means that it takes nothing.
            CXType_FunctionNoProto => self.of_value(of_type.result()),
            CXType_Record if canonical.is_template_instance() => {
                Some(format!("`{}` is a template's instance", of_type.name()))
            }
            CXType_Record | CXType_Enum if self.stands_alone(canonical.declaration()) => None,
            CXType_Record if is_behind_pointer && !is_unnamed(canonical.declaration()) => None,
            CXType_Record
                if canonical.declaration().is_in_system_header()
                    && !self.is_bound(canonical.declaration()) =>
            {
                (!is_behind_pointer).then(|| format!("`{}` belongs to the system's headers", of_type.name()))
            }
            CXType_Record => self.of_record(canonical.declaration()),
            CXType_Enum if self.is_bound(canonical.declaration()) => None,
            _ => lacks(),
        }
    }

    fn is_bound(&self, declaration: Cursor) -> bool {
        self.0.origin(&declaration.place().file, declaration.is_in_system_header()) != Origin::System
    }

    pub fn of_typedef(&self, typedef: Cursor) -> Option<String> {
        if typedef.of_type().alignment() != typedef.aliased().alignment() {
            return Some("an alias cannot have an alignment of its own".into());
        }
        self.of_value(typedef.aliased())
    }

    pub fn of_record(&self, record: Cursor) -> Option<String> {
        record.children().into_iter().find_map(|member| match member.kind() {
            CXCursor_CXXBaseSpecifier => Some("it has a base class".into()),
            CXCursor_CXXMethod | CXCursor_Destructor if member.is_virtual() => {
                Some("it has virtual functions".into())
            }
            _ if is_special(member) => Some("it has its own way to be copied or destroyed".into()),
            CXCursor_FieldDecl => self
                .of_value(member.of_type())
                .map(|problem| format!("its field `{}`: {problem}", member.name())),
            CXCursor_StructDecl | CXCursor_UnionDecl if is_unnamed(member) => self.of_record(member),
            _ => None,
        })
    }

    /// A kernel's parameters are copied as bytes, whatever their constructors.
    pub fn of_function(&self, function: Type, is_kernel: bool) -> Option<String> {
        if ![CXCallingConv_C, CXCallingConv_X86_64Win64].contains(&function.convention()) {
            return Some("Rust lacks its calling convention".into());
        }
        function.parameters().into_iter().chain([function.result()]).find_map(|part| {
            match is_kernel || is_trivial(part) {
                true => self.of_value(part),
                false => {
                    Some(format!("C++ passes `{}` by a hidden pointer, so take a pointer to it", part.name()))
                }
            }
        })
    }
}

fn is_special(member: Cursor) -> bool {
    let copies = member.kind() == CXCursor_Constructor
        && (member.is_copy_constructor() || member.is_move_constructor());
    (copies || member.kind() == CXCursor_Destructor) && !member.is_defaulted()
}

fn is_trivial(of_type: Type) -> bool {
    let has_special = |member: Cursor| {
        is_special(member) || (member.kind() == CXCursor_FieldDecl && !is_held_trivially(member.of_type()))
    };
    of_type.canonical().kind() != CXType_Record
        || !of_type.canonical().declaration().children().into_iter().any(has_special)
}

fn is_held_trivially(of_type: Type) -> bool {
    let canonical = of_type.canonical();
    if canonical.kind() == CXType_ConstantArray {
        is_held_trivially(canonical.element())
    } else {
        is_trivial(canonical)
    }
}
