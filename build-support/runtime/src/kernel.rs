//! What a `__global__` function and a variable in device memory become.

use core::ffi::{CStr, c_void};

/// A kernel with its arguments. Every generated `Arguments` is one, so one generic function can launch the kernel of each
/// element type.
///
/// ```text
/// unsafe fn fill<T, K: LinkedKernel<Parameters = (*mut T, T)>>(values: *mut T, value: T) -> Result<(), Error> {
///     unsafe { Launch::new(1, 256).run(K::from((values, value))) }
/// }
/// ```
#[diagnostic::on_unimplemented(message = "no kernel has the arguments `{Self}`")]
pub trait Kernel: Copy + From<Self::Parameters> {
    /// The name to look up in a module, mangled if C++ mangles it.
    const NAME: &'static CStr;

    #[doc(hidden)]
    const DESCRIPTION: &'static Description;

    /// The types of its parameters, as a tuple.
    type Parameters;

    /// What the runtime's launch and graph calls know the kernel by. The kernel must be in a linked library.
    fn address() -> *const c_void;

    /// Lends `launch` the address of each argument, for `kernelParams`. The arguments cannot move or end while it runs.
    fn with_pointers<R>(&mut self, launch: impl FnOnce(&mut [*mut c_void]) -> R) -> R;
}

/// The `Arguments` of a kernel that is compiled into a linked library, or declared by a header.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not the arguments of a kernel in a linked library",
    label = "`Launch` alone cannot find this kernel",
    note = "for a kernel in a module, use `Function::get(module)`; or compile it with `Output::Library`"
)]
pub trait LinkedKernel: Kernel {}

/// The generated `Symbol` of a `__constant__`, `__device__` or `__managed__` variable.
pub trait DeviceVariable {
    /// The name to look up in a module, mangled if C++ mangles it.
    const NAME: &'static CStr;

    #[doc(hidden)]
    const DESCRIPTION: &'static Description;

    /// What the variable holds.
    type Type;
}

/// The `Symbol` of a variable that is compiled into a linked library.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a variable in a linked library",
    note = "for a variable in a module, use `Variable::get(module)`; or compile it with `Output::Library`"
)]
pub trait LinkedVariable: DeviceVariable {
    /// What the runtime's symbol calls know the variable by.
    fn address() -> *const c_void;
}

/// What the module `launch` needs in order to check a kernel or a variable, and to name it in an error.
pub struct Description {
    /// The name in Rust.
    pub name: &'static str,
    /// What the build compiled its source for. It is empty for a header's kernel.
    pub architectures: &'static str,
    /// The offset and the size of each parameter.
    pub parameters: &'static [(usize, usize)],
    /// Whether the parameters have those offsets on every GPU.
    pub has_one_layout: bool,
}

impl Description {
    /// The size of the parameters as an `extra` buffer. Unlike a struct, that has no padding at the end.
    pub const fn buffer_size(&self) -> usize {
        match self.parameters {
            [.., (offset, size)] => *offset + *size,
            [] => 0,
        }
    }
}

/// `name(types) in shared[index] = NAME, LOCATION "symbol"`, where `LOCATION` is as for `address!`.
///
/// A crate may have thousands of kernels, and rustc reads them all again after an edit to any one. So all that needs code is in the
/// module `shared`, which `shared_arguments!` makes once for all the kernels whose parameters have the same names.
#[macro_export]
macro_rules! kernel {
    (
        $(#[$attribute:meta])* $name:ident($($argument:ident: $of_type:ty),*) in $shared:ident[$index:literal]
        = $in_module:expr, $location:ident $symbol:literal
    ) => {
        $(#[$attribute])*
        pub mod $name {
            /// The kernel's parameters. It is laid out as a launch's `extra` buffer, of `SIZE` bytes.
            pub type Arguments = super::$shared::Arguments<$index, $($of_type),*>;

            impl $crate::Identity for Arguments {
                const NAMES: (&'static str, &'static ::core::ffi::CStr) = (stringify!($name), NAME);

                const ADDRESS: fn() -> *const ::core::ffi::c_void = address;
            }

            $crate::linked_kernel! { $location Arguments }

            /// The name to look up in a module, mangled if C++ mangles it.
            pub const NAME: &::core::ffi::CStr = $in_module;

            $crate::address! {
                /// What the runtime's launch and graph calls know the kernel by. The kernel must be in a linked library.
                $location $symbol
            }
        }
    };
}

/// Makes these arguments a `LinkedKernel`, unless the kernel was compiled into a module.
#[macro_export]
macro_rules! linked_kernel {
    (module $arguments:ty) => {};
    ($location:ident $arguments:ty) => {
        impl $crate::launch::LinkedKernel for $arguments {}
    };
}

/// `name: Type = NAME [, from "getter"]`
#[macro_export]
macro_rules! device_variable {
    ($(#[$attribute:meta])* $name:ident: $of_type:ty = $in_module:expr $(, from $getter:literal)?) => {
        $(#[$attribute])*
        pub mod $name {
            /// What the variable holds.
            pub type Type = $of_type;

            /// The name to look up in a module, mangled if C++ mangles it.
            pub const NAME: &::core::ffi::CStr = $in_module;

            /// Stands for the variable in `launch::Variable`.
            #[derive(Clone, Copy, Debug)]
            pub struct Symbol;

            impl $crate::launch::DeviceVariable for Symbol {
                const NAME: &'static ::core::ffi::CStr = NAME;

                const DESCRIPTION: &'static $crate::Description =
                    &$crate::Description { name: stringify!($name), architectures: super::__ARCHITECTURES, parameters: &[], has_one_layout: true };

                type Type = Type;
            }

            $(
                impl $crate::launch::LinkedVariable for Symbol {
                    #[inline]
                    fn address() -> *const ::core::ffi::c_void {
                        address()
                    }
                }

                $crate::address! {
                    /// What the runtime's symbol calls, such as `cudaMemcpyToSymbol`, know the variable by.
                    from $getter
                }
            )?
        }
    };
}

/// The function `address`, by where the kernel or variable is: `from` a function of its library that returns the address, or at
/// a symbol, which for one that was compiled into a `module` only some other library can have.
#[macro_export]
macro_rules! address {
    ($(#[$attribute:meta])* from $getter:literal) => {
        $(#[$attribute])*
        // A Rust `dylib` exports this function, and not the C one that it calls.
        #[inline(never)]
        pub fn address() -> *const ::core::ffi::c_void {
            unsafe extern "C" {
                #[link_name = $getter]
                safe fn __address() -> *const ::core::ffi::c_void;
            }
            __address()
        }
    };
    ($(#[$attribute:meta])* $location:ident $symbol:literal) => {
        $(#[$attribute])*
        #[inline]
        pub fn address() -> *const ::core::ffi::c_void {
            unsafe extern "C" {
                #[link_name = $symbol]
                static __KERNEL: u8;
            }
            (&raw const __KERNEL).cast()
        }
    };
}
