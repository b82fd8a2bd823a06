//! The system's loader of shared libraries. It is declared here because the libc crate would add a build
//! script to every user's build.

pub use system::{already_loaded, describe_failure, open, symbol};

#[cfg(not(windows))]
mod system {
    use core::ffi::{CStr, c_char, c_int, c_void};
    use core::fmt;
    use core::ptr::NonNull;

    #[link(name = "dl")]
    unsafe extern "C" {
        fn dlopen(file: *const c_char, flags: c_int) -> *mut c_void;
        fn dlsym(handle: *mut c_void, name: *const c_char) -> *mut c_void;
        fn dlerror() -> *mut c_char;
    }

    /// Fails here, and not in a later call, if the library's own imports are missing.
    const RTLD_NOW: c_int = 2;

    const RTLD_NOLOAD: c_int = 4;

    /// The library that the process has under this name, from whatever folder, or null.
    pub fn already_loaded(name: &CStr) -> *mut c_void {
        // SAFETY: a valid string, and nothing is loaded.
        unsafe { dlopen(name.as_ptr(), RTLD_NOW | RTLD_NOLOAD) }
    }

    /// Null on failure. `is_system` matters on Windows only.
    pub fn open(file: &CStr, _is_system: bool) -> *mut c_void {
        // SAFETY: a valid string, naming a vendor's library that is made to be loaded this way.
        unsafe { dlopen(file.as_ptr(), RTLD_NOW) }
    }

    /// Null if there is no such symbol.
    ///
    /// # Safety
    /// `handle` must be a result of [`open`] other than null.
    pub unsafe fn symbol(handle: *mut c_void, name: &CStr) -> *mut c_void {
        // SAFETY: the caller vouches for the handle.
        unsafe { dlsym(handle, name.as_ptr()) }
    }

    /// Why this thread's last [`open`] failed.
    pub fn describe_failure(file: &CStr, out: &mut dyn fmt::Write) -> fmt::Result {
        // SAFETY: it returns null or a string that lasts until this thread calls the loader again.
        let reason =
            unsafe { NonNull::new(dlerror()).map_or(file, |reason| CStr::from_ptr(reason.as_ptr())) };
        reason.to_bytes().utf8_chunks().try_for_each(|chunk| out.write_str(chunk.valid()))
    }
}

#[cfg(windows)]
mod system {
    use core::ffi::{CStr, c_char, c_void};
    use core::{fmt, ptr};

    #[link(name = "kernel32")]
    unsafe extern "system" {
        fn LoadLibraryExW(file: *const u16, reserved: *mut c_void, flags: u32) -> *mut c_void;
        fn GetModuleHandleExW(flags: u32, name: *const u16, module: *mut *mut c_void) -> i32;
        fn GetProcAddress(module: *mut c_void, name: *const c_char) -> *mut c_void;
        fn GetLastError() -> u32;
        fn FormatMessageW(
            flags: u32,
            source: *const c_void,
            id: u32,
            language: u32,
            buffer: *mut u16,
            size: u32,
            arguments: *const c_void,
        ) -> u32;
    }

    /// `LOAD_WITH_ALTERED_SEARCH_PATH`: the imports of a library that is named by its path are sought beside it.
    const BESIDE_ITSELF: u32 = 8;

    /// `LOAD_LIBRARY_SEARCH_SYSTEM32`
    const SYSTEM32_ONLY: u32 = 0x800;

    /// `FORMAT_MESSAGE_FROM_SYSTEM | FORMAT_MESSAGE_IGNORE_INSERTS`
    const SYSTEM_MESSAGE: u32 = 0x1000 | 0x200;

    /// The last unit is always zero.
    fn to_wide(file: &CStr) -> [u16; 1024] {
        let mut wide = [0; 1024];
        let units = file.to_str().unwrap_or_default().encode_utf16();
        // The loader takes backslashes only.
        for (slot, unit) in wide[..1023].iter_mut().zip(units) {
            *slot = if unit == b'/'.into() { b'\\'.into() } else { unit };
        }
        wide
    }

    /// The library that the process has under this name, from whatever folder, or null.
    pub fn already_loaded(name: &CStr) -> *mut c_void {
        let mut module = ptr::null_mut();
        // SAFETY: the name ends with a zero. With no flags the call takes a reference, so the library stays loaded.
        unsafe { GetModuleHandleExW(0, to_wide(name).as_ptr(), &mut module) };
        module
    }

    /// Null on failure. With `is_system` it is sought in System32 alone.
    pub fn open(file: &CStr, is_system: bool) -> *mut c_void {
        let wide = to_wide(file);
        let flags = match wide.contains(&b'\\'.into()) {
            true => BESIDE_ITSELF,
            false if is_system => SYSTEM32_ONLY,
            false => 0,
        };
        // SAFETY: the name ends with a zero, and the vendor's library is made to be loaded this way.
        unsafe { LoadLibraryExW(wide.as_ptr(), ptr::null_mut(), flags) }
    }

    /// Null if there is no such symbol.
    ///
    /// # Safety
    /// `handle` must be a result of [`open`] other than null.
    pub unsafe fn symbol(handle: *mut c_void, name: &CStr) -> *mut c_void {
        // SAFETY: the caller vouches for the handle.
        unsafe { GetProcAddress(handle, name.as_ptr()) }
    }

    /// Why this thread's last [`open`] failed.
    pub fn describe_failure(file: &CStr, out: &mut dyn fmt::Write) -> fmt::Result {
        let mut wide = [0; 256];
        // SAFETY: it writes at most the 256 units that the buffer has.
        let length = unsafe {
            FormatMessageW(
                SYSTEM_MESSAGE,
                ptr::null(),
                GetLastError(),
                0,
                wide.as_mut_ptr(),
                256,
                ptr::null(),
            )
        };
        write!(out, "{}: ", file.to_str().unwrap_or_default())?;
        let message = char::decode_utf16(wide.into_iter().take(length as usize)).flatten();
        message
            .filter(|character| !character.is_control())
            .try_for_each(|character| out.write_char(character))
    }
}
