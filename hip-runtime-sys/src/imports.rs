//! The pointers through which HIP's compiled inline functions reach the lazily bound driver and NVRTC.

#![allow(nonstandard_style, deprecated, unused_macros)]

macro_rules! import {
    ($pointer:ident = $function:path) => {
        // SAFETY: each name ends with this crate's, whose `links` key allows one copy in a program.
        #[unsafe(no_mangle)]
        static $pointer: core::sync::atomic::AtomicPtr<()> =
            core::sync::atomic::AtomicPtr::new($function as *mut ());
    };
}

include!(concat!(env!("OUT_DIR"), "/hip-imports.rs"));
#[cfg(feature = "hiprtc")]
include!(concat!(env!("OUT_DIR"), "/hiprtc-imports.rs"));
