//! The forms that enums are written in.
//!
//! Paths are whole and names start with `__`, because a header may have its own `None` or `value`.

use core::fmt;

/// What a GPU library's functions return, for code that is generic over several libraries.
///
/// Every status of the CUDA and HIP crates has it, and so has that of a crate made with `Bindings`.
pub trait Status: Copy + Eq + core::hash::Hash + core::error::Error + Send + Sync + 'static {
    /// `Ok` for success, and otherwise `Err` with this status.
    fn result(self) -> Result<(), Self>;

    /// The header's first name for this value. A newer library may return values that have none.
    fn name(self) -> Option<&'static str>;
}

/// The first name that `value` has among an enum's members.
pub const fn name_of(value: i128, members: &[(i128, &'static str)]) -> Option<&'static str> {
    let mut index = 0;
    while index < members.len() {
        if members[index].0 == value {
            return Some(members[index].1);
        }
        index += 1;
    }
    None
}

pub fn name_or_number(
    name: Option<&str>,
    number: &dyn fmt::Debug,
    f: &mut fmt::Formatter<'_>,
) -> fmt::Result {
    if let Some(name) = name { f.pad(name) } else { number.fmt(f) }
}

/// A newtype with its members under it and, unless it is `scoped`, beside it.
#[macro_export]
macro_rules! newtype {
    ($(#$attribute:tt)* $name:ident($integer:ty) { $($(#$doc:tt)* $member:ident = $value:literal,)* }) => {
        $crate::newtype! { $(#$attribute)* $name($integer) scoped { $($(#$doc)* $member = $value,)* } }
        $($(#$doc)* pub const $member: $name = $name($value);)*
    };
    ($(#$attribute:tt)* $name:ident($integer:ty) scoped { $($(#$doc:tt)* $member:ident = $value:literal,)* }) => {
        $(#$attribute)*
        #[repr(transparent)]
        #[derive(PartialEq, Hash)]
        pub struct $name(pub $integer);

        // These traits are written out because deriving them for every enum takes rustc longer.
        impl ::core::cmp::Eq for $name {}
        impl ::core::marker::Copy for $name {}

        impl ::core::clone::Clone for $name {
            #[inline]
            fn clone(&self) -> Self {
                *self
            }
        }

        impl ::core::default::Default for $name {
            #[inline]
            fn default() -> Self {
                Self(0)
            }
        }

        impl $name {
            $($(#$doc)* pub const $member: Self = Self($value);)*

            /// The header's first name for this value. A newer library may return values that have none.
            #[inline]
            pub const fn name(self) -> ::core::option::Option<&'static str> {
                $crate::name_of(self.0 as _, &[$(($value, stringify!($member))),*])
            }
        }

        impl ::core::fmt::Debug for $name {
            #[inline]
            fn fmt(&self, __f: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {
                $crate::name_or_number(self.name(), &self.0, __f)
            }
        }
    };
}

/// A header does not say which of its enums are flags, so as in C any can be combined.
#[macro_export]
macro_rules! enumeration {
    ($(#$attribute:tt)* $name:ident($integer:ident) $($members:tt)+) => {
        $crate::newtype! { $(#$attribute)* $name($integer) $($members)+ }
        $crate::into_integers! { $name($integer) }

        impl $name {
            /// Whether every bit of `flags` is set in this.
            #[inline]
            pub const fn contains(self, __flags: Self) -> bool {
                self.0 & __flags.0 == __flags.0
            }
        }

        impl ::core::ops::BitOr for $name {
            type Output = Self;
            #[inline]
            fn bitor(self, __other: Self) -> Self {
                Self(self.0 | __other.0)
            }
        }

        impl ::core::ops::BitOrAssign for $name {
            #[inline]
            fn bitor_assign(&mut self, __other: Self) {
                self.0 |= __other.0
            }
        }

        impl ::core::ops::BitAnd for $name {
            type Output = Self;
            #[inline]
            fn bitand(self, __other: Self) -> Self {
                Self(self.0 & __other.0)
            }
        }

        impl ::core::ops::Not for $name {
            type Output = Self;
            #[inline]
            fn not(self) -> Self {
                Self(!self.0)
            }
        }
    };
}

/// The integers that functions take in an enum's place, as far as they hold every value of the enum's own integer.
#[macro_export]
macro_rules! into_integers {
    ($name:ident(u8)) => { $crate::into_integers! { $name: u8, u32, i32, u64, i64 } };
    ($name:ident(u16)) => { $crate::into_integers! { $name: u16, u32, i32, u64, i64 } };
    ($name:ident(u32)) => { $crate::into_integers! { $name: u32, u64, i64 } };
    ($name:ident(i8)) => { $crate::into_integers! { $name: i8, i32, i64 } };
    ($name:ident(i16)) => { $crate::into_integers! { $name: i16, i32, i64 } };
    ($name:ident(i32)) => { $crate::into_integers! { $name: i32, i64 } };
    ($name:ident($widest:ident)) => { $crate::into_integers! { $name: $widest } };
    ($name:ident: $($integer:ty),*) => {$(
        impl ::core::convert::From<$name> for $integer {
            #[inline]
            fn from(__value: $name) -> Self {
                Self::from(__value.0)
            }
        }
    )*};
}

/// An enum in which zero is success.
#[macro_export]
macro_rules! status {
    ($(#$attribute:tt)* $name:ident($integer:ty) $($members:tt)+) => {
        $crate::newtype! { $(#$attribute)* #[must_use] $name($integer) $($members)+ }

        impl $name {
            /// `Ok` for success, and otherwise `Err` with this status.
            #[inline]
            pub const fn result(self) -> ::core::result::Result<(), Self> {
                if self.0 == 0 { ::core::result::Result::Ok(()) } else { ::core::result::Result::Err(self) }
            }
        }

        impl ::core::fmt::Display for $name {
            #[inline]
            fn fmt(&self, __f: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {
                write!(__f, "{} ({})", self.name().unwrap_or("unknown status"), self.0)
            }
        }

        impl ::core::error::Error for $name {}

        impl $crate::Status for $name {
            #[inline]
            fn result(self) -> ::core::result::Result<(), Self> {
                self.result()
            }

            #[inline]
            fn name(self) -> ::core::option::Option<&'static str> {
                self.name()
            }
        }
    };
}

/// `Enum in module: CONSTANT, …` puts constants under an enum. That may be another crate's, so they go through a
/// trait, which a glob import brings along with no name.
#[macro_export]
macro_rules! other_names {
    ($name:ident in $module:ident: $($constant:ident,)*) => {
        #[doc(hidden)]
        pub use $module::OtherNames as _;

        mod $module {
            pub trait OtherNames {
                $(const $constant: super::$name = super::$constant;)*
            }

            impl OtherNames for super::$name {}
        }
    };
}
