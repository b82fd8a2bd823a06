//! The forms that records are written in.
//!
//! Paths are whole and names start with `__`, because a header may have its own `Default` or `value`.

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
