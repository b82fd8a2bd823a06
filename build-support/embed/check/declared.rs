// What rustc says of the declarations, in the tables that the build script writes into the test.

use std::any::{Any, TypeId};

#[derive(Clone, Copy)]
pub struct Rust {
    pub name: fn() -> &'static str,
    pub size: usize,
    pub alignment: usize,
}

pub const fn of<T>() -> Rust {
    Rust { name: std::any::type_name::<T>, size: size_of::<T>(), alignment: align_of::<T>() }
}

pub const fn of_value<T>(_: &T) -> Rust {
    of::<T>()
}

/// The type of a function. The closure is never called, so the program does not import the function.
pub const fn of_result<T>(_: &impl FnOnce() -> T) -> Rust {
    of::<T>()
}

/// The value that has this byte throughout.
///
/// # Safety
/// Those bytes must be a valid `T`.
pub unsafe fn filled<T>(byte: u8) -> T {
    let mut value = std::mem::MaybeUninit::<T>::uninit();
    // SAFETY: the write covers exactly the value.
    unsafe {
        value.as_mut_ptr().write_bytes(byte, 1);
        value.assume_init()
    }
}

/// # Safety
/// `T` must have at least one byte, and no padding.
pub unsafe fn has_top_bit<T>(value: T) -> bool {
    // SAFETY: the last byte is part of the value. It is the top one, because every target is little-endian.
    unsafe { *(&raw const value).cast::<u8>().add(size_of::<T>() - 1) >= 0x80 }
}

/// What tells a type from every other. Its name does not, since Rust promises nothing about that.
pub type Identity = fn() -> TypeId;

pub const fn identity<T: 'static>() -> Identity {
    TypeId::of::<T>
}

pub const fn newtype<Own: 'static, Inner: 'static>() -> Fact {
    Fact::Newtype { inner: of::<Inner>(), identities: [identity::<Own>(), identity::<Inner>()] }
}

/// A module's items, in parts.
pub type Table = &'static [&'static [Item]];

pub const fn item(name: &'static str, question: usize, of_type: Rust, fact: Fact) -> Item {
    Item { name, question, of_type, fact }
}

// These three shorten the commonest rows, because rustc's memory grows with the length of each.

pub const fn typed<T>(name: &'static str, question: usize, fact: Fact) -> Item {
    item(name, question, of::<T>(), fact)
}

pub const fn record<T>(name: &'static str, question: usize, count: usize) -> Item {
    item(name, question, of::<T>(), Fact::Record { count })
}

pub const fn field<T>(name: &'static str, question: usize, record: usize, offset: usize) -> Item {
    item(name, question, of::<T>(), Fact::Field { record, offset })
}

pub const fn mention<T>(name: &'static str, question: usize, written: &'static str, parts: Parts) -> Item {
    item(name, question, of::<T>(), Fact::Mention { written, parts })
}

pub type Parts = fn() -> Option<&'static [Item]>;

/// A generic struct of the checked files.
pub trait Generic {
    /// Its fields, and the mentions of the instances in those.
    fn parts() -> &'static [Item];
}

/// `Probe::<T>::NEW.parts()` compiles for any type, because a method whose bound does not hold is sought behind `Deref`.
pub struct Probe<T: ?Sized>(std::marker::PhantomData<T>);

pub struct NotGeneric;

impl<T: ?Sized> Probe<T> {
    pub const NEW: Self = Self(std::marker::PhantomData);
}

impl<T: Generic> Probe<T> {
    pub fn parts(&self) -> Option<&'static [Item]> {
        Some(T::parts())
    }
}

impl<T: ?Sized> std::ops::Deref for Probe<T> {
    type Target = NotGeneric;

    fn deref(&self) -> &NotGeneric {
        &NotGeneric
    }
}

impl NotGeneric {
    pub fn parts(&self) -> Option<&'static [Item]> {
        None
    }
}

pub struct Item {
    pub name: &'static str,
    /// The number of what C++ was asked about it.
    pub question: usize,
    pub of_type: Rust,
    pub fact: Fact,
}

impl Item {
    /// The fields and the mentions in an instance of a generic struct.
    pub fn parts(&self) -> Option<&'static [Item]> {
        if let Fact::Mention { parts, .. } = self.fact { parts() } else { None }
    }
}

#[derive(Clone, Copy)]
pub enum Symbol {
    Named(&'static str),
    /// Rust defines the function, for C++ to call.
    Defined(&'static str),
    /// The function is inline in C++, so it has no symbol: Rust has its body, or a compiled wrapper.
    Inline,
    /// Another crate has it in Rust, with Rust's calling convention, so that it can be `const`.
    Constructor,
    /// Another crate's function, whose type's name ends with its symbol.
    Of(Rust),
}

#[derive(Clone, Copy)]
pub enum Fact {
    Function(Symbol),
    Variable {
        symbol: &'static str,
        is_mutable: bool,
    },
    /// `is_flag` tells whether it is a macro of plain numbers, if the check has read a vendor's macros.
    Constant {
        value: &'static dyn Any,
        is_flag: Option<bool>,
    },
    Alias,
    /// A struct or union with fields. `count` is the question about their number, or 0.
    Record {
        count: usize,
    },
    /// A struct or enum with no contents, which stands behind a handle.
    Opaque,
    /// A Rust enum with no fields.
    Enum,
    /// `repr(transparent)`.
    Newtype {
        inner: Rust,
        /// Its own, and that of what it holds.
        identities: [Identity; 2],
    },
    /// `record` is the question about the record that has it.
    Field {
        record: usize,
        offset: usize,
    },
    /// A field that bindgen has added: the storage of bit fields, or filler.
    Unnamed {
        record: usize,
        offset: usize,
        is_filler: bool,
    },
    /// `fill` sets the field of a zeroed record to the value that has this byte throughout, which must be a valid one of the type
    /// `of_value`. It tells whether the field then reads as negative. `declared` is the question about its type.
    Bits {
        declared: usize,
        /// The question about the record with zero in the field. Its other fields may have initialisers.
        cleared: usize,
        of_value: Identity,
        fill: unsafe fn(*mut u8, u8) -> Option<bool>,
    },
    /// A type that the file uses and does not declare, with its spelling there. An instance of a generic struct has `parts`.
    Mention {
        written: &'static str,
        parts: Parts,
    },
    /// A type that `same_type` names. The question is about its type in C++.
    Paired,
    /// A type that C has no equivalent of, for this reason. It is a fault only where it is used.
    RustOnly(&'static str),
    Unchecked(&'static str),
}
