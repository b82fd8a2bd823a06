//! Small questions about declarations, which need no state to answer.

use crate::import::clang::{Cursor, Type};
use crate::model::{self, Primitive};
use clang_sys::*;

/// The one declaration that stands for a type, however often it is declared.
pub fn main_declaration(declaration: Cursor) -> Cursor {
    declaration.definition().filter(|_| !declaration.is_typedef()).unwrap_or(declaration.first())
}

pub fn is_inline(function: Cursor) -> bool {
    function.is_inline() || !function.is_external()
}

/// Before version 16 libclang gives an anonymous member no name, and since then a description in brackets.
pub fn is_anonymous(field: Cursor) -> bool {
    field.name().is_empty() || field.name().contains('(')
}

/// Whether a field is an array of no fixed length. Older code writes that with a length of zero.
pub fn is_flexible(field: Cursor) -> bool {
    let canonical = field.of_type().canonical();
    canonical.is_array()
        && canonical.length().unwrap_or(0) == 0
        && field.parent().kind() != CXCursor_UnionDecl
}

/// An array's element as it was written, behind any typedefs of the array.
pub fn element_of(array: Type) -> Type {
    match array.as_written() {
        typedef if typedef.kind() == CXType_Typedef => element_of(typedef.declaration().aliased()),
        array => array.element(),
    }
}

/// Rust's own integer for `uint32_t`, `size_t` and their kind.
pub fn sized_integer(typedef: Cursor) -> Option<model::Type> {
    let name = typedef.name();
    let (rust, is_signed, bytes) = match name.as_str() {
        "size_t" | "uintptr_t" => (Primitive::Usize, false, 8),
        "ssize_t" | "ptrdiff_t" | "intptr_t" => (Primitive::Isize, true, 8),
        _ => {
            let (is_signed, signed) =
                name.strip_prefix('u').map_or((true, name.as_str()), |rest| (false, rest));
            let bits: usize = signed.strip_prefix("int")?.strip_suffix("_t")?.parse().ok()?;
            let bytes = [8, 16, 32, 64].contains(&bits).then_some(bits / 8)?;
            (Primitive::Integer { is_signed, bytes }, is_signed, bytes)
        }
    };
    let canonical = typedef.aliased().canonical();
    let kinds = if is_signed { CXType_SChar..=CXType_LongLong } else { CXType_UChar..=CXType_ULongLong };
    (kinds.contains(&canonical.kind()) && canonical.size() == Some(bytes))
        .then_some(model::Type::Primitive(rust))
}
