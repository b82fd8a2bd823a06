//! C++ that names a declaration, for code that follows all of a source or a header.

#![allow(non_upper_case_globals)]

use super::clang::{Cursor, Type};
use super::paths::{CppPath, enclosing};
use crate::model::CppName;
use clang_sys::*;

/// `cuda_hip_same<T>` is `T`. It lets any type stand where C++ takes only a name, as before `{}` or `::`.
pub const SAME: &str = "template <class cuda_hip_T> using cuda_hip_same = cuda_hip_T;\n";

/// Any type, with its typedefs resolved. Code reaches what is in an unnamed namespace without naming that.
pub fn of_type(of_type: Type) -> String {
    of_type.canonical().name().replace("(anonymous namespace)::", "")
}

/// The type that a record, an enum or a typedef declares. `None` if it, or a record around it, has no name.
pub fn of_declared_type(declaration: Cursor) -> Option<String> {
    if declaration.is_typedef() {
        return Some(match enclosing(declaration).filter(|outer| outer.is_record()) {
            Some(record) => format!("{}::{}", of_declared_type(record)?, declaration.name()),
            None => format!("::{}", CppPath::of(declaration).qualified),
        });
    }
    let name = of_type(declaration.of_type());
    if ["(unnamed", "(anonymous", "(lambda"].iter().any(|nameless| name.contains(nameless)) {
        return None;
    }
    // A function of the same name hides a type unless that has its keyword, which a name from a typedef must not have.
    let is_named_by_typedef = declaration.identity().ends_with(&format!("A@{}", name.rsplit(':').next()?));
    Some(match declaration.kind() {
        _ if is_named_by_typedef || declaration.of_type().is_template_instance() => format!("::{name}"),
        CXCursor_UnionDecl => format!("cuda_hip_same<union ::{name}>"),
        CXCursor_EnumDecl => format!("cuda_hip_same<enum ::{name}>"),
        _ => format!("cuda_hip_same<struct ::{name}>"),
    })
}

/// A function, a variable or an enumerator.
///
/// From outside an unnamed namespace, its `gamma` is hidden by the C library's. So such a name is used inside it.
pub fn of_value(declaration: Cursor) -> CppName {
    let mut around: Vec<_> = std::iter::successors(enclosing(declaration), |inner| enclosing(*inner))
        .filter(|outer| outer.kind() == CXCursor_Namespace || (outer.is_record() && !outer.is_unnamed()))
        .collect();
    around.reverse();
    let is_unnamed_namespace = |outer: &Cursor| outer.kind() == CXCursor_Namespace && outer.name().is_empty();
    let (scope, rest) = around.split_at(around.iter().rposition(is_unnamed_namespace).map_or(0, |at| at + 1));
    let path: String = rest.iter().map(|outer| CppPath::own_name(*outer) + "::").collect();
    CppName {
        scope: scope.iter().map(|namespace| namespace.name()).collect(),
        code: format!("{}{path}{}", if scope.is_empty() { "::" } else { "" }, declaration.name()),
        uses_macros: false,
    }
}

pub fn address_of(declaration: Cursor) -> CppName {
    let name = of_value(declaration);
    CppName { code: format!("&{}", name.code), ..name }
}

/// The address of a function whose name others may have too.
pub fn address_of_overload(function: Cursor) -> CppName {
    let address = address_of(function);
    let code = format!("static_cast<cuda_hip_same<{}> *>({})", of_type(function.of_type()), address.code);
    CppName { code, ..address }
}
