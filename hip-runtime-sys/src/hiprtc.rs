//! hiprtc (`hip/hiprtc.h`), which compiles HIP C++ at run time.
//!
//! The library is opened at the first call: the one in the installation that this crate was built with, or
//! else one of the same major version on the loader's path. On NVIDIA it is NVRTC. hiprtc has no status for
//! a missing library or function, so both give [`HIPRTC_ERROR_INTERNAL_ERROR`]; [`load_error`] tells them
//! apart.

include!(concat!(env!("OUT_DIR"), "/hiprtc.rs"));

#[cfg(hip_platform = "nvidia")]
pub use cuda_driver_sys::nvrtc::load_error;
