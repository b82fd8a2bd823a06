//! The forms that enums and records are written in.
//!
//! Paths are whole and names start with `__`, because a header may have its own `None` or `value`.

/// A newtype, with its members beside it or, if `scoped`, inside it.
#[macro_export]
macro_rules! enumeration {
    ($(#[$attribute:meta])* $name:ident($integer:ty) { $($(#[$doc:meta])* $member:ident = $value:literal,)* }) => {
        $crate::enumeration! { @ $(#[$attribute])* $name($integer) $($member = $value,)* }
        $($(#[$doc])* pub const $member: $name = $name($value);)*
    };
    ($(#[$attribute:meta])* $name:ident($integer:ty) scoped { $($(#[$doc:meta])* $member:ident = $value:literal,)* }) => {
        $crate::enumeration! { @ $(#[$attribute])* $name($integer) $($member = $value,)* }
        impl $name {
            $($(#[$doc])* pub const $member: Self = Self($value);)*
        }
    };
    (@ $(#[$attribute:meta])* $name:ident($integer:ty) $($member:ident = $value:literal,)*) => {
        $(#[$attribute])*
        #[repr(transparent)]
        #[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
        pub struct $name(pub $integer);

        impl $name {
            /// The header's first name for this value. A newer library may return values that have none.
            #[inline]
            #[allow(unreachable_patterns)]
            pub const fn name(self) -> ::core::option::Option<&'static str> {
                ::core::option::Option::Some(match self.0 {
                    $($value => stringify!($member),)*
                    _ => return ::core::option::Option::None,
                })
            }
        }

        impl ::core::fmt::Debug for $name {
            #[inline]
            fn fmt(&self, __f: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {
                match self.name() {
                    ::core::option::Option::Some(__name) => __f.pad(__name),
                    _ => ::core::fmt::Debug::fmt(&self.0, __f),
                }
            }
        }
    };
}

/// An enumeration in which zero is success.
#[macro_export]
macro_rules! status {
    ($(#[$attribute:meta])* $name:ident($integer:ty) $($members:tt)+) => {
        $crate::enumeration! { $(#[$attribute])* #[must_use] $name($integer) $($members)+ }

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
    };
}

#[macro_export]
macro_rules! zeroed_default {
    ($name:ident) => {
        impl ::core::default::Default for $name {
            #[inline]
            fn default() -> Self {
                // SAFETY: a C type is made of numbers, raw pointers and optional function pointers, and
                // zero is a valid value of each.
                unsafe { ::core::mem::zeroed() }
            }
        }
    };
}

#[macro_export]
macro_rules! union_debug {
    ($name:ident) => {
        impl ::core::fmt::Debug for $name {
            #[inline]
            fn fmt(&self, __f: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {
                __f.write_str("union { .. }")
            }
        }
    };
}

/// Methods for a member that C names directly, and Rust only by way of an anonymous union.
#[macro_export]
macro_rules! accessors {
    ($record:ident, $get:ident, $set:ident, $get_mut:ident, $($path:ident).+: $member:ty) => {
        #[allow(unused_unsafe)]
        impl $record {
            /// Reads this member, which is in an anonymous union in at least one release.
            ///
            /// # Safety
            /// Every byte of it must be initialised, apart from its own padding. That is so for the member that was
            /// last set, by you or by the library, and for any member until one is set in a `Default::default()`.
            /// Setting a member makes its padding uninitialised, so another that overlaps that must not be read.
            #[inline]
            pub const unsafe fn $get(&self) -> $member {
                // SAFETY: any initialised bytes are valid, and the caller vouches for that.
                unsafe { self.$($path).+ }
            }

            /// Sets this member, which is in an anonymous union in at least one release.
            #[inline]
            pub const fn $set(&mut self, __value: $member) {
                self.$($path).+ = __value;
            }

            /// Borrows this member, to set a part of it.
            ///
            /// # Safety
            #[doc = concat!("As for [`", stringify!($get), "`](Self::", stringify!($get), "). To change to this member, set it first.")]
            #[inline]
            pub const unsafe fn $get_mut(&mut self) -> &mut $member {
                // SAFETY: as for reading it.
                unsafe { &mut self.$($path).+ }
            }
        }
    };
}
