// The numbers and pointers that a Rust type is made of, with their places.

use super::declared::{Fact, Item};
use super::native::NativeKind;
use super::shape::{Shape, shape};
use super::types::Types;

pub struct Scalar {
    pub offset: usize,
    pub size: usize,
    /// `None` in a record of another crate, whose contents are not known.
    pub is_float: Option<bool>,
    pub is_filler: bool,
    /// It is a pointer to `char`.
    pub is_text: bool,
}

impl Types<'_> {
    pub fn add_scalars(
        &self,
        rust: &str,
        offset: usize,
        size: usize,
        is_filler: bool,
        scalars: &mut Vec<Scalar>,
    ) {
        let rust = if let Shape::Named(name) = shape(rust) { name } else { rust };
        let is_float = match (shape(rust), self.named.get(rust).map(|item| (item.fact, item.question))) {
            _ if size == 0 => return,
            (Shape::Array { of, length }, _) => {
                let each = size / length.max(1);
                return (0..length)
                    .for_each(|at| self.add_scalars(of, offset + at * each, each, is_filler, scalars));
            }
            (_, Some((Fact::Newtype { inner, .. }, _))) => {
                return self.add_scalars((inner.name)(), offset, size, is_filler, scalars);
            }
            (_, Some((fact, record)))
                if matches!(fact, Fact::Record { .. }) || self.named[rust].parts().is_some() =>
            {
                let of_instance = self.named[rust].parts().map(Vec::from_iter);
                for field in of_instance.as_deref().unwrap_or(self.fields_of(record)) {
                    let (Fact::Field { offset: own, .. } | Fact::Unnamed { offset: own, .. }) = field.fact
                    else {
                        continue;
                    };
                    let is_filler = is_filler || self.is_filler(field);
                    self.add_scalars(
                        (field.of_type.name)(),
                        offset + own,
                        field.of_type.size,
                        is_filler,
                        scalars,
                    );
                }
                return;
            }
            (Shape::Named(_), Some((Fact::Mention { .. }, _))) if !rust.contains("__BindgenBitfieldUnit") => {
                self.element_is_float(rust)
            }
            (shape, _) => Some(matches!(shape, Shape::Float { .. })),
        };
        let is_text = matches!(shape(rust), Shape::Pointer { to: "i8" | "u8", .. });
        scalars.push(Scalar { offset, size, is_float, is_filler, is_text });
    }

    fn is_filler(&self, field: &Item) -> bool {
        match (field.fact, self.twin(field)) {
            (Fact::Unnamed { is_filler, .. }, _) => is_filler,
            // The field of an instance has no question.
            _ if field.question == 0 => field.name.starts_with('_'),
            (_, Some(native)) => native.is_empty(),
            // A compilation for the per-thread mode is asked about no field.
            (_, None) => !self.is_generated && !(self.is_skipped)(field.name),
        }
    }

    /// Of another crate's type, C++ tells whether it is an enum or a vector.
    fn element_is_float(&self, rust: &str) -> Option<bool> {
        let twin = self.twin(self.named[rust])?;
        (!twin.parts.is_empty()).then(|| self.part(twin, 0).kind == NativeKind::Float)
    }
}
