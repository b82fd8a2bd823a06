//! What the kernels of a family become.

/// `name[T](parameters) [, HasOneLayout]; [Type] = kernel, LOCATION; …`, with a line for each member. `LOCATION` is `linked` or `module`.
#[macro_export]
macro_rules! family {
    (
        $(#[$attribute:meta])* $name:ident[$($variable:ident),+]($($argument:ident: $of_type:ty),*) $(, $bound:ident)?;
        $([$($given:ty),+] = $member:ident, $location:ident;)*
    ) => {
        $(#[$attribute])*
        pub mod $name {
            $crate::arguments! {
                /// The parameters of the member that has these types. It is a `Kernel` only if there is such a member.
                [$($variable),+] [$($variable),+] ($($argument: $of_type),*) $(, $bound)?
            }

            $(
                // The bound makes rustc confirm that the member has these very types.
                impl $crate::Identity for Arguments<$($given),+>
                where
                    Self: ::core::convert::From<<super::$member::Arguments as $crate::Kernel>::Parameters>,
                {
                    const NAMES: (&'static str, &'static ::core::ffi::CStr) = <super::$member::Arguments as $crate::Identity>::NAMES;

                    const ADDRESS: fn() -> *const ::core::ffi::c_void = super::$member::address;
                }

                $crate::linked_kernel! { $location Arguments<$($given),+> }
            )*
        }
    };
}
