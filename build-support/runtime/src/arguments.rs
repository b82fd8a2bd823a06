//! The generic struct behind each `Arguments`. It is a `Kernel` for exactly those types that some kernel has.

use core::ffi::{CStr, c_void};

/// Ties one instance of a generic `Arguments` to its kernel.
pub trait Identity: Copy {
    /// Its names in Rust and in a module.
    const NAMES: (&'static str, &'static CStr);

    const ADDRESS: fn() -> *const c_void;
}

/// Nothing has this trait. It is the bound on the `SIZE` of a kernel that has no one layout, so that using it is an error.
#[diagnostic::on_unimplemented(
    message = "this kernel's arguments cannot be passed as one `extra` buffer",
    label = "where a parameter lies in that buffer depends on the GPU, as when it is aligned to more than 16 bytes",
    note = "pass `with_pointers` or `pointers()` as `kernelParams` instead"
)]
pub trait HasOneLayout<'a> {}

/// `module(names of the parameters) [, HasOneLayout]`. Each parameter's type is a variable of its own name, and an index tells apart
/// the kernels that have the same types.
#[macro_export]
macro_rules! shared_arguments {
    ($name:ident($($argument:ident),*) $(, $bound:ident)?) => {
        /// The struct of every kernel whose parameters have these names. Use a kernel's own `Arguments`, which gives its types.
        pub mod $name {
            $crate::arguments! {
                /// A kernel's parameters.
                [const __KERNEL: ::core::primitive::usize, $($argument),*] [__KERNEL, $($argument),*] ($($argument: $argument),*) $(, $bound)?
            }
        }
    };
}

/// `[generics as declared] [generics as given] (parameters) [, HasOneLayout]`. A generic's name may hide any other, so each path is whole.
#[macro_export]
macro_rules! arguments {
    ($(#[$attribute:meta])* [$($declared:tt)*] [$($given:tt)*] ($($argument:ident: $of_type:ty),*) $(, $bound:ident)?) => {
        $(#[$attribute])*
        #[repr(C)]
        pub struct Arguments<$($declared)*> {
            $(#[allow(missing_docs)] pub $argument: $of_type,)*
        }

        // A derived impl would name the struct without its path.
        impl<$($declared)*> ::core::marker::Copy for self::Arguments<$($given)*> where $($of_type: ::core::marker::Copy),* {}

        impl<$($declared)*> ::core::clone::Clone for self::Arguments<$($given)*> where $($of_type: ::core::marker::Copy),* {
            #[inline]
            fn clone(&self) -> Self {
                *self
            }
        }

        impl<$($declared)*> ::core::fmt::Debug for self::Arguments<$($given)*> where $($of_type: ::core::fmt::Debug),* {
            fn fmt(&self, f: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {
                f.debug_struct("Arguments")$(.field(stringify!($argument), &self.$argument))*.finish()
            }
        }

        impl<$($declared)*> self::Arguments<$($given)*>
        where
            Self: $crate::Kernel, $(for<'a> Self: $crate::$bound<'a>)?
        {
            /// The size to give with an `extra` buffer. Unlike the struct, a kernel has no padding at the end.
            pub const SIZE: ::core::primitive::usize = <Self as $crate::Kernel>::DESCRIPTION.buffer_size();
        }

        impl<$($declared)*> self::Arguments<$($given)*> {
            /// The address of each argument, for `kernelParams`. They dangle once `self` moves or ends, which the
            /// trait `Kernel`'s `with_pointers` rules out.
            #[inline]
            pub fn pointers(&mut self) -> [*mut ::core::ffi::c_void; <[&::core::primitive::str]>::len(&[$(stringify!($argument)),*])] {
                [$((&raw mut self.$argument).cast()),*]
            }
        }

        #[diagnostic::do_not_recommend]
        impl<$($declared)*> $crate::Kernel for self::Arguments<$($given)*>
        where
            Self: $crate::Identity,
        {
            const NAME: &'static ::core::ffi::CStr = <Self as $crate::Identity>::NAMES.1;

            const DESCRIPTION: &'static $crate::Description = &$crate::Description {
                name: <Self as $crate::Identity>::NAMES.0,
                architectures: super::__ARCHITECTURES,
                parameters: &[$((::core::mem::offset_of!(Self, $argument), ::core::mem::size_of::<$of_type>())),*],
                has_one_layout: <[&::core::primitive::str]>::is_empty(&[$(stringify!($bound))?]),
            };

            type Parameters = ($($of_type,)*);

            #[inline]
            fn address() -> *const ::core::ffi::c_void {
                <Self as $crate::Identity>::ADDRESS()
            }

            #[inline]
            fn with_pointers<__R>(&mut self, launch: impl ::core::ops::FnOnce(&mut [*mut ::core::ffi::c_void]) -> __R) -> __R {
                launch(&mut self.pointers())
            }
        }

        const _: () = {
            // A variable cannot have the name of a constant in scope, so each name is first taken by a function.
            $(fn $argument() {})*

            impl<$($declared)*> ::core::convert::From<($($of_type,)*)> for self::Arguments<$($given)*> {
                #[inline]
                fn from(($($argument,)*): ($($of_type,)*)) -> Self {
                    Self { $($argument),* }
                }
            }
        };
    };
}
