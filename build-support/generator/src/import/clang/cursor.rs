//! A declaration, an attribute or an expression.

#![allow(non_upper_case_globals)]

use super::handles::{Cursor, Place, Type, end_of, is_set, place, presumed_place, start_of, text};
use crate::model::Value;
use clang_sys::*;
use std::hash::{Hash, Hasher};
use std::marker::PhantomData;

impl PartialEq for Cursor<'_> {
    fn eq(&self, other: &Self) -> bool {
        // SAFETY: both handles borrow their unit.
        is_set(unsafe { clang_equalCursors(self.0, other.0) })
    }
}

impl Eq for Cursor<'_> {}

impl Hash for Cursor<'_> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        // SAFETY: the handle borrows its unit.
        state.write_u32(unsafe { clang_hashCursor(self.0) });
    }
}

impl<'a> Cursor<'a> {
    pub(super) fn new(raw: CXCursor) -> Self {
        Self(raw, PhantomData)
    }

    fn if_any(raw: CXCursor) -> Option<Self> {
        (!(CXCursor_InvalidFile..=CXCursor_InvalidCode).contains(&raw.kind)).then(|| Self::new(raw))
    }

    queries! {
        name -> String = clang_getCursorSpelling text;
        /// What names the same entity in any parse.
        identity -> String = clang_getCursorUSR text;
        symbol -> String = clang_Cursor_getMangling (|name| text(name).trim_start_matches('\u{1}').into());
        place -> Place = clang_getCursorLocation place;
        /// Where line markers say that it is, which in a preprocessor's output is where it was written.
        presumed_place -> Place = clang_getCursorLocation presumed_place;
        /// The place of its first word.
        start -> Place = clang_getCursorExtent start_of;
        /// The place after its text.
        end -> Place = clang_getCursorExtent end_of;
        comment -> String = clang_Cursor_getRawCommentText text;
        of_type -> Type<'a> = clang_getCursorType Type::new;
        aliased -> Type<'a> = clang_getTypedefDeclUnderlyingType Type::new;
        /// The integer under an enum.
        integer -> Type<'a> = clang_getEnumDeclIntegerType Type::new;
        signed_value -> i128 = clang_getEnumConstantDeclValue i128::from;
        unsigned_value -> i128 = clang_getEnumConstantDeclUnsignedValue i128::from;
        offset_in_bits -> Option<usize> = clang_Cursor_getOffsetOfField (|bits: i64| bits.try_into().ok());
        /// `None` unless it is a bit field.
        width -> Option<usize> = clang_getFieldDeclBitWidth (|bits: i32| bits.try_into().ok());
        parent -> Self = clang_getCursorSemanticParent Self::new;
        /// What its text stands inside. In C, a struct that is defined in another belongs to the file.
        written_in -> Self = clang_getCursorLexicalParent Self::new;
        /// The declaration that an expression names.
        referenced -> Self = clang_getCursorReferenced Self::new;
        /// The first declaration of the same entity.
        first -> Self = clang_getCanonicalCursor Self::new;
        definition -> Option<Self> = clang_getCursorDefinition Self::if_any;
        /// What a template's instance, or a member of one, was made from.
        pattern -> Option<Self> = clang_getSpecializedCursorTemplate Self::if_any;
        is_definition -> bool = clang_isCursorDefinition is_set;
        is_invalid -> bool = clang_isInvalidDeclaration is_set;
        /// `#pragma pack` leaves one too.
        has_attributes -> bool = clang_Cursor_hasAttrs is_set;
        /// Whether it has no name, not even from a typedef.
        is_unnamed -> bool = clang_Cursor_isAnonymous is_set;
        is_external -> bool = clang_getCursorLinkage (|linkage| linkage == CXLinkage_External);
        is_inline -> bool = clang_Cursor_isFunctionInlined is_set;
        is_inline_namespace -> bool = clang_Cursor_isInlineNamespace is_set;
        is_deprecated -> bool = clang_getCursorAvailability (|state| state == CXAvailability_Deprecated);
        is_deleted -> bool = clang_getCursorAvailability (|state| state == CXAvailability_NotAvailable);
        is_thread_local -> bool = clang_getCursorTLSKind (|kind| kind != CXTLS_None);
        is_hidden -> bool = clang_getCXXAccessSpecifier (|access| matches!(access, CX_CXXPrivate | CX_CXXProtected));
        is_scoped -> bool = clang_EnumDecl_isScoped is_set;
        is_virtual -> bool = clang_CXXMethod_isVirtual is_set;
        is_virtual_base -> bool = clang_isVirtualBase is_set;
        is_defaulted -> bool = clang_CXXMethod_isDefaulted is_set;
        is_copy_constructor -> bool = clang_CXXConstructor_isCopyConstructor is_set;
        is_move_constructor -> bool = clang_CXXConstructor_isMoveConstructor is_set;
        takes_arguments -> bool = clang_Cursor_isMacroFunctionLike is_set;
    }

    pub fn kind(self) -> CXCursorKind {
        self.0.kind
    }

    pub fn is_record(self) -> bool {
        matches!(self.kind(), CXCursor_StructDecl | CXCursor_UnionDecl | CXCursor_ClassDecl)
    }

