//! The meanings of `function!` and `variable!`: bound at the first use, linked, and in the crate's own archive.
//!
//! Names that start with `__` stay clear of the C names around them.

/// Defines `load_error` and what `lazy_function!` needs, from a [`Library`](crate::Library) and each status type with
/// its values for no library and no symbol.
#[macro_export]
macro_rules! lazy_library {
    ($library:expr; $($status:ident, $no_library:expr, $no_symbol:expr;)*) => {
        static __LIBRARY: $crate::Library = $library;

        /// This and `status` are `extern "C"`, which cannot unwind, so that their hundreds of callers need no code for that.
        #[allow(improper_ctypes_definitions)]
        extern "C" fn __find(__slot: &$crate::Slot, __symbol: &str) -> ::core::option::Option<::core::ptr::NonNull<::core::ffi::c_void>> {
            ::core::ptr::NonNull::new(__LIBRARY.bind(__slot, __symbol))
        }

        /// Why a library could not be opened, in the system loader's words, or `None` if it is open.
        ///
        /// It opens the library if no call has yet.
        pub fn load_error() -> ::core::option::Option<&'static str> {
            __LIBRARY.error()
        }

        /// Two libraries may share a status type and not these values, so each has a trait of its own.
        trait __Status: Copy {
            const MISSING: [Self; 2];
        }

        $(impl __Status for $status {
            const MISSING: [Self; 2] = [$no_library, $no_symbol];
        })*

        /// A record that functions return, with a failure in each field that could be a status.
        trait __Failure: Copy {
            fn value() -> Self;
        }

        /// What a function returns when it cannot be called, by its return type.
        mod __fallback {
            use super::__LIBRARY;

            pub(super) extern "C" fn status<T: super::__Status>() -> T {
                T::MISSING[__LIBRARY.missing() as usize]
            }

            pub(super) fn record<T: super::__Failure>() -> T {
                T::value()
            }

            pub fn text() -> *const ::core::ffi::c_char {
                __LIBRARY.missing().text().as_ptr()
            }

            pub fn number() -> ::core::ffi::c_int {
                -1
            }

            /// All bits set, for an enum or integer that is no known status but in which zero may mean success.
            pub fn ones<T: Copy>() -> T {
                let mut value = ::core::mem::MaybeUninit::<T>::uninit();
                // SAFETY: private, and called only with integers and their newtypes.
                unsafe {
                    value.as_mut_ptr().write_bytes(0xff, 1);
                    value.assume_init()
                }
            }

            /// A function that never returns has no way to say that it is missing.
            pub fn never() -> ! {
                panic!("{:?}", __LIBRARY.missing().text())
            }

            pub fn zeroed<T: Copy>() -> T {
                // SAFETY: private, and called only with what C functions return, which zero is valid for.
                unsafe { ::core::mem::zeroed() }
            }
        }
    };
}

/// `Record: [path.to.field] = fallback, …`, which is what the fallback `record` returns.
#[macro_export]
macro_rules! lazy_failure {
    ($record:ident: $([$($field:tt)*] = $fallback:ident,)*) => {
        impl __Failure for $record {
            fn value() -> Self {
                let mut value: Self = __fallback::zeroed();
                $(value.$($field)* = __fallback::$fallback();)*
                value
            }
        }
    };
}

/// A linked function is always there.
#[macro_export]
macro_rules! linked_failure {
    ($($any:tt)*) => {};
}

/// `"symbol" => function` defines the symbol as a jump to the function, for compiled C that calls a lazily bound library.
#[macro_export]
macro_rules! forward {
    ($symbol:literal => $function:path) => {
        const _: () = {
            // A function that takes `...` is a `static` when it is lazily bound, and a jump to that would run data.
            assert!(
                ::core::mem::size_of_val(&$function) == 0,
                concat!(
                    "an inline function calls ",
                    stringify!($function),
                    ", which takes `...`: skip it, or link the library"
                )
            );

            // SAFETY: a jump leaves the arguments and the return address as they are, and the function has the symbol's
            // signature.
            #[unsafe(naked)]
            #[unsafe(export_name = $symbol)]
            unsafe extern "C" fn __forward() {
                #[cfg(target_arch = "x86_64")]
        ::core::arch::naked_asm!("jmp {}", sym $function);
                #[cfg(not(target_arch = "x86_64"))]
        ::core::arch::naked_asm!("b {}", sym $function);
            }
        };
    };
}

/// `load_error` for a library that is linked.
#[macro_export]
macro_rules! linked_library {
    () => {
        /// Always `None`, because the library is linked and the program has started.
        #[inline]
        pub fn load_error() -> ::core::option::Option<&'static str> {
            ::core::option::Option::None
        }
    };
}

