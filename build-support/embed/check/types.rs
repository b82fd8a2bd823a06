// Whether a Rust type may stand for a C++ type. Every rule about that is here, or for a type that has a name, in named.rs.

use super::declared::Item;
use super::named::{Enclosing, UNPAIRED};
use super::native::{Native, NativeKind, Unit};
use super::shape::{Shape, shape, short};
use std::collections::HashMap;

#[derive(Clone, Copy)]
pub struct Types<'a> {
    pub unit: &'a Unit,
    pub is_exact: bool,
    pub is_generated: bool,
    /// The bindings must have all of a vendor's header.
    pub is_whole: bool,
    /// The item that declares or mentions each named Rust type.
    pub named: &'a HashMap<String, &'static Item>,
    /// The fields of each record, by the question about it.
    pub fields: &'a HashMap<usize, Vec<&'static Item>>,
    pub is_skipped: &'a dyn Fn(&str) -> bool,
    pub pairs: &'a [&'static Item],
    /// The instances of generic structs that are being compared, which their own fields may point to.
    pub instances: Option<&'a Enclosing<'a>>,
    /// As in `Answer`, for the item at hand.
    pub handles: u64,
    /// Only Rust makes the value at hand, so its type may allow fewer values than C++'s does.
    pub is_from_rust: bool,
}

const FEWER_VALUES: &str = "C++ may give it a value that the Rust type cannot hold";

/// Which side calls a function. A pointer to one may be called by either.
#[derive(Clone, Copy, PartialEq)]
pub enum Caller {
    Rust,
    Cpp,
    Either,
}

/// Why two types differ, if that is not plain from their names.
pub type Verdict = Result<(), String>;

pub fn require(holds: bool) -> Verdict {
    if holds { Ok(()) } else { Err(String::new()) }
}

