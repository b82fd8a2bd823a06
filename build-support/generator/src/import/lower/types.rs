//! A C++ type as a Rust one.

#![allow(non_upper_case_globals)]

use super::declarations::{main_declaration, sized_integer};
use super::lowering::{Lowered, Lowering, lacks, refuse_own_alignment};
use crate::import::clang::{self, Cursor};
use crate::input::Owner;
use crate::model::{Primitive, Type};
use clang_sys::*;

/// The declarations of the parameters of the function type that is written in `declaration`.
pub fn parameters_in(declaration: Cursor) -> Vec<Cursor> {
    declaration.children().into_iter().filter(|child| child.kind() == CXCursor_ParmDecl).collect()
}

impl<'a> Lowering<'a> {
    /// The type of something that is held or passed, and not only pointed to.
    ///
    /// `declarator` is the declaration that it is written in, which has the names of a callback's parameters.
    pub(super) fn value(&mut self, of_type: clang::Type<'a>, declarator: Cursor<'a>) -> Lowered<Type> {
        let spelled = self.spell(of_type, declarator)?;
        let innermost = of_type.innermost();
        if innermost.kind() == CXType_Record {
            self.shape_of_member(innermost)?;
        }
        Ok(spelled)
    }

    /// What a typedef stands for.
    pub(super) fn aliased(&mut self, typedef: Cursor<'a>) -> Lowered<Type> {
        match typedef.aliased() {
            // A system's struct gets an item only where its contents are needed.
            target if self.is_systems_record(target) && self.value(target, typedef).is_err() => {
                Ok(Type::Void)
            }
            target => self.spell(target, typedef),
        }
    }

    pub(super) fn spell(&mut self, of_type: clang::Type<'a>, declarator: Cursor<'a>) -> Lowered<Type> {
        let written = of_type.as_written();
        match written.kind() {
            CXType_Typedef => self.typedef(main_declaration(written.declaration())),
            CXType_Record => Ok(Type::Named(self.name_of(written.declaration()))),
            CXType_Enum if self.survey.enums_of_constants.contains(&written.declaration()) => {
                self.spell(written.declaration().integer().canonical(), declarator)
            }
            // half_stand_ins.h names its enums so.
            CXType_Enum => match written.declaration().name().strip_prefix("cuda_hip_lacks_") {
                Some(lacking) => Err(format!("Rust has no `{lacking}`")),
                None => self.named(written.declaration()),
            },
            CXType_Pointer | CXType_LValueReference => self.pointer_to(written.pointee(), declarator),
            CXType_ConstantArray | CXType_IncompleteArray => {
                Ok(Type::array(self.value(written.element(), declarator)?, written.length().unwrap_or(0)))
            }
            // Rust has no type of a function but the pointer to it.
            _ if written.is_function() => {
                Ok(Type::Callback(Box::new(self.signature(written, &parameters_in(declarator))?)))
            }
            CXType_Void => Ok(Type::Void),
            _ => self.number(written).map_or_else(|| lacks(of_type), Ok),
        }
    }

    pub(super) fn pointer_to(&mut self, pointee: clang::Type<'a>, declarator: Cursor<'a>) -> Lowered<Type> {
        let is_const = pointee.is_read_only();
        match () {
            _ if pointee.canonical().is_function() => self.spell(pointee, declarator),
            _ if self.is_systems_record(pointee) => Ok(Type::pointer(is_const, Type::Void)),
            _ => Ok(Type::pointer(is_const, self.spell(pointee, declarator)?)),
        }
    }

    /// Whether it is a struct of the system's, such as `FILE`, under no other name than the system gives it.
    fn is_systems_record(&mut self, of_type: clang::Type<'a>) -> bool {
        of_type.canonical().kind() == CXType_Record
            && [of_type.as_written(), of_type.canonical()]
                .iter()
                .all(|part| self.is_systems(part.declaration()))
    }

    fn is_systems(&mut self, declaration: Cursor<'a>) -> bool {
        let declaration = self.item_declaration(declaration);
        self.owners.of(declaration) == Owner::System
            && self.upstream_path(declaration).is_none()
            && !self.mapped.contains_key(&declaration)
    }

    fn typedef(&mut self, typedef: Cursor<'a>) -> Lowered<Type> {
        match (typedef.name(), sized_integer(typedef)) {
            _ if self.mapped.contains_key(&typedef) => self.named(typedef),
            (name, _) if name.ends_with("va_list") => lacks(typedef.of_type()),
            // libclang makes an `int` of a typedef that it cannot compile.
            _ if typedef.is_invalid() => Err(format!("libclang cannot compile `{}`", typedef.name())),
            (_, Some(integer)) => Ok(integer),
            // The system's typedefs give way to what they stand for, as do those inside a template's instance.
            _ if self.is_systems(typedef) || typedef.parent().of_type().is_template_instance() => {
                refuse_own_alignment(typedef)?;
                self.spell(typedef.aliased(), typedef)
            }
            _ => self.named(typedef),
        }
    }

    /// A typedef or an enum, which unlike a record is of no use without its definition.
    fn named(&mut self, declaration: Cursor<'a>) -> Lowered<Type> {
        let declaration = self.item_declaration(declaration);
        let name = self.naming.name_of_type(declaration);
        if declaration.is_record()
            || self.upstream_path(declaration).is_some()
            || self.definition(declaration).is_ok()
        {
            Ok(Type::Named(name))
        } else {
            Err(format!("it needs `{name}`, which is left out"))
        }
    }

    pub(super) fn number(&self, of_type: clang::Type) -> Option<Type> {
        let has_usual_sign = self.is_signed(of_type) == self.context.target.has_signed_char();
        Some(Type::Primitive(match of_type.kind() {
            CXType_Bool => Primitive::Bool,
            CXType_Float => Primitive::F32,
            CXType_Double => Primitive::F64,
            CXType_WChar | CXType_Char16 | CXType_Char32 | CXType_Int128 | CXType_UInt128 => {
                Primitive::Integer { is_signed: self.is_signed(of_type), bytes: of_type.size()? }
            }
            // A flag such as `-funsigned-char` changes `char`, and not Rust's `c_char`.
            CXType_Char_S | CXType_Char_U if has_usual_sign => Primitive::Char,
            CXType_SChar | CXType_Char_S => Primitive::SChar,
            CXType_UChar | CXType_Char_U => Primitive::UChar,
            CXType_Short => Primitive::Short,
            CXType_UShort => Primitive::UShort,
            CXType_Int => Primitive::Int,
            CXType_UInt => Primitive::UInt,
            CXType_Long => Primitive::Long,
            CXType_ULong => Primitive::ULong,
            CXType_LongLong => Primitive::LongLong,
            CXType_ULongLong => Primitive::ULongLong,
            _ => return None,
        }))
    }

    /// Whether an integer, or the one under an enum, has a sign.
    pub(super) fn is_signed(&self, integer: clang::Type) -> bool {
        let (canonical, target) = (integer.canonical(), &self.context.target);
        match canonical.kind() {
            CXType_Enum => self.is_signed(canonical.declaration().integer()),
            // libclang has one kind for both signs of it.
            CXType_WChar => !target.is_windows() && target.arch() != "aarch64",
            kind => (CXType_Char_S..=CXType_Int128).contains(&kind),
        }
    }
}
