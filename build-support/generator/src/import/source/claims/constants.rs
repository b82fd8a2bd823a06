//! The claims about a macro, a constant variable or the member of an enum that has no name.

use super::equality::{equals, fit};
use super::writer::{ClaimWriter, Spelled, is_private};
use crate::import::clang::Cursor;
use crate::import::select::Declared;
use crate::import::spelling;
use crate::model::{CppName, Item, Primitive, Type, Value};
use clang_sys::{CXCursor_VarDecl, CXType_Pointer};

impl ClaimWriter<'_> {
    pub(super) fn constant(&mut self, item: &Item, of_type: &Type, value: &Value) {
        let is_address = matches!(self.model.resolved(of_type), Type::Pointer { .. } | Type::Callback(_));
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
        let declared = expression.within(format!("decltype({})", name.code));
        let fits =
            match (value, of_type) {
                (Value::Text(_), _) => None,
                // A macro of plain numbers is unsigned in Rust if its value allows, and an enumerator's sign is not its own.
                (_, Type::Primitive(primitive)) if primitive.is_integer() && !is_variable => {
                    let Primitive::Integer { bytes, .. } = primitive.sized(self.target) else { return };
                    Some(declared.within(fit(
                        &declared.code,
                        &format!("cuda_hip_value<cuda_hip_integer<{bytes}, 2>>"),
                    )))
                }
                _ => Some(self.value_fits(&declared, of_type)),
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
}
