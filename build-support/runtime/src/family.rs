//! What the kernels of a family become.

/// `name[T](parameters); [Type] = kernel, LOCATION; …`, with a line for each member. `LOCATION` is `linked` or `module`.
#[macro_export]
macro_rules! family {
    (
        $(#[$attribute:meta])* $name:ident[$($variable:ident),+]($($argument:ident: $of_type:ty),*);
        $([$($given:ty),+] = $member:ident, $location:ident;)*
    ) => {
        $(#[$attribute])*
        pub mod $name {
            /// The parameters of the member that has these types. It is a `Kernel` only if there is such a member.
            #[repr(C)]
            #[derive(Clone, Copy, Debug)]
            pub struct Arguments<$($variable),+> {
                $(#[allow(missing_docs)] pub $argument: $of_type,)*
            }

            const _: () = {
                // A variable cannot have the name of a constant in scope, so each name is first taken by a function.
                $(fn $argument() {})*

                impl<$($variable),+> ::core::convert::From<($($of_type,)*)> for Arguments<$($variable),+> {
                    #[inline]
                    fn from(($($argument,)*): ($($of_type,)*)) -> Self {
                        Self { $($argument),* }
                    }
                }
            };

            impl<$($variable),+> Arguments<$($variable),+> {
                /// The address of each argument, for `kernelParams`. They dangle once `self` moves or ends.
                #[inline]
                pub fn pointers(&mut self) -> [*mut ::core::ffi::c_void; <[&str]>::len(&[$(stringify!($argument)),*])] {
                    [$((&raw mut self.$argument).cast()),*]
                }
            }

            // The bound `From<Self::Parameters>` makes rustc confirm that each member has these very types.
            $(
                impl $crate::Kernel for Arguments<$($given),+> {
                    const NAME: &'static ::core::ffi::CStr = super::$member::NAME;

                    const DESCRIPTION: &'static $crate::Description = <super::$member::Arguments as $crate::Kernel>::DESCRIPTION;

                    type Parameters = <super::$member::Arguments as $crate::Kernel>::Parameters;

                    #[inline]
                    fn address() -> *const ::core::ffi::c_void {
                        super::$member::address()
                    }

                    #[inline]
                    fn with_pointers<R>(&mut self, launch: impl FnOnce(&mut [*mut ::core::ffi::c_void]) -> R) -> R {
                        launch(&mut self.pointers())
                    }
                }

                $crate::linked_kernel! { $location Arguments<$($given),+> }
            )*
        }
    };
}
