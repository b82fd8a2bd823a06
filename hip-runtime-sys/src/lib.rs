//! The HIP runtime API (`hip/hip_runtime_api.h`) under its C names, for AMD and NVIDIA GPUs, generated from
//! the headers that are installed.
//!
//! ```
//! use hip_runtime_sys::*;
//!
//! let mut count = 0;
//! // SAFETY: the pointer is to a live integer.
//! match unsafe { hipGetDeviceCount(&mut count) }.result() {
//!     Ok(()) => println!("{count} devices"),
//!     Err(status) => println!("no GPU: {status}; {}", load_error().unwrap_or("the library is installed")),
//! }
//! ```
//!
//! `HIP_PLATFORM` picks the platform when the crate is built, as it does for hipcc.
//!
//! - **`amd`**, the default, opens `libamdhip64` at the first call. Without it, functions return
//!   [`hipErrorNotInitialized`] and [`load_error`] says why; one that the library lacks returns
//!   [`hipErrorNotFound`]. In either case the few functions with no status return a fixed message for a
//!   string, -1 for an `int`, and zeroes for anything else.
//! - **`nvidia`** compiles the header's inline functions over CUDA. Handles are the CUDA crates' types: a
//!   [`hipStream_t`] is a `cudaStream_t`. [`hipDeviceptr_t`] is an integer there and a pointer on AMD, so
//!   portable code converts with `as`.
//!
//! Names are those of AMD's manual, which is also each function's safety contract. Enums are newtypes with
//! their constants at the root. [`per_thread`] is the same API with the per-thread default stream. Members
//! of anonymous unions have methods: `member()`, `set_member(..)` and `member_mut()`. C++'s
//! `hipCreateChannelDesc<T>()` is `hipChannelFormatDesc::of::<T>()`.
//!
//! | Feature | Effect |
//! |---|---|
//! | `bindgen` (default) | Generates from headers. Without it, `CUDA_HIP_BINDINGS` names saved bindings. |
//! | `nvidia` | Adds the CUDA crates, which `HIP_PLATFORM=nvidia` needs. |
//! | `link` | On AMD, links `libamdhip64` in the ordinary way; the program then cannot start without it. |
//! | `hiprtc` | Adds the module `hiprtc`, the run-time compiler. |

#![no_std]

include!(concat!(env!("OUT_DIR"), "/macros.rs"));

#[cfg(all(hip_platform = "amd", any(not(feature = "link"), feature = "hiprtc")))]
#[macro_use]
mod lazy {
    include!(concat!(env!("OUT_DIR"), "/lazy.rs"));
}

#[cfg(all(hip_platform = "amd", not(feature = "link")))]
bindings!("hip", hipError_t, hipErrorNotInitialized, hipErrorNotFound);
#[cfg(any(hip_platform = "nvidia", feature = "link"))]
bindings!("hip");

mod assertions;
#[cfg(feature = "hiprtc")]
pub mod hiprtc;
#[cfg(hip_platform = "nvidia")]
mod imports;

#[cfg(hip_platform = "nvidia")]
pub use cuda_runtime_sys::ChannelElement;
#[cfg(hip_platform = "amd")]
pub use vectors::ChannelElement;

#[cfg(hip_platform = "amd")]
mod vectors {
    use crate::{hipChannelFormatDesc as ChannelDescription, hipChannelFormatKindFloat as FLOAT};
    use crate::{hipChannelFormatKindSigned as SIGNED, hipChannelFormatKindUnsigned as UNSIGNED, *};

    include!(concat!(env!("OUT_DIR"), "/vectors.rs"));
}

/// Why `libamdhip64`, or on NVIDIA the driver, could not be opened, in the system loader's words, or `None`
/// if it is open.
///
/// It opens the library if no call has yet. For a library that is linked it is always `None`.
pub fn load_error() -> Option<&'static str> {
    #[cfg(hip_platform = "nvidia")]
    use cuda_driver_sys as bindings;
    bindings::load_error()
}
