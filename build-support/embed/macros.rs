// The forms that generated bindings are written in. Saved bindings use them too, so each keeps its syntax.

macro_rules! enumeration {
    ($(#[$attribute:meta])* $name:ident($integer:ty) { $($(#[$doc:meta])* $member:ident = $value:literal,)* }) => {
        $(#[$attribute])*
        #[repr(transparent)]
        #[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
        pub struct $name(pub $integer);

        $($(#[$doc])* pub const $member: $name = $name($value);)*

        impl $name {
            /// The header's first name for this value. A newer library may return values that have none.
            #[inline]
            #[allow(unreachable_patterns)]
            pub const fn name(self) -> Option<&'static str> {
                Some(match self.0 {
                    $($value => stringify!($member),)*
                    _ => return None,
                })
            }
        }

        impl ::core::fmt::Debug for $name {
            #[inline]
            fn fmt(&self, f: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {
                match self.name() {
                    Some(name) => f.pad(name),
                    None => ::core::fmt::Debug::fmt(&self.0, f),
                }
            }
        }
    };
}

#[allow(unused_macros)] // HIP on NVIDIA may take its status from CUDA
macro_rules! status {
    ($(#[$attribute:meta])* $name:ident($integer:ty) $members:tt) => {
        enumeration! { $(#[$attribute])* #[must_use] $name($integer) $members }

        impl $name {
            /// `Ok` for success, and otherwise `Err` with this status.
            #[inline]
            pub const fn result(self) -> Result<(), Self> {
                if self.0 == 0 { Ok(()) } else { Err(self) }
            }
        }

        impl ::core::fmt::Display for $name {
            #[inline]
            fn fmt(&self, f: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {
                write!(f, "{} ({})", self.name().unwrap_or("unknown status"), self.0)
            }
        }

        impl ::core::error::Error for $name {}
    };
}

macro_rules! zeroed_default {
    ($name:ident) => {
        impl Default for $name {
            #[inline]
            fn default() -> Self {
                // SAFETY: a C type is made of numbers, raw pointers and optional function pointers, and
                // zero is a valid value of each.
                unsafe { ::core::mem::zeroed() }
            }
        }
    };
}

#[allow(unused_macros)] // not every header has a union
macro_rules! union_debug {
    ($name:ident) => {
        impl ::core::fmt::Debug for $name {
            #[inline]
            fn fmt(&self, f: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {
                f.write_str("union { .. }")
            }
        }
    };
}

#[allow(unused_macros)] // nor an anonymous one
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
            pub const fn $set(&mut self, value: $member) {
                self.$($path).+ = value;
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

#[allow(unused_macros)]
macro_rules! linked_function {
    ($(#[$attribute:meta])* fn $name:ident $parameters:tt -> $returns:ty = $fallback:ident) => {
        unsafe extern "C" {
            $(#[$attribute])*
            pub fn $name $parameters -> $returns;
        }
    };
}

/// Includes and re-exports an API's bindings. They are linked, or lazily bound if given the status type
/// and its values for no library and no symbol.
macro_rules! bindings {
    ($api:literal) => {
        bindings!(@ $api, linked_function, #[inline] pub(crate) fn load_error() -> Option<&'static str> { None });
    };
    ($api:literal, $($statuses:ident),+) => {
        bindings!(@ $api, lazy_function, lazy_library!($api, $($statuses),+););
    };
    (@ $api:literal, $function:ident, $($support:tt)*) => {
        pub use bindings::*;

        // The names and shapes are the vendor's, and so is the safety contract.
        #[allow(nonstandard_style, deprecated, unused, unsafe_op_in_unsafe_fn, unnecessary_transmutes, clippy::all)]
        mod bindings {
            use $function as function;
            $($support)*
            include!(concat!(env!("OUT_DIR"), "/", $api, ".rs"));
        }
    };
}
