//! Stands in for the system loader in this executable, to see which symbol a lazily bound call asks for.
//!
//! Every library opens and has no symbols, so no call reaches a driver.

use std::cell::RefCell;
use std::ffi::{CStr, c_char, c_int, c_void};

thread_local! {
    /// `Some` while a call is watched.
    static LOOKED_UP: RefCell<Option<String>> = const { RefCell::new(None) };
}

pub fn watch_loader() {
    LOOKED_UP.set(Some(String::new()));
}

pub fn looked_up() -> String {
    LOOKED_UP.take().unwrap_or_default()
}

#[unsafe(no_mangle)]
extern "C" fn dlopen(_file: *const c_char, _flags: c_int) -> *mut c_void {
    if LOOKED_UP.with_borrow(Option::is_some) { std::ptr::dangling_mut() } else { std::ptr::null_mut() }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn dlsym(handle: *mut c_void, name: *const c_char) -> *mut c_void {
    if handle == std::ptr::dangling_mut() {
        LOOKED_UP.set(Some(unsafe { CStr::from_ptr(name) }.to_string_lossy().into()));
    }
    std::ptr::null_mut()
}