impl<'a> Types<'a> {
    pub fn fields_of(&self, record: usize) -> &'a [&'static Item] {
        self.fields.get(&record).map_or(&[], Vec::as_slice)
    }

    pub fn part(&self, native: &Native, index: usize) -> &'a Native {
        &self.unit.types[native.parts[index]]
    }

    pub fn fault(&self, place: &str, rust: impl std::fmt::Display, native: impl std::fmt::Display) -> String {
        format!("{place}: {rust} in Rust, {native} in {}", self.unit.side)
    }

    /// Adds a fault for each difference. A function has one for each of its parts.
    pub fn compare(&self, place: &str, rust: &str, native: &Native, faults: &mut Vec<String>) {
        self.compare_called_by(Caller::Either, place, rust, native, faults)
    }

    pub fn compare_called_by(
        &self,
        caller: Caller,
        place: &str,
        rust: &str,
        native: &Native,
        faults: &mut Vec<String>,
    ) {
        let function = match native.kind {
            NativeKind::Pointer { .. } => self.part(native, 0),
            _ => native,
        };
        let (
            Shape::Function { abi, parameters, is_variadic, result },
            NativeKind::Function { abi: theirs, is_variadic: has_dots },
        ) = (shape(rust), function.kind)
        else {
            faults.extend(self.agree(rust, native).err().map(|reason| match reason.as_str() {
                "" => self.fault(place, short(rust), native.name),
                // It has no place, so that it is reported once.
                _ if reason.starts_with(UNPAIRED) => reason,
                _ => format!("{} ({reason})", self.fault(place, short(rust), native.name)),
            }));
            return;
        };
        if abi != theirs {
            faults.push(self.fault(&format!("{place}, calling convention"), abi, theirs));
        }
        let count =
            |fixed: usize, is_variadic| format!("{fixed}{}", if is_variadic { " and `...`" } else { "" });
        let (ours, theirs) =
            (count(parameters.len(), is_variadic), count(function.parts.len() - 1, has_dots));
        if ours != theirs {
            faults.push(self.fault(&format!("{place}, parameters"), ours, theirs));
        }
        let is_in_step = parameters.len() + 1 == function.parts.len();
        for (index, rust) in [result].iter().chain(parameters.iter().filter(|_| is_in_step)).enumerate() {
            let place =
                if index == 0 { format!("{place}, result") } else { format!("{place}, parameter {index}") };
            let native = self.part(function, index);
            // A kernel's parameters are copied as bytes, whatever their constructors.
            if !place.starts_with("kernel ") {
                if matches!(native.kind, NativeKind::Record { is_trivial: false, .. }) {
                    faults.push(self.fault(
                        &place,
                        "a value",
                        format!("a hidden pointer to {}", native.name),
                    ));
                } else if (index > 0 || !native.is_empty()) && self.changes_registers(rust, native) {
                    let reason = " (Rust counts filler or an empty member, so the two use other registers)";
                    faults.push(self.fault(&place, short(rust), native.name) + reason);
                }
            }
            let handles = if self.handles >> index.min(63) & 1 == 1 { u64::MAX } else { 0 };
            let is_from_rust = caller == if index == 0 { Caller::Cpp } else { Caller::Rust };
            Self { handles, is_from_rust, ..*self }.compare(&place, rust, native, faults);
        }
    }

    pub fn agree(&self, rust: &str, native: &Native) -> Verdict {
        let is_loose = !self.is_exact;
        match (shape(rust), native.kind) {
            _ if self.are_paired(rust, native) => Ok(()),
            (Shape::Named(name), _) => self.named_agrees(name, native, false),
            (Shape::Other, _) => Err("C has no such type".into()),
            (_, NativeKind::Other) => Err("the check does not know this C++ type".into()),
            (Shape::Nothing, NativeKind::Void) | (Shape::Bool, NativeKind::Bool) => Ok(()),
            // `c_void` outside a pointer is right only for an alias of `void`.
            (Shape::Void, NativeKind::Void) => Ok(()),
            (Shape::Float { size }, NativeKind::Float) => require(size == native.size),
            (Shape::Integer { size, is_signed }, NativeKind::Integer { is_signed: theirs }) => {
                require(size == native.size && (is_loose || is_signed == theirs))
            }
            (_, NativeKind::Record { .. })
                if rust.contains("::atomic::Atomic")
                    && native.name.contains("atomic<")
                    && !rust.starts_with(['*', '&']) =>
            {
                require(match shape(rust) {
                    Shape::Integer { size, .. } => {
                        size == native.size
                            && !native.name.contains("float")
                            && !native.name.contains("double")
                    }
                    Shape::Bool => native.size == 1,
                    _ => native.name.contains('*'),
                })
            }
            (Shape::Integer { .. }, NativeKind::Enum) if !self.is_generated => {
                self.agree(rust, self.part(native, 0))
            }
            (Shape::Bool, _) => {
                require(is_loose && native.is_integer() && native.size == 1)?;
                self.may_hold_fewer_values()
            }
            (Shape::Integer { size, .. }, NativeKind::Bool | NativeKind::Pointer { .. }) => {
                require(is_loose && size == native.size)
            }
            (Shape::Pointer { .. }, NativeKind::Integer { .. }) => {
                require(is_loose && self.handles != 0 && native.size == size_of::<usize>())
            }
            (Shape::Pointer { is_const, to }, NativeKind::Pointer { is_const: theirs }) => {
                require(is_loose || is_const == theirs)?;
                Self { is_from_rust: self.is_from_rust && theirs, ..*self }
                    .pointee_agrees(to, self.part(native, 0))
            }
            (Shape::Function { .. }, NativeKind::Pointer { .. })
                if self.part(native, 0).kind == NativeKind::Void =>
            {
                require(is_loose)
            }
            (Shape::Function { .. }, NativeKind::Pointer { .. })
                if matches!(self.part(native, 0).kind, NativeKind::Function { .. }) =>
            {
                let mut faults = Vec::new();
                self.compare("callback", rust, native, &mut faults);
                faults.into_iter().next().map_or(Ok(()), Err)
            }
            (Shape::Array { of, length }, NativeKind::Array) if self.is_exact => {
                let element = self.part(native, 0);
                require(length * element.size == native.size)?;
                self.agree(of, element)
            }
            (Shape::Array { .. }, _) | (_, NativeKind::Array | NativeKind::Record { .. }) if is_loose => {
                self.elements_agree(rust, native)
            }
            _ => require(false),
        }
    }

    pub fn may_hold_fewer_values(&self) -> Verdict {
        if self.is_from_rust { Ok(()) } else { Err(FEWER_VALUES.into()) }
    }

    /// Arrays and structs of one scalar are the same if they hold the same elements, and one side only joins rows of the other.
    fn elements_agree(&self, mut rust: &str, native: &Native) -> Verdict {
        // Each side's rows, by the number that make up the whole.
        let (mut our_rows, mut their_rows) = (vec![], vec![]);
        let (mut count, mut element) = (1, native);
        while let Shape::Array { of, length } = shape(rust) {
            our_rows.push(count);
            (rust, count) = (of, count * length);
        }
        let rows_of = |row: &Native| native.size / row.size.max(1);
        while element.kind == NativeKind::Array {
            their_rows.push(rows_of(element));
            element = self.part(element, 0);
        }
        if matches!(element.kind, NativeKind::Record { .. }) && !matches!(shape(rust), Shape::Named(_)) {
            require(!element.parts.is_empty())?;
            their_rows.push(rows_of(element));
            element = self.part(element, 0);
            if element.alignment != native.alignment {
                return Err(format!("aligned to {} and to {}", element.alignment, native.alignment));
            }
        }
        require(count * element.size == native.size)?;
        let is_among = |some: &[usize], all: &[usize]| some.iter().all(|rows| all.contains(rows));
        if count > 0 && !is_among(&our_rows, &their_rows) && !is_among(&their_rows, &our_rows) {
            return Err("their rows have other lengths".into());
        }
        self.agree(rust, element)
    }

    fn pointee_agrees(&self, rust: &str, native: &Native) -> Verdict {
        let is_unread = matches!(native.kind, NativeKind::Void | NativeKind::Incomplete);
        match shape(rust) {
            _ if self.are_paired(rust, native) => Ok(()),
            Shape::Void | Shape::Nothing if !self.is_exact => Ok(()),
            // A struct of the C library's, such as `FILE`, is no part of any bindings, so they point to it as `void`.
            // A field points so to what Rust has no type for, too.
            Shape::Void => require(
                native.kind == NativeKind::Void
                    || (self.is_generated && (self.is_unbound_record(native) || self.is_beyond_rust(native))),
            ),
            _ if is_unread && !self.is_exact => Ok(()),
            Shape::Named(name) => self.named_agrees(name, native, true),
            Shape::Array { of, .. } if !self.is_exact && self.agree(of, native).is_ok() => Ok(()),
            _ => self.agree(rust, native),
        }
    }

    pub fn twin(&self, item: &Item) -> Option<&'a Native> {
        self.unit.answers[item.question].as_ref().ok().map(|answer| &self.unit.types[answer.of_type])
    }

    fn is_unbound_record(&self, native: &Native) -> bool {
        matches!(native.kind, NativeKind::Record { .. } | NativeKind::Incomplete)
            && !self.named.values().any(|item| self.twin(item).is_some_and(|twin| std::ptr::eq(twin, native)))
    }

    /// Whether it is a type such as `long double`, or a callback that may take or return what Rust cannot.
    fn is_beyond_rust(&self, native: &Native) -> bool {
        let mut parts = (0..native.parts.len()).map(|index| self.part(native, index));
        match native.kind {
            NativeKind::Other => true,
            NativeKind::Float => native.size > 8,
            NativeKind::Function { .. } => {
                parts.any(|part| matches!(part.kind, NativeKind::Record { .. }) || self.is_beyond_rust(part))
            }
            _ => parts.any(|part| self.is_beyond_rust(part)),
        }
    }
}
