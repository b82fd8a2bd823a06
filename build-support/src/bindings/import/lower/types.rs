//! A C++ type as a Rust one.

#![allow(non_upper_case_globals)]

use super::super::clang::{self, Cursor};
use super::{Lowered, Lowering, principal};
use crate::bindings::model::Type;
use crate::bindings::request::Origin;
use clang_sys::*;

pub fn lacks<T>(of_type: clang::Type) -> Lowered<T> {
    Err(format!("Rust has no `{}`", of_type.name()))
}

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
            CXType_Typedef => self.typedef(principal(written.declaration())),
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
        let declaration = self.bearer(declaration);
        self.origins.of(declaration) == Origin::System && self.upstream_path(declaration).is_none()
    }

    fn typedef(&mut self, typedef: Cursor<'a>) -> Lowered<Type> {
        match (typedef.name(), sized_integer(typedef)) {
            (name, _) if name.ends_with("va_list") => lacks(typedef.of_type()),
            // libclang makes an `int` of a typedef that it cannot compile.
            _ if typedef.is_invalid() => Err(format!("libclang cannot compile `{}`", typedef.name())),
            (_, Some(integer)) => Ok(integer),
            // The system's typedefs give way to what they stand for, as do those inside a template's instance.
            _ if self.is_systems(typedef) || typedef.parent().of_type().is_template_instance() => {
                super::refuse_own_alignment(typedef)?;
                self.spell(typedef.aliased(), typedef)
            }
            _ => self.named(typedef),
        }
    }

    /// A typedef or an enum, which unlike a record is of no use without its definition.
    fn named(&mut self, declaration: Cursor<'a>) -> Lowered<Type> {
        let declaration = self.bearer(declaration);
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
        let c_name = match of_type.kind() {
            CXType_Bool => return Some(Type::Primitive("bool".into())),
            CXType_Float => return Some(Type::Primitive("f32".into())),
            CXType_Double => return Some(Type::Primitive("f64".into())),
            CXType_WChar | CXType_Char16 | CXType_Char32 | CXType_Int128 | CXType_UInt128 => {
                return Some(Type::integer(self.is_signed(of_type), of_type.size()?));
            }
            CXType_Char_S | CXType_Char_U => "c_char",
            CXType_SChar => "c_schar",
            CXType_UChar => "c_uchar",
            CXType_Short => "c_short",
            CXType_UShort => "c_ushort",
            CXType_Int => "c_int",
            CXType_UInt => "c_uint",
            CXType_Long => "c_long",
            CXType_ULong => "c_ulong",
            CXType_LongLong => "c_longlong",
            CXType_ULongLong => "c_ulonglong",
            _ => return None,
        };
        Some(Type::of_c(c_name))
    }

    /// Whether an integer, or the one under an enum, has a sign.
    pub(super) fn is_signed(&self, integer: clang::Type) -> bool {
        let (canonical, target) = (integer.canonical(), &self.request.target);
        match canonical.kind() {
            CXType_Enum => self.is_signed(canonical.declaration().integer()),
            // libclang has one kind for both signs of it.
            CXType_WChar => !target.is_windows() && target.arch() != "aarch64",
            kind => (CXType_Char_S..=CXType_Int128).contains(&kind),
        }
    }
}

/// Rust's own integer for `uint32_t`, `size_t` and their kind.
pub fn sized_integer(typedef: Cursor) -> Option<Type> {
    let name = typedef.name();
    let (rust, size) = match name.as_str() {
        "size_t" | "uintptr_t" => ("usize".into(), 8),
        "ssize_t" | "ptrdiff_t" | "intptr_t" => ("isize".into(), 8),
        _ => {
            let (sign, signed) = name.strip_prefix('u').map_or(('i', name.as_str()), |rest| ('u', rest));
            let bits: usize = signed.strip_prefix("int")?.strip_suffix("_t")?.parse().ok()?;
            (format!("{sign}{bits}"), [8, 16, 32, 64].contains(&bits).then_some(bits / 8)?)
        }
    };
    let canonical = typedef.aliased().canonical();
    let kinds =
        if rust.starts_with('u') { CXType_UChar..=CXType_ULongLong } else { CXType_SChar..=CXType_LongLong };
    (kinds.contains(&canonical.kind()) && canonical.size() == Some(size)).then_some(Type::Primitive(rust))
}
