//! What a `__global__` function becomes.

/// `name(parameters) = c"name in a module", "host symbol"`
#[macro_export]
macro_rules! kernel {
    ($(#[$attribute:meta])* $name:ident($($argument:ident: $of_type:ty),*) = $in_module:literal, $symbol:literal) => {
        $(#[$attribute])*
        pub mod $name {
            /// The kernel's parameters. It is laid out as a launch's `extra` buffer, of [`SIZE`](Self::SIZE) bytes.
            #[repr(C)]
            #[derive(Clone, Copy, Debug)]
            pub struct Arguments {
                $(#[allow(missing_docs)] pub $argument: $of_type,)*
            }

            impl Arguments {
                /// The size to give with an `extra` buffer. Unlike the struct, a kernel has no padding at the end.
                pub const SIZE: usize = {
                    let __ends = [0 $(, ::core::mem::offset_of!(Self, $argument) + ::core::mem::size_of::<$of_type>())*];
                    __ends[__ends.len() - 1]
                };

                /// The address of each argument, for `kernelParams`. Use them before `self` moves or ends.
                #[inline]
                pub fn pointers(&mut self) -> [*mut ::core::ffi::c_void; <[&str]>::len(&[$(stringify!($argument)),*])] {
                    [$((&raw mut self.$argument).cast()),*]
                }
            }

            /// The name to look up in a module, mangled if C++ mangles it.
            pub const NAME: &::core::ffi::CStr = $in_module;

            /// What the runtime's launch and graph calls know the kernel by. The kernel must be in a linked library.
            #[inline]
            pub fn address() -> *const ::core::ffi::c_void {
                unsafe extern "C" {
                    #[link_name = $symbol]
                    static __KERNEL: u8;
                }
                (&raw const __KERNEL).cast()
            }
        }
    };
}
