//! A type, as it was written or as the compiler resolves it.

#![allow(non_upper_case_globals)]

use super::handles::{Cursor, Type, is_set, text};
use clang_sys::*;
use std::marker::PhantomData;

impl<'a> Type<'a> {
    pub(super) fn new(raw: CXType) -> Self {
        Self(raw, PhantomData)
    }

    queries! {
        name -> String = clang_getTypeSpelling text;
        canonical -> Self = clang_getCanonicalType Self::new;
        declaration -> Cursor<'a> = clang_getTypeDeclaration Cursor::new;
        pointee -> Self = clang_getPointeeType Self::new;
        element -> Self = clang_getArrayElementType Self::new;
        length -> Option<usize> = clang_getArraySize (|length: i64| length.try_into().ok());
        result -> Self = clang_getResultType Self::new;
        is_const -> bool = clang_isConstQualifiedType is_set;
        /// Whether it is "plain old data", as a C type is.
        is_plain -> bool = clang_isPODType is_set;
        is_variadic -> bool = clang_isFunctionTypeVariadic is_set;
        is_template_instance -> bool = clang_Type_getNumTemplateArguments (|count| count >= 0);
        convention -> CXCallingConv = clang_getFunctionTypeCallingConv (|convention| convention);
        size -> Option<usize> = clang_Type_getSizeOf (|size: i64| size.try_into().ok());
        alignment -> Option<usize> = clang_Type_getAlignOf (|size: i64| size.try_into().ok());
    }

    pub fn kind(self) -> CXTypeKind {
        self.0.kind
    }

    /// The typedef that it was written as, or else a type whose own parts may still be typedefs.
    pub fn as_written(self) -> Self {
        match self.kind() {
            // SAFETY: the handle borrows its unit.
            CXType_Elaborated => Self::new(unsafe { clang_Type_getNamedType(self.0) }).as_written(),
            // libclang hides what is behind `decltype`, `auto` and a template's parameter.
            CXType_Unexposed | CXType_Auto => self.canonical(),
            _ => self,
        }
    }

    /// A function's type, behind any typedefs of it.
    pub fn as_function(self) -> Self {
        match self.as_written() {
            typedef if typedef.kind() == CXType_Typedef => typedef.declaration().aliased().as_function(),
            function => function,
        }
    }

    pub fn is_array(self) -> bool {
        matches!(self.kind(), CXType_ConstantArray | CXType_IncompleteArray | CXType_VariableArray)
    }

    pub fn is_function(self) -> bool {
        matches!(self.kind(), CXType_FunctionProto | CXType_FunctionNoProto)
    }

    /// The canonical type inside any number of arrays.
    pub fn innermost(self) -> Self {
        let canonical = self.canonical();
        if canonical.is_array() { canonical.element().innermost() } else { canonical }
    }

    /// Whether it is `const`, or an array of something that is.
    pub fn is_read_only(self) -> bool {
        self.canonical().is_const() || self.innermost().is_const()
    }

    pub fn parameters(self) -> Vec<Self> {
        // SAFETY: the indexes are in range; the count is negative for what is no function.
        unsafe {
            (0..clang_getNumArgTypes(self.0))
                .map(|index| Self::new(clang_getArgType(self.0, index as u32)))
                .collect()
        }
    }

    /// A record's fields. Unlike its declaration's children, they include anonymous members and those of an instance.
    pub fn fields(self) -> Vec<Cursor<'a>> {
        extern "C" fn add(field: CXCursor, found: CXClientData) -> CXVisitorResult {
            // SAFETY: `found` is the vector below.
            unsafe { (*found.cast::<Vec<Cursor>>()).push(Cursor::new(field)) };
            CXVisit_Continue
        }
        let mut found: Vec<Cursor> = vec![];
        // SAFETY: the callback ends before this call does.
        unsafe { clang_Type_visitFields(self.0, add, (&raw mut found).cast()) };
        found
    }
}
