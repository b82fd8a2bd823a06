// Whether a record that has C++'s layout also goes in C++'s registers. Rust counts a field that is only filler, and C++
// counts neither padding nor an empty member.

use super::declared::{Fact, Item};
use super::native::{Native, NativeKind};
use super::shape::{Shape, shape};
use super::types::Types;

pub struct Scalar {
    pub offset: usize,
    pub size: usize,
    /// `None` in a record of another crate, whose contents are not known.
    is_float: Option<bool>,
    pub is_filler: bool,
    /// It is a pointer to `char`.
    pub is_text: bool,
}

impl Types<'_> {
    pub fn changes_registers(&self, rust: &str, native: &Native) -> bool {
        // Windows goes by the size alone, and no convention has registers for more than four `double`s.
        if cfg!(all(windows, target_arch = "x86_64"))
            || native.size > 32
            || !matches!(native.kind, NativeKind::Record { .. })
        {
            return false;
        }
        let mut scalars = Vec::new();
        self.add_scalars(rust, 0, native.size, native.is_empty(), &mut scalars);
        if cfg!(target_arch = "aarch64") {
            // A record of nothing but floats has registers of its own.
            return scalars.iter().any(|scalar| scalar.is_filler)
                && scalars.iter().all(|scalar| scalar.is_float == Some(true));
        }
        // System V gives each eight bytes an integer register if any of them is an integer, and none if all are padding.
        let is_changed = |start: usize| {
            let inside = || {
                scalars
                    .iter()
                    .filter(|scalar| scalar.offset < start + 8 && scalar.offset + scalar.size > start)
            };
            let has =
                |is_float| inside().any(|scalar| !scalar.is_filler && scalar.is_float == Some(is_float));
            !has(false)
                && inside().any(|scalar| scalar.is_filler && !(has(true) && scalar.is_float == Some(true)))
        };
        native.size <= 16 && (0..native.size).step_by(8).any(is_changed)
    }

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