    pub fn is_enum(self) -> bool {
        self.kind() == CXCursor_EnumDecl
    }

    pub fn is_typedef(self) -> bool {
        matches!(self.kind(), CXCursor_TypedefDecl | CXCursor_TypeAliasDecl)
    }

    pub fn is_expression(self) -> bool {
        // SAFETY: it only compares the number.
        is_set(unsafe { clang_isExpression(self.kind()) })
    }

    pub(super) fn is_in_function_body(self) -> bool {
        let is_function = matches!(
            self.parent().kind(),
            CXCursor_FunctionDecl
                | CXCursor_FunctionTemplate
                | CXCursor_CXXMethod
                | CXCursor_Constructor
                | CXCursor_ConversionFunction
        );
        is_function && self.kind() != CXCursor_ParmDecl
    }

    /// Whether an enum states its integer, as in `enum E : int`. libclang tells that only in how it prints the enum.
    pub fn has_fixed_integer(self) -> bool {
        // SAFETY: the handle borrows its unit, and the policy is freed once, after its last use.
        let printed = unsafe {
            let policy = clang_getCursorPrintingPolicy(self.0);
            let printed = text(clang_getCursorPrettyPrinted(self.0, policy));
            clang_PrintingPolicy_dispose(policy);
            printed
        };
        self.is_scoped() || printed.lines().next().is_some_and(|head| head.contains(" : "))
    }

    pub fn is_in_system_header(self) -> bool {
        // SAFETY: the handle borrows its unit.
        unsafe { clang_Location_isInSystemHeader(clang_getCursorLocation(self.0)) != 0 }
    }

    /// A function's parameters.
    pub fn parameters(self) -> Vec<Self> {
        // SAFETY: the indexes are in range; the count is negative for what is no function.
        unsafe {
            (0..clang_Cursor_getNumArguments(self.0))
                .map(|index| Self::new(clang_Cursor_getArgument(self.0, index as u32)))
                .collect()
        }
    }

    pub fn children(self) -> Vec<Self> {
        extern "C" fn add(child: CXCursor, _: CXCursor, found: CXClientData) -> CXChildVisitResult {
            // SAFETY: `found` is the vector below.
            unsafe { (*found.cast::<Vec<Cursor>>()).push(Cursor::new(child)) };
            CXChildVisit_Continue
        }
        let mut found: Vec<Self> = vec![];
        // SAFETY: the callback ends before this call does.
        unsafe { clang_visitChildren(self.0, add, (&raw mut found).cast()) };
        found
    }

    /// The number that a variable starts with, if the compiler can work it out.
    pub fn evaluate(self) -> Option<Value> {
        // SAFETY: each getter is called for its own kind, and the result is freed once, after the copy.
        unsafe {
            let result = clang_Cursor_Evaluate(self.0);
            if result.is_null() {
                return None;
            }
            let value = match clang_EvalResult_getKind(result) {
                CXEval_Int if is_set(clang_EvalResult_isUnsignedInt(result)) => {
                    Some(Value::Integer(clang_EvalResult_getAsUnsigned(result).into()))
                }
                CXEval_Int => Some(Value::Integer(clang_EvalResult_getAsLongLong(result).into())),
                CXEval_Float => Some(Value::Float(clang_EvalResult_getAsDouble(result))),
                _ => None,
            };
            clang_EvalResult_dispose(result);
            value
        }
    }

    /// The literal that a variable starts with, inside any brackets and implicit conversions.
    pub fn literal(self) -> Option<Self> {
        match self.kind() {
            CXCursor_StringLiteral | CXCursor_CharacterLiteral => Some(self),
            CXCursor_VarDecl | CXCursor_ParenExpr | CXCursor_UnexposedExpr => {
                self.children().into_iter().rfind(|child| child.is_expression())?.literal()
            }
            _ => None,
        }
    }

    /// The bytes of the string of `char` that a variable starts with.
    ///
    /// libclang's own evaluation stops at the first zero, so they are read from the literal as clang prints it: in
    /// ASCII, with an escape for every other byte.
    pub fn string(self) -> Option<Vec<u8>> {
        let spelling = self.literal().filter(|literal| literal.kind() == CXCursor_StringLiteral)?.name();
        unescaped(spelling.trim_start_matches("u8").strip_prefix('"')?.strip_suffix('"')?)
    }
}

/// The bytes of text that clang has written with escapes.
pub fn unescaped(text: &str) -> Option<Vec<u8>> {
    let mut rest = text.as_bytes();
    let mut bytes = vec![];
    loop {
        let (byte, after) = match rest {
            [] => return Some(bytes),
            [b'\\', high @ b'0'..=b'3', middle, low, after @ ..] => {
                ([high, middle, low].iter().fold(0, |byte, digit| byte * 8 + (**digit - b'0')), after)
            }
            [b'\\', letter, after @ ..] => {
                let index = b"abtnvfr\"\\".iter().position(|known| known == letter)?;
                (b"\x07\x08\t\n\x0b\x0c\r\"\\"[index], after)
            }
            [byte, after @ ..] => (*byte, after),
        };
        bytes.push(byte);
        rest = after;
    }
}
