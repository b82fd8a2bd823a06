//! NVRTC (`nvrtc.h`), which compiles CUDA C++ at run time and needs no GPU.
//!
//! ```
//! use cuda_driver_sys::nvrtc::*;
//!
//! let (mut major, mut minor) = (0, 0);
//! // SAFETY: the pointers are to live integers.
//! match unsafe { nvrtcVersion(&mut major, &mut minor) }.result() {
//!     Ok(()) => println!("NVRTC {major}.{minor}"),
//!     Err(status) => println!("{status}: {:?}", load_error()),
//! }
//! ```
//!
//! The library is opened at the first call: the one in the toolkit that this crate was built with, or else
//! one of the same major version on the loader's path. NVRTC has no status for a missing library or
//! function, so both give [`NVRTC_ERROR_INTERNAL_ERROR`]; [`load_error`] tells them apart.

include!(concat!(env!("OUT_DIR"), "/nvrtc.rs"));