/// `extern "ABI" fn name(parameters) -> Type = fallback, "symbol"`, bound at its first call.
#[macro_export]
macro_rules! lazy_function {
    ($(#$attribute:tt)* extern $abi:literal fn $name:ident($($argument:ident: $of_type:ty),*) -> $returns:ty = $fallback:ident, $symbol:literal) => {
        $(#$attribute)*
        #[inline]
        pub unsafe extern $abi fn $name($($argument: $of_type),*) -> $returns {
            // The slot starts out pointing at `__bind`, so a call never has to check it.
            static __SLOT: $crate::Slot = $crate::Slot::new(__bind as _);

            // Every build compiles one of these for each function, used or not. So it is kept small, and does not
            // call the outer function, which would then be compiled too.
            unsafe extern $abi fn __bind($($argument: $of_type),*) -> $returns {
                match __find(&__SLOT, concat!($symbol, "\0")) {
                    ::core::option::Option::None => __fallback::$fallback(),
                    // SAFETY: the symbol has this signature, and the caller of the outer function upholds its contract.
                    __address => ::core::mem::transmute::<_, unsafe extern $abi fn($($of_type),*) -> $returns>(__address)($($argument),*),
                }
            }

            // SAFETY: the slot holds `__bind` or the library's function, and both have this signature.
            ::core::mem::transmute::<_, unsafe extern $abi fn($($of_type),*) -> $returns>($crate::load(&__SLOT))($($argument),*)
        }
    };
    ($(#$attribute:tt)* extern $abi:literal fn $name:ident($($argument:ident: $of_type:ty,)* ...) -> $returns:ty = $fallback:ident, $symbol:literal) => {
        $(#$attribute)*
        pub static $name: $crate::Variadic<unsafe extern $abi fn($($of_type,)* ...) -> $returns> = {
            extern $abi fn __without() -> $returns {
                __fallback::$fallback()
            }
            // SAFETY: the type is the symbol's. On every target with a toolkit the caller removes the arguments,
            // so the stand-in need not take any.
            unsafe { $crate::Variadic::new(&__LIBRARY, concat!($symbol, "\0"), __without as *mut _) }
        };
    };
}

/// The same, linked.
#[macro_export]
macro_rules! linked_function {
    ($(#$attribute:tt)* extern $abi:literal fn $name:ident $parameters:tt -> $returns:ty = $fallback:ident, $symbol:literal) => {
        unsafe extern $abi {
            $(#$attribute)*
            #[link_name = $symbol]
            pub fn $name $parameters -> $returns;
        }
    };
}

/// The same, for a function in the crate's own archive. A Rust `dylib` exports none of that, so a function of Rust's calls it.
#[macro_export]
macro_rules! archived_function {
    ($(#$attribute:tt)* extern $abi:literal fn $name:ident($($argument:ident: $of_type:ty),*) -> $returns:ty = $fallback:ident, $symbol:literal) => {
        $(#$attribute)*
        #[inline(never)]
        #[allow(improper_ctypes_definitions)]
        pub unsafe extern $abi fn $name($($argument: $of_type),*) -> $returns {
            $crate::linked_function! { extern $abi fn __archived($($argument: $of_type),*) -> $returns = $fallback, $symbol }
            // SAFETY: the caller upholds its contract.
            unsafe { __archived($($argument),*) }
        }
    };
    // Rust cannot define a function that takes `...`.
    ($($function:tt)*) => { $crate::linked_function! { $($function)* } };
}

/// `name: *mut Type = "symbol"`, a library's variable. A `static` cannot be bound late, so this gives its address.
#[macro_export]
macro_rules! lazy_variable {
    ($(#$attribute:tt)* $name:ident: $pointer:ty = $symbol:literal) => {
        $(#$attribute)*
        ///
        /// The address of this variable, or null if the library is missing or lacks it.
        pub fn $name() -> $pointer {
            __LIBRARY.find(concat!($symbol, "\0")) as $pointer
        }
    };
}

/// The same form, linked.
#[macro_export]
macro_rules! linked_variable {
    ($(#$attribute:tt)* $name:ident: $pointer:ty = $symbol:literal) => {
        $(#$attribute)*
        ///
        /// The address of this variable.
        #[inline]
        pub fn $name() -> $pointer {
            unsafe extern "C" {
                #[link_name = $symbol]
                static mut __VARIABLE: u8;
            }
            &raw mut __VARIABLE as $pointer
        }
    };
}
