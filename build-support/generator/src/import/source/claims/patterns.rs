//! A Rust type as the pattern that `embed/claims.h` holds a C++ type to.

use super::equality::fit;
use super::writer::{ClaimWriter, Spelled};
use crate::model::{Definition, Primitive, Type};

impl ClaimWriter<'_> {
    /// The condition that Rust may have the C++ type `declared` as `of_type`.
    pub(super) fn fits(&mut self, declared: &Spelled, of_type: &Type) -> Spelled {
        let mut is_loose = declared.needs_loose_claim;
        let pattern = self.pattern(of_type, declared, &mut is_loose);
        Spelled { code: fit(&declared.code, &pattern), needs_loose_claim: is_loose }
    }

    /// The same where `declared` is the `decltype` of a value, and so perhaps a reference to its type.
    pub(super) fn value_fits(&mut self, declared: &Spelled, of_type: &Type) -> Spelled {
        let mut is_loose = declared.needs_loose_claim;
        let pattern = format!("cuda_hip_value<{}>", self.pattern(of_type, declared, &mut is_loose));
        Spelled { code: fit(&declared.code, &pattern), needs_loose_claim: is_loose }
    }

    /// `whole` is the C++ type that this is a part of.
    fn pattern(&mut self, of_type: &Type, whole: &Spelled, is_loose: &mut bool) -> String {
        let mut of = |part: &Type| self.pattern(part, whole, is_loose);
        match of_type {
            Type::Nothing | Type::Never => "void".into(),
            Type::Void | Type::Bits(_) => "cuda_hip_unknown".into(),
            Type::Pointer { is_const, to } => {
                format!("cuda_hip_pointer<{}, {}>", u8::from(*is_const), of(to))
            }
            Type::Array { of: element, length } => format!("cuda_hip_array<{}, {length}>", of(element)),
            Type::Flexible(element) => format!("cuda_hip_pointer<2, {}>", of(element)),
            Type::Unaligned(inner) => of(inner),
            Type::Callback(signature) => {
                let parameters: String =
                    signature.parameters.iter().map(|(_, part)| format!(", {}", of(part))).collect();
                format!("cuda_hip_function<{}, {}{parameters}>", signature.is_variadic, of(&signature.result))
            }
            Type::Primitive(primitive) => match primitive.sized(self.target) {
                Primitive::Integer { is_signed, bytes } => {
                    format!("cuda_hip_integer<{bytes}, {}>", u8::from(is_signed))
                }
                Primitive::F32 => "float".into(),
                Primitive::F64 => "double".into(),
                _ => "bool".into(),
            },
            Type::Named(name) => {
                let item = &self.model.items[name];
                if let Definition::Alias(target) = item.definition.own() {
                    return self.pattern(target, whole, is_loose);
                }
                if !self.types.contains_key(name.as_str()) {
                    self.reach(item, whole.within(format!("cuda_hip_leaf<{}>", whole.code)));
                }
                *is_loose |= self.types[name.as_str()].needs_loose_claim;
                self.types[name.as_str()].code.clone()
            }
        }
    }
}
