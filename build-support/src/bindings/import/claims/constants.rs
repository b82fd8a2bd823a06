//! The claims about a macro, a constant variable or the member of an enum that has no name.

use super::{Claimant, Spelled, is_private};
use crate::bindings::import::clang::Cursor;
use crate::bindings::import::select::Declared;
use crate::bindings::import::spelling;
use crate::bindings::model::{Aggregate, CppName, Definition, Item, Primitive, Type, Value};
use clang_sys::{CXCursor_VarDecl, CXType_Pointer};

/// The condition that `expression` has this value.
pub fn equals(expression: &str, value: &Value) -> String {
    match value {
        Value::Integer(number @ ..0) => format!("(long long)({expression}) == {}ll - 1", number + 1),
        Value::Integer(number) => format!("(unsigned long long)({expression}) == {number}ull"),
        Value::Float(number) if number.is_nan() => format!("({expression}) != ({expression})"),
        Value::Float(number) if number.is_infinite() => {
            format!("({expression}) == {:?} * __builtin_huge_val()", number.signum())
        }
        Value::Float(number) => format!("({expression}) == {number:e}"),
        Value::Text(bytes) => {
            let literal: String = bytes.iter().map(|byte| format!("\\{byte:03o}")).collect();
            format!("cuda_hip_starts({expression}, \"{literal}\", {})", bytes.len() + 1)
        }
        Value::Aggregate(value) => all_equal(expression, value),
    }
}

/// The same for each part of a struct or an array.
pub fn all_equal(expression: &str, value: &Aggregate) -> String {
    let each = value.in_cpp.iter().map(|(place, part)| equals(&format!("{expression}{place}"), part));
    all_of(&Vec::from_iter(each))
}

/// Compilers limit the depth of an expression, so a long list is joined in halves.
fn all_of(conditions: &[String]) -> String {
    match conditions {
        [] => "true".into(),
        [only] => only.clone(),
        _ => {
            let (first, second) = conditions.split_at(conditions.len() / 2);
            format!("({} && {})", all_of(first), all_of(second))
        }
    }
}

impl Claimant<'_> {
    pub(super) fn constant(&mut self, item: &Item, of_type: &Type, value: &Value) {
        let is_address = matches!(self.resolved(of_type), Type::Pointer { .. } | Type::Callback(_));
        let (name, mut expression) = match &self.declared[&item.name] {
            // A macro of literals alone cannot differ for the host's compiler, and may be one that the standard does not take for
            // a constant, as `~0 << 4` is.
            Declared::Macro { name, is_literal } => (
                CppName::written(name),
                Spelled { code: format!("({name})"), needs_loose_claim: *is_literal },
            ),
            Declared::At(cursor) => {
                let name = spelling::of_value(*cursor);
                let expression = self.value_of(*cursor, &name.code, value);
                (name, expression)
            }
        };
        expression.needs_loose_claim |=
            is_address || of_type.names().iter().any(|name| self.has_private_part(name));
        let is_variable = self.cursor(&item.name).is_some_and(|cursor| cursor.kind() == CXCursor_VarDecl);
        let declared = expression.within(format!("cuda_hip_value<decltype({})>", name.code));
        let fits = match (value, of_type) {
            (Value::Text(_), _) => None,
            // A macro of plain numbers is unsigned in Rust if its value allows, and an enumerator's sign is not its own.
            (_, Type::Primitive(primitive)) if primitive.is_integer() && !is_variable => {
                let Primitive::Integer { bytes, .. } = primitive.sized(self.target) else { return };
                Some(
                    declared
                        .within(format!("cuda_hip_fit<{}, cuda_hip_integer<{bytes}, 2>>()", declared.code)),
                )
            }
            _ => Some(self.fits(&declared, of_type)),
        };
        fits.iter().for_each(|fits| self.claim_of(item, &name, "its type", fits));
        let mut condition = equals(&expression.code, value);
        if let (Value::Integer(number), Type::Primitive(_)) = (value, of_type) {
            // The comparison alone would take -1 for the largest unsigned number.
            condition += &format!(" && ({} < 0) == {}", expression.code, *number < 0);
        }
        self.claim_of(item, &name, "its value", &expression.within(condition).known());
    }

    /// What stands for the value of a variable or an enumerator in a claim.
    fn value_of(&self, declaration: Cursor, name: &str, value: &Value) -> Spelled {
        let words = String::from_utf8_lossy(self.text_of(declaration));
        let is_constexpr =
            words.split(|c: char| !c.is_alphanumeric() && c != '_').any(|word| word == "constexpr");
        let is_private = is_private(declaration) || !(is_constexpr || matches!(value, Value::Integer(_)));
        // nvcc does not know the value of a pointer that is only `const`, so the claim repeats what it starts with.
        let initialiser = (declaration.children().into_iter().rfind(|child| child.is_expression()))
            .filter(|_| !is_constexpr && declaration.of_type().canonical().kind() == CXType_Pointer);
        let code = initialiser.map_or(name.into(), |initialiser| {
            let text = String::from_utf8_lossy(self.text_of(initialiser));
            let lines = text.lines().filter(|line| !line.starts_with('#'));
            format!("(decltype({name}))({})", Vec::from_iter(lines).join(" "))
        });
        Spelled { code, needs_loose_claim: is_private }
    }

    fn text_of(&self, cursor: Cursor) -> &[u8] {
        self.text.get(cursor.start().offset..cursor.end().offset).unwrap_or_default()
    }

    fn resolved<'b>(&'b self, of_type: &'b Type) -> &'b Type {
        let Type::Named(name) = of_type else { return of_type };
        if let Definition::Alias(target) = self.model.items[name].definition.own() {
            self.resolved(target)
        } else {
            of_type
        }
    }
}
