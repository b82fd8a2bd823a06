//! The two meanings of `function!` and `variable!`: bound at the first use, and linked.
//!
//! Names that start with `__` stay clear of the C names around them.

/// Defines `load_error` and what `lazy_function!` needs, from a [`Library`](crate::Library) and each status type with
/// its values for no library and no symbol.
#[macro_export]
macro_rules! lazy_library {
    ($library:expr; $($status:ident, $no_library:expr, $no_symbol:expr;)*) => {
        static __LIBRARY: $crate::Library = $library;

        /// Why the library could not be opened, in the system loader's words, or `None` if it is open.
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

        /// What a function returns when it cannot be called, by its return type.
        mod __fallback {
            use $crate::Missing;

            pub(super) fn status<T: super::__Status>(missing: Missing) -> T {
                T::MISSING[missing as usize]
            }

            pub fn text(missing: Missing) -> *const ::core::ffi::c_char {
                missing.text().as_ptr()
            }

            pub fn number(_: Missing) -> ::core::ffi::c_int {
                -1
            }

            /// For another enum, in which zero may mean success.
            pub fn ones<T: Copy>(_: Missing) -> T {
                let mut value = ::core::mem::MaybeUninit::<T>::uninit();
                // SAFETY: private, and called only with integers and their newtypes.
                unsafe {
                    value.as_mut_ptr().write_bytes(0xff, 1);
                    value.assume_init()
                }
            }

            /// A function that never returns has no way to say that it is missing.
            pub fn never(missing: Missing) -> ! {
                panic!("{:?}", missing.text())
            }

            pub fn zeroed<T: Copy>(_: Missing) -> T {
                // SAFETY: private, and called only with what C functions return, which zero is valid for.
                unsafe { ::core::mem::zeroed() }
            }
        }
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

/// `[extern "ABI"] fn name(parameters) -> Type = fallback [, "symbol"]`, bound at its first call.
#[macro_export]
macro_rules! lazy_function {
    ($(#[$attribute:meta])* fn $name:ident($($argument:ident: $of_type:ty),*) -> $returns:ty = $fallback:ident) => {
        $crate::lazy_function! { $(#[$attribute])* extern "C" fn $name($($argument: $of_type),*) -> $returns = $fallback, stringify!($name) }
    };
    ($(#[$attribute:meta])* extern $abi:literal fn $name:ident($($argument:ident: $of_type:ty),*) -> $returns:ty = $fallback:ident, $symbol:expr) => {
        $(#[$attribute])*
        #[inline]
        pub unsafe extern $abi fn $name($($argument: $of_type),*) -> $returns {
            // It starts at `__bind`, so a call never has to check it.
            static __SLOT: $crate::Slot = $crate::Slot::new(__bind as *mut _);

            unsafe extern $abi fn __bind($($argument: $of_type),*) -> $returns {
                match __LIBRARY.bind(&__SLOT, concat!($symbol, "\0")) {
                    // SAFETY: the caller of the outer function upholds its contract.
                    ::core::option::Option::None => unsafe { $name($($argument),*) },
                    ::core::option::Option::Some(__missing) => __fallback::$fallback(__missing),
                }
            }

            // SAFETY: the slot holds `__bind` or the library's function, and both have this signature.
            unsafe {
                let __address = __SLOT.load(::core::sync::atomic::Ordering::Acquire);
                ::core::mem::transmute::<*mut _, unsafe extern $abi fn($($of_type),*) -> $returns>(__address)($($argument),*)
            }
        }
    };
    ($(#[$attribute:meta])* extern $abi:literal fn $name:ident($($argument:ident: $of_type:ty,)* ...) -> $returns:ty = $fallback:ident, $symbol:expr) => {
        $(#[$attribute])*
        pub static $name: $crate::Variadic<unsafe extern $abi fn($($of_type,)* ...) -> $returns> = {
            extern $abi fn __without<const IS_OPEN: bool>() -> $returns {
                __fallback::$fallback(if IS_OPEN { $crate::Missing::Symbol } else { $crate::Missing::Library })
            }
            // SAFETY: the type is the symbol's. On every target with a toolkit the caller removes the arguments,
            // so the stand-ins need not take any.
            unsafe { $crate::Variadic::new(&__LIBRARY, concat!($symbol, "\0"), [__without::<false> as *mut _, __without::<true> as *mut _]) }
        };
    };
}

/// The same forms, linked.
#[macro_export]
macro_rules! linked_function {
    ($(#[$attribute:meta])* fn $name:ident $parameters:tt -> $returns:ty = $fallback:ident) => {
        unsafe extern "C" {
            $(#[$attribute])*
            pub fn $name $parameters -> $returns;
        }
    };
    ($(#[$attribute:meta])* extern $abi:literal fn $name:ident $parameters:tt -> $returns:ty = $fallback:ident, $symbol:expr) => {
        unsafe extern $abi {
            $(#[$attribute])*
            #[link_name = $symbol]
            pub fn $name $parameters -> $returns;
        }
    };
}

/// `name: *mut Type = "symbol"`, a library's variable. A `static` cannot be bound late, so this gives its address.
#[macro_export]
macro_rules! lazy_variable {
    ($(#[$attribute:meta])* $name:ident: $pointer:ty = $symbol:literal) => {
        $(#[$attribute])*
        ///
        /// The address of this variable, or null if the library is missing or lacks it.
        pub fn $name() -> $pointer {
            let __slot = $crate::Slot::new(::core::ptr::null_mut());
            __LIBRARY.bind(&__slot, concat!($symbol, "\0"));
            __slot.into_inner() as $pointer
        }
    };
}

/// The same form, linked.
#[macro_export]
macro_rules! linked_variable {
    ($(#[$attribute:meta])* $name:ident: $pointer:ty = $symbol:literal) => {
        $(#[$attribute])*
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
