// The numbers and pointers that a Rust type is made of, with their places.

use super::declared::{Fact, Item};
use super::named::HALVES;
use super::native::NativeKind;
use super::shape::{Shape, is_maybe_uninit, shape};
use super::types::Types;

pub struct Scalar {
    pub offset: usize,
    pub size: usize,
    /// `None` in a record of another crate, whose contents are not known.
    pub is_float: Option<bool>,
    pub is_filler: bool,
    /// It is a pointer to `char`.
    pub is_text: bool,
    /// A value need not give all its bytes: it is in a union or a `MaybeUninit`, or is another crate's record and has padding.
    pub may_be_unset: bool,
}

impl Types<'_> {
    /// Those of a value that lies at `offset`, in the order of their places.
    pub fn scalars(&self, written: &str, offset: usize, size: usize, is_filler: bool) -> Vec<Scalar> {
        let rust = if let Shape::Named(name) = shape(written) { name } else { written };
        let mut scalars = match (shape(rust), self.named.get(rust).map(|item| (item, item.fact))) {
            _ if size == 0 => vec![],
            (Shape::Array { of, length }, _) => {
                let each = size / length.max(1);
                (0..length).flat_map(|at| self.scalars(of, offset + at * each, each, is_filler)).collect()
            }
            (_, Some((_, Fact::Newtype { inner, .. }))) => {
                self.scalars((inner.name)(), offset, size, is_filler)
            }
            (_, Some((item, fact))) if matches!(fact, Fact::Record { .. }) || item.parts().is_some() => {
                self.scalars_of_record(item, offset, is_filler)
            }
            _ => vec![self.scalar(rust, offset, size, is_filler)],
        };
        scalars.iter_mut().for_each(|scalar| scalar.may_be_unset |= is_maybe_uninit(written));
        scalars
    }

    fn scalars_of_record(&self, record: &Item, start: usize, is_filler: bool) -> Vec<Scalar> {
        let of_instance = record.parts().map(Vec::from_iter);
        let (mut scalars, mut places) = (vec![], vec![]);
        for field in of_instance.as_deref().unwrap_or(self.fields_of(record.question)) {
            if let Fact::Field { offset, .. } | Fact::Unnamed { offset, .. } = field.fact {
                let (rust, size) = ((field.of_type.name)(), field.of_type.size);
                scalars.extend(self.scalars(rust, start + offset, size, is_filler || self.is_filler(field)));
                places.extend((size > 0).then_some((offset, offset + size)));
            }
        }
        places.sort();
        let has_union = places.windows(2).any(|pair| pair[1].0 < pair[0].1);
        // A union's value gives only one member, which is enough if each is a scalar that fills it.
        if has_union && scalars.iter().any(|scalar| scalar.size < record.of_type.size || scalar.may_be_unset)
        {
            scalars.iter_mut().for_each(|scalar| scalar.may_be_unset = true);
        }
        scalars.sort_by_key(|scalar| scalar.offset);
        scalars
    }

    fn scalar(&self, rust: &str, offset: usize, size: usize, is_filler: bool) -> Scalar {
        let (is_float, may_be_unset) = match (shape(rust), self.named.get(rust).map(|item| item.fact)) {
            _ if rust.contains("__BindgenBitfieldUnit") => (Some(false), false),
            (Shape::Named(_), Some(Fact::Mention { .. })) => {
                (self.element_is_float(rust), !self.is_dense(rust))
            }
            (Shape::Named(_), fact) => {
                (Some(false), !matches!(fact, Some(Fact::Enum)) && !self.is_dense(rust))
            }
            (shape, _) => (Some(matches!(shape, Shape::Float { .. })), shape == Shape::Other),
        };
        let is_text = matches!(shape(rust), Shape::Pointer { to: "i8" | "u8", .. });
        Scalar { offset, size, is_float, is_filler, is_text, may_be_unset }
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

    /// Of another crate's type, C++ also tells whether it is free of padding.
    fn is_dense(&self, rust: &str) -> bool {
        let mut twins = self
            .named
            .get(rust)
            .copied()
            .into_iter()
            .chain(self.pairs_of(rust))
            .filter_map(|item| self.twin(item));
        HALVES.iter().any(|(half, _)| *half == rust)
            || twins.any(|twin| match twin.kind {
                NativeKind::Record { is_dense, .. } => is_dense || !twin.parts.is_empty(),
                kind => twin.is_integer() || matches!(kind, NativeKind::Float | NativeKind::Pointer { .. }),
            })
    }
}
