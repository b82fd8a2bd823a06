//! The values and types of macros and of constant variables.

#![allow(non_upper_case_globals)]

use super::declarations::sized_integer;
use super::lowering::{Lowered, Lowering};
use crate::import::clang::{self, Cursor};
use crate::import::macros::names_in;
use crate::import::paths::CppPath;
use crate::import::probes::Probe;
use crate::model::{Aggregate, Definition, Primitive, Type, Value};
use clang_sys::*;

/// `None` if a zero inside it would cut a `CStr` short.
fn text(bytes: Vec<u8>) -> Option<Definition> {
    (!bytes.contains(&0)).then_some(Definition::Constant { of_type: Type::Void, value: Value::Text(bytes) })
}

/// The value of a pointer that is null or is cast from a number. libclang evaluates no pointer.
fn address_in(cursor: Cursor) -> Option<i128> {
    let of_type = cursor.of_type().canonical();
    match cursor.kind() {
        CXCursor_GNUNullExpr | CXCursor_CXXNullPtrLiteralExpr => return Some(0),
        _ if !matches!(of_type.kind(), CXType_Pointer | CXType_NullPtr) => {
            return if let Value::Integer(number) = cursor.evaluate()? { Some(number) } else { None };
        }
        CXCursor_VarDecl | CXCursor_ParenExpr | CXCursor_UnexposedExpr | CXCursor_InitListExpr => {}
        CXCursor_CStyleCastExpr | CXCursor_CXXStaticCastExpr | CXCursor_CXXReinterpretCastExpr => {}
        _ => return None,
    }
    let Some(inner) = cursor.children().into_iter().rfind(|child| child.is_expression()) else {
        return (cursor.kind() == CXCursor_InitListExpr).then_some(0);
    };
    // A pointer to a class moves when it becomes one to a base.
    let classes = [of_type, inner.of_type().canonical()].map(|of_type| of_type.pointee().declaration());
    let may_move = classes.iter().all(|class| class.is_record()) && classes[0] != classes[1];
    address_in(inner).filter(|address| *address == 0 || !may_move)
}

impl<'a> Lowering<'a> {
    pub fn constant_of_macro(
        &mut self,
        probe: Probe<'a>,
        expression: &str,
        expansion: &str,
    ) -> Option<Definition> {
        if let Some(bytes) = probe.typed.string() {
            return text(bytes);
        }
        // `__typeof__` hides a typedef's name, which the expression inside it still has.
        let own_type = probe.typed.children().first()?.of_type();
        if let Some(aggregate) = self.aggregate(own_type, probe.typed, expression.into()) {
            return Some(aggregate);
        }
        let (of_type, value) = (self.type_of_constant(own_type)?, probe.value()?);
        let words = names_in(expansion);
        let is_size =
            |word: &&str| ["sizeof", "alignof", "_Alignof", "size_t", "__builtin_offsetof"].contains(word);
        let of_type = match (&value, of_type) {
            // C gives a character the type `int`, and C++ the one that is meant.
            (Value::Integer(-128..=255), _)
                if probe.typed.literal().is_some()
                    && expansion.trim_start_matches(['(', ' ']).starts_with('\'') =>
            {
                Type::Primitive(Primitive::Char)
            }
            // Most plain numbers are flags, which the functions take as `unsigned`.
            (Value::Integer(0..), Type::Primitive(Primitive::Integer { is_signed: true, bytes }))
                if !expansion.contains('\'') && words.is_empty() =>
            {
                Type::integer(false, bytes)
            }
            (_, unsigned) if unsigned == Type::integer(false, 8) && words.iter().any(is_size) => {
                Type::Primitive(Primitive::Usize)
            }
            (_, of_type) => of_type,
        };
        Some(Definition::Constant { of_type, value })
    }

    /// A struct, an array or an integer of 128 bits, whose parts `aggregates` finds later.
    pub fn aggregate(
        &mut self,
        of_type: clang::Type<'a>,
        variable: Cursor<'a>,
        expression: String,
    ) -> Option<Definition> {
        let canonical = of_type.canonical();
        let is_aggregate =
            matches!(canonical.kind(), CXType_ConstantArray | CXType_Record | CXType_Int128 | CXType_UInt128);
        if !is_aggregate
            || canonical.size().is_none_or(|size| size.max(1) > self.context.rules.largest_aggregate)
        {
            return None;
        }
        let of_type = self.value(of_type, variable).ok()?;
        Some(Definition::Constant { of_type, value: Value::Aggregate(Aggregate::of(expression)) })
    }

    pub fn constant(&mut self, variable: Cursor<'a>) -> Lowered<Definition> {
        let constant = variable.of_type().is_read_only().then(|| self.constant_of_variable(variable));
        constant.flatten().ok_or("it is not a constant number or string".into())
    }

    pub fn constant_or_aggregate(&mut self, variable: Cursor<'a>) -> Lowered<Definition> {
        self.constant(variable).or_else(|_| {
            let aggregate = self.aggregate(
                variable.of_type(),
                variable,
                format!("::{}", CppPath::of(variable).qualified),
            );
            aggregate.ok_or("it is too large, or no constant of a type that Rust can have".into())
        })
    }

    fn constant_of_variable(&mut self, variable: Cursor<'a>) -> Option<Definition> {
        // A static member that is not inline has its value in its class, and its definition elsewhere or nowhere.
        let has_value = variable.evaluate().is_some() || variable.string().is_some();
        let variable = if has_value { variable } else { variable.definition()? };
        match variable.string() {
            Some(bytes) if variable.of_type().canonical().kind() != CXType_Bool => text(bytes),
            _ => Some(Definition::Constant {
                of_type: self.type_of_constant(variable.of_type())?,
                value: variable.evaluate().or_else(|| address_in(variable).map(Value::Integer))?,
            }),
        }
    }

    /// `None` for a type that no constant can have. Numbers get Rust's sized types, which need no cast to be used.
    fn type_of_constant(&mut self, of_type: clang::Type<'a>) -> Option<Type> {
        let (written, canonical) = (of_type.as_written(), of_type.canonical());
        let (declaration, size) = (written.declaration(), canonical.size().unwrap_or(0));
        // libclang evaluates only 64 bits.
        if size > 8 || canonical.is_array() || (canonical.kind() == CXType_Record && size > 0) {
            return None;
        }
        if let Some(integer) = declaration.is_typedef().then(|| sized_integer(declaration)).flatten() {
            return Some(integer);
        }
        match (self.spell(written, declaration), canonical.kind()) {
            (Ok(whole @ (Type::Named(_) | Type::Callback(_))), _) => Some(whole),
            (
                Ok(own),
                CXType_Bool | CXType_Char_S | CXType_Char_U | CXType_Float | CXType_Double | CXType_Void,
            ) => Some(own),
            (_, CXType_NullPtr) => Some(Type::pointer(false, Type::Void)),
            (_, CXType_Pointer) => Some(Type::pointer(
                canonical.pointee().is_const(),
                self.type_of_constant(canonical.pointee())?,
            )),
            (Ok(Type::Primitive(_)), _) => Some(Type::integer(self.is_signed(canonical), size)),
            _ => None,
        }
    }
}
