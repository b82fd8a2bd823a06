// Functions that find their library and their symbol at the first call.

use core::cell::UnsafeCell;
use core::ffi::{CStr, c_void};
use core::fmt::Write;
use core::sync::atomic::{AtomicPtr, AtomicU8, Ordering};

mod loader {
    include!("loader.rs");
}

/// The meaning of `function!` in a lazily bound API. `LIBRARY` and `fallback` must be in scope.
macro_rules! lazy_function {
    ($(#[$attribute:meta])* fn $name:ident($($argument:ident: $of_type:ty),*) -> $returns:ty = $fallback:ident) => {
        $(#[$attribute])*
        #[inline]
        pub unsafe extern "C" fn $name($($argument: $of_type),*) -> $returns {
            // It starts at `bind`, so a call never has to check it.
            static SLOT: crate::lazy::Slot = crate::lazy::Slot::new(bind as *mut _);

            unsafe extern "C" fn bind($($argument: $of_type),*) -> $returns {
                match LIBRARY.bind(&SLOT, concat!(stringify!($name), "\0")) {
                    // SAFETY: the caller of the outer function upholds its contract.
                    None => unsafe { $name($($argument),*) },
                    Some(missing) => fallback::$fallback(missing),
                }
            }

            // SAFETY: the slot holds `bind` or the library's function, and both have this signature.
            unsafe {
                let address = SLOT.load(::core::sync::atomic::Ordering::Acquire);
                ::core::mem::transmute::<*mut _, unsafe extern "C" fn($($of_type),*) -> $returns>(address)($($argument),*)
            }
        }
    };
}

/// Defines `LIBRARY`, `load_error` and `fallback` for the API `$api`, given its statuses for no library and no symbol.
macro_rules! lazy_library {
    ($api:literal, $status:ident, $no_library:ident, $no_symbol:ident) => {
        static LIBRARY: crate::lazy::Library = include!(concat!(env!("OUT_DIR"), "/", $api, "-library.rs"));

        pub(crate) fn load_error() -> Option<&'static str> {
            LIBRARY.error()
        }

        /// What a function returns when it cannot be called, by its return type.
        mod fallback {
            use crate::lazy::Missing;

            pub fn status(missing: Missing) -> super::$status {
                match missing {
                    Missing::Library => super::$no_library,
                    Missing::Symbol => super::$no_symbol,
                }
            }

            pub fn text(missing: Missing) -> *const ::core::ffi::c_char {
                match missing {
                    Missing::Library => c"the library could not be loaded".as_ptr(),
                    Missing::Symbol => c"the library lacks this function".as_ptr(),
                }
            }

            pub fn number(_: Missing) -> ::core::ffi::c_int {
                -1
            }

            pub fn zeroed<T: Copy>(_: Missing) -> T {
                // SAFETY: private, and called only with what C functions return, which zero is valid for.
                unsafe { ::core::mem::zeroed() }
            }
        }
    };
}

pub type Slot = AtomicPtr<c_void>;

#[derive(Clone, Copy)]
pub enum Missing {
    Library,
    Symbol,
}

const UNOPENED: u8 = 0;
const PUBLISHING: u8 = 1;
const PUBLISHED: u8 = 2;

pub struct Library {
    candidates: &'static [&'static CStr],
    companions: &'static [&'static CStr],
    state: AtomicU8,
    outcome: UnsafeCell<Outcome>,
}

// SAFETY: `outcome` is written once, by the thread that takes `state` to PUBLISHING, and is read only
// after PUBLISHED is seen.
unsafe impl Sync for Library {}

struct Outcome {
    /// Null if no candidate opened.
    handle: *mut c_void,
    reason: [u8; 512],
    length: usize,
}

impl Outcome {
    const EMPTY: Self = Self { handle: core::ptr::null_mut(), reason: [0; 512], length: 0 };
}

impl Write for Outcome {
    fn write_str(&mut self, text: &str) -> core::fmt::Result {
        for character in text.chars() {
            let room = self.reason.get_mut(self.length..self.length + character.len_utf8());
            self.length += character.encode_utf8(room.ok_or(core::fmt::Error)?).len();
        }
        Ok(())
    }
}

impl Library {
    pub const fn new(candidates: &'static [&'static CStr], companions: &'static [&'static CStr]) -> Self {
        Self {
            candidates,
            companions,
            state: AtomicU8::new(UNOPENED),
            outcome: UnsafeCell::new(Outcome::EMPTY),
        }
    }

    /// Points the slot at `symbol`, which ends with a zero byte, or says what is missing.
    #[cold]
    pub fn bind(&self, slot: &Slot, symbol: &str) -> Option<Missing> {
        let handle = self.outcome().handle;
        if handle.is_null() {
            return Some(Missing::Library);
        }
        // SAFETY: the handle is open and is never closed.
        let address =
            CStr::from_bytes_until_nul(symbol.as_bytes()).map(|name| unsafe { loader::symbol(handle, name) });
        match address {
            Ok(address) if !address.is_null() => slot.store(address, Ordering::Release),
            _ => return Some(Missing::Symbol),
        }
        None
    }

    pub fn error(&self) -> Option<&str> {
        let Outcome { handle, reason, length } = self.outcome();
        handle.is_null().then(|| core::str::from_utf8(&reason[..*length]).unwrap_or_default())
    }

    fn outcome(&self) -> &Outcome {
        if self.state.load(Ordering::Acquire) == UNOPENED {
            // Racing threads all open it. Waiting for one that is inside the system loader could deadlock
            // a caller that holds the loader's lock, as a library's constructor does.
            let outcome = self.open();
            if self.state.compare_exchange(UNOPENED, PUBLISHING, Ordering::Acquire, Ordering::Relaxed).is_ok()
            {
                // SAFETY: only this thread won the exchange, and nobody reads yet.
                unsafe { self.outcome.get().write(outcome) };
                self.state.store(PUBLISHED, Ordering::Release);
            }
        }
        while self.state.load(Ordering::Acquire) != PUBLISHED {
            core::hint::spin_loop();
        }
        // SAFETY: published, so never written again.
        unsafe { &*self.outcome.get() }
    }

    fn open(&self) -> Outcome {
        for companion in self.companions {
            loader::open(companion);
        }
        let mut outcome = Outcome::EMPTY;
        for candidate in self.candidates {
            outcome.handle = loader::open(candidate);
            if !outcome.handle.is_null() {
                break;
            }
            let separator = if outcome.length == 0 { "" } else { "; " };
            // An error here only means that the text is cut short.
            outcome
                .write_str(separator)
                .and_then(|()| loader::describe_failure(candidate, &mut outcome))
                .ok();
        }
        outcome
    }
}
