//! hiprtc (`hip/hiprtc.h`), which compiles HIP C++ at run time.
//!
//! The library is opened at the first call: the one in the installation that this crate was built with, or
//! else one of the same major version on the loader's path. On NVIDIA it is NVRTC. hiprtc has no status for
//! a missing library or function, so both give [`HIPRTC_ERROR_INTERNAL_ERROR`]; [`load_error`] tells them
//! apart.

#[cfg(hip_platform = "amd")]
bindings!("hiprtc", hiprtcResult, HIPRTC_ERROR_INTERNAL_ERROR, HIPRTC_ERROR_INTERNAL_ERROR);
#[cfg(hip_platform = "nvidia")]
bindings!("hiprtc");

/// Why the compiler's library could not be opened, in the system loader's words, or `None` if it is open.
///
/// It opens the library if no call has yet.
pub fn load_error() -> Option<&'static str> {
    #[cfg(hip_platform = "nvidia")]
    use cuda_driver_sys::nvrtc as bindings;
    bindings::load_error()
}
