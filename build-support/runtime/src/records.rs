//! The forms that records are written in.
//!
//! Paths are whole and names start with `__`, because a header may have its own `Default` or `value`.

pub const fn assert_layout<T>(size: usize, alignment: usize, has_its_offsets: bool) {
    let has_its_alignment = alignment == 0 || alignment == align_of::<T>();
    assert!(
        size == size_of::<T>() && has_its_alignment && has_its_offsets,
        "rustc and C lay this type out differently"
    );
}

/// Stops the build unless the record has this size and alignment, and its fields these offsets.
#[macro_export]
macro_rules! layout {
    ($name:ident: size = $size:literal $(, alignment = $alignment:literal)?; $($field:ident = $offset:literal,)*) => {
        // `&` and not `&&`, whose branches take rustc longer.
        const _: () = $crate::assert_layout::<$name>($size, 0 $(| $alignment)?, true $(& (::core::mem::offset_of!($name, $field) == $offset))*);
    };
}

#[macro_export]
macro_rules! zeroed_default {
    ($name:ident) => {
        // SAFETY: a C type is made of numbers, raw pointers and optional function pointers, and zero is a valid value of each.
        $crate::given_default!($name, unsafe { ::core::mem::zeroed() });
    };
}

/// `Default` as the record's initialisers and constructor have it in C++.
#[macro_export]
macro_rules! given_default {
    ($name:ident, $value:expr) => {
        impl ::core::default::Default for $name {
            #[inline]
            fn default() -> Self {
                $value
            }
        }
    };
}

/// `Debug` for a record whose fields cannot be read for it: a union, or with `struct`, a packed one that is not `Copy`.
#[macro_export]
macro_rules! union_debug {
    ($name:ident) => {
        $crate::union_debug!($name, union);
    };
    ($name:ident, $keyword:ident) => {
        impl ::core::fmt::Debug for $name {
            #[inline]
            fn fmt(&self, __f: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {
                __f.write_str(concat!(stringify!($keyword), " { .. }"))
            }
        }
    };
}

/// Methods for a member that C names directly, and Rust only by way of an anonymous union. A member that is packed
/// cannot be borrowed, and has no third method.
#[macro_export]
macro_rules! accessors {
    ($record:ident, $get:ident, $set:ident, $get_mut:ident, $($path:tt).+: $member:ty) => {
        $crate::accessors!($record, $get, $set, $($path).+: $member);

        #[allow(unused_unsafe)]
        impl $record {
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
    ($record:ident, $get:ident, $set:ident, $($path:tt).+: $member:ty) => {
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
        }
    };
}
