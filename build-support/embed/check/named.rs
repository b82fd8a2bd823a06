// Whether a Rust type that has a name may stand for a C++ type: a struct, an enum, an instance, or another crate's type.

use super::declared::{Fact, Item};
use super::native::{Native, NativeKind};
use super::shape::{Shape, last_segment, shape};
use super::types::{Types, Verdict, require};

/// The `half` crate's types, with the vendors' names for the same formats. Neither side declares the other.
pub const HALVES: [(&str, &str); 4] = [
    ("half::binary16::f16", "__half"),
    ("half::bfloat::bf16", "__nv_bfloat16"),
    ("half::bfloat::bf16", "hip_bfloat16"),
    ("half::bfloat::bf16", "__hip_bfloat16"),
];

/// How the report of a type that needs `same_type` starts.
pub const UNPAIRED: &str = "A type of another crate";

/// Two instances that are being compared, and those whose field has led to them.
pub struct Enclosing<'a> {
    rust: &'a str,
    native: &'a Native,
    outer: Option<&'a Enclosing<'a>>,
}

impl Types<'_> {
    pub fn named_agrees(&self, rust: &str, native: &Native, is_behind_pointer: bool) -> Verdict {
        let is_namesake =
            last_segment(rust) == last_segment(native.name) || HALVES.contains(&(rust, native.name));
        // Another crate's alias has led here, and that crate answers for its own types.
        let Some(item) = self.named.get(rust) else {
            return if is_namesake {
                Ok(())
            } else {
                Err(self.unpaired(rust, rust, native).unwrap_or_default())
            };
        };
        if let Some(parts) = item.parts() {
            return self.instance_agrees(rust, item, parts, native);
        }
        let twin = self.twin(item);
        let is_same = twin.map_or(is_namesake, |twin| std::ptr::eq(twin, native));
        let is_loose = !self.is_exact;
        match item.fact {
            Fact::Opaque if is_behind_pointer => return require(is_same || is_loose),
            Fact::Newtype { inner, .. } if !is_same && (is_loose || twin.is_none()) => {
                return self.agree((inner.name)(), native);
            }
            _ if (self.is_skipped)(item.name) => {}
            Fact::RustOnly(reason) | Fact::Unchecked(reason) => return Err(reason.into()),
            Fact::Mention { .. }
                if !self.is_generated && rust.split("::").next() == module_path!().split("::").next() =>
            {
                return Err("give `rust` the file that declares it".into());
            }
            Fact::Record { .. } | Fact::Enum | Fact::Newtype { .. } if is_same => return Ok(()),
            _ if is_same && is_behind_pointer && item.of_type.size == 0 => return Ok(()),
            _ if is_same => {}
            Fact::Enum => {
                require(is_loose && native.is_integer())?;
                self.may_hold_fewer_values()?;
            }
            _ => {
                let unpaired = match item.fact {
                    Fact::Mention { written, .. } => self.unpaired(rust, written, native),
                    _ => None,
                };
                let reason = match self.pairs_of(rust).next() {
                    Some(_) => "`same_type` pairs it with another type",
                    None => "C++ has no type of the Rust name to compare it by",
                };
                let twin = twin.ok_or(unpaired.unwrap_or(reason.into()))?;
                let is_made_alike = matches!(
                    (twin.kind, native.kind),
                    (NativeKind::Record { .. }, NativeKind::Record { .. })
                ) && !twin.parts.is_empty()
                    && twin.parts == native.parts;
                require(is_loose && (is_made_alike || (twin.is_integer() && native.is_integer())))?;
                let is_moved = |(at, field): (usize, &&str)| {
                    native.fields.get(at) != Some(field) && native.fields.contains(field)
                };
                if let Some((_, field)) = twin.fields.iter().enumerate().find(|field| is_moved(*field)) {
                    return Err(format!("`{field}` is in another place"));
                }
            }
        }
        same_layout(item, native)
    }

    pub fn are_paired(&self, rust: &str, native: &Native) -> bool {
        let rust = if let Shape::Named(name) = shape(rust) { name } else { rust };
        self.pairs_of(rust).any(|pair| self.twin(pair).is_some_and(|twin| std::ptr::eq(twin, native)))
    }

    pub fn pairs_of(&self, rust: &str) -> impl Iterator<Item = &'static Item> {
        Vec::from_iter(self.pairs.iter().copied().filter(|pair| (pair.of_type.name)() == rust)).into_iter()
    }

    /// The report of another crate's type that has no pair. One that has is simply wrong here.
    fn unpaired(&self, rust: &str, written: &str, native: &Native) -> Option<String> {
        let may_be_paired = !self.is_generated && native.size > 0 && self.pairs_of(rust).next().is_none();
        let line = format!(".same_type({written:?}, {:?})", native.name);
        may_be_paired.then(|| {
            format!("{UNPAIRED}, `{written}`, stands for {}. If they are one type, add `{line}`", native.name)
        })
    }

    /// `parts` has the fields of `item`, which is an instance of a generic struct.
    fn instance_agrees(&self, rust: &str, item: &Item, parts: &[Item], native: &Native) -> Verdict {
        let (ours, theirs) = (template_of(rust), template_of(native.name));
        // bindgen joins a name to its namespaces.
        require([last_segment(theirs), &theirs.replace("::", "_")].contains(&last_segment(ours)))?;
        same_layout(item, native)?;
        let mut enclosing = std::iter::successors(self.instances, |instance| instance.outer);
        let is_met_again =
            enclosing.any(|instance| instance.rust == rust && std::ptr::eq(instance.native, native));
        if is_met_again || native.kind == NativeKind::Incomplete || (self.is_skipped)(ours) {
            return Ok(());
        }
        if native.differs_on_device {
            return Err("a GPU sees another layout than the host does".into());
        }
        let instance = Enclosing { rust, native, outer: self.instances };
        let inside = Types { instances: Some(&instance), handles: 0, is_from_rust: false, ..*self };
        let mut found = vec![];
        for field in parts {
            let (Fact::Field { offset, .. }, name) = (field.fact, field.name) else { continue };
            let Some(member) =
                native.members.iter().map(|member| &self.unit.types[*member]).find(|it| it.name == name)
            else {
                if name.starts_with('_') {
                    continue;
                } else {
                    return Err(format!("C++ has no public field `{name}`"));
                }
            };
            if offset != member.size {
                return Err(format!("`{name}` is at {offset} and at {}", member.size));
            }
            let mut faults = vec![];
            inside.compare(&format!("`{name}`"), (field.of_type.name)(), self.part(member, 0), &mut faults);
            faults.into_iter().next().map_or(Ok(()), Err)?;
            found.push(field);
        }
        let has_padding = found.iter().map(|field| field.of_type.size).sum::<usize>() < native.size;
        match native.has_more_fields_than(found.iter().map(|field| field.name)).filter(|_| has_padding) {
            Some(true) => Err("C++ has more fields".into()),
            None if has_padding => Err("its padding may hide a field".into()),
            _ => Ok(()),
        }
    }
}

/// A type's path without its arguments.
fn template_of(name: &str) -> &str {
    name.split('<').next().unwrap_or(name)
}

fn same_layout(item: &Item, native: &Native) -> Verdict {
    match (item.of_type.size, item.of_type.alignment) {
        _ if native.kind == NativeKind::Incomplete => Ok(()),
        (size, _) if size != native.size => Err(format!("of {size} and of {} bytes", native.size)),
        (_, alignment) if alignment != native.alignment => {
            Err(format!("aligned to {alignment} and to {}", native.alignment))
        }
        _ => Ok(()),
    }
}
