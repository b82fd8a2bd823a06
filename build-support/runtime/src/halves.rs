//! The vendors' small floating-point classes, which only C++ can see.

/// `Name { field: Type }` for each, with `Name(alignment)` where the fields alone would give less.
/// A kernel's own operators do the arithmetic; here they are only bits.
#[macro_export]
macro_rules! bit_patterns {
    ($($name:ident$(($alignment:literal))? { $($field:ident: $of_type:ty),* })*) => {$(
        #[doc = concat!("The bits of C++'s `", stringify!($name), "`, as one type for every crate that builds on this one.")]
        #[repr(C $(, align($alignment))?)]
        #[derive(Clone, Copy, Debug, Default)]
        #[allow(nonstandard_style)]
        pub struct $name {
            $(pub $field: $of_type,)*
        }

        #[cfg(feature = "bytemuck")]
        $crate::plain_data!($name, 0 $(+ size_of::<$of_type>())*);
    )*};
}
