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
//! Names are those of AMD's manual, which is also each function's safety contract. Enums are newtypes, with
//! their values at the root and under the type. Flags combine with `|`, and `.into()` gives their integer.
//! [`launch`] runs a kernel with its generated arguments, and explains a launch that fails.
//! [`per_thread`] is the same API with the per-thread default stream. Members
//! of anonymous unions have methods: `member()`, `set_member(..)` and `member_mut()`. C++'s
//! `hipCreateChannelDesc<T>()` is `hipChannelFormatDesc::of::<T>()`.
//!
//! | Feature | Effect |
//! |---|---|
//! | `bindgen` (default) | Generates from headers. Without it, `CUDA_HIP_BINDINGS` names saved bindings. |
//! | `nvidia` | Adds the CUDA crates, which `HIP_PLATFORM=nvidia` needs. |
//! | `bytemuck` | Makes the vectors, `dim3` and the small floats `Pod`. |
//! | `link` | On AMD, links `libamdhip64` in the ordinary way; the program then cannot start without it. |
//! | `hiprtc` | Adds the module `hiprtc`, the run-time compiler. |

#![no_std]

include!(concat!(env!("OUT_DIR"), "/hip.rs"));

#[doc(hidden)]
pub use cuda_hip_support as __support;
#[cfg(hip_platform = "nvidia")]
#[doc(hidden)]
pub use cuda_runtime_sys as __cuda_runtime;

mod assertions;
mod complex;
#[cfg(hip_platform = "amd")]
mod halves {
    use cuda_hip_support::bit_patterns;
    include!("halves.rs");
}
#[cfg(feature = "hiprtc")]
pub mod hiprtc;

pub mod launch;

/// The same API, with the null stream meaning the calling thread's own default stream.
pub mod per_thread {
    pub use crate::__hip_bindings::per_thread::*;
    #[doc(inline)]
    pub use crate::launch::per_thread as launch;
}

pub use complex::*;
#[doc(inline)]
pub use cuda_hip_support::{Kernel, Status};
// AMD's header has this one as a C function too.
#[cfg(hip_platform = "nvidia")]
pub use occupancy::hipOccupancyMaxPotentialBlockSize;
pub use occupancy::{
    hipOccupancyMaxPotentialBlockSizeVariableSMem, hipOccupancyMaxPotentialBlockSizeVariableSMemWithFlags,
    hipOccupancyMaxPotentialBlockSizeWithFlags,
};

#[cfg(hip_platform = "nvidia")]
pub use {
    cuda_driver_sys::load_error,
    cuda_runtime_sys::{__half, __half2, ChannelElement},
};
#[cfg(hip_platform = "amd")]
pub use {halves::*, vectors::ChannelElement};

#[cfg(hip_platform = "amd")]
mod vectors {
    use crate::{hipChannelFormatDesc as ChannelDescription, hipChannelFormatKindFloat as FLOAT};
    use crate::{hipChannelFormatKindSigned as SIGNED, hipChannelFormatKindUnsigned as UNSIGNED, *};

    cuda_hip_support::vectors!();
    #[cfg(feature = "bytemuck")]
    include!(concat!(env!("OUT_DIR"), "/plain_vectors.rs"));
}

#[allow(nonstandard_style, dead_code)]
mod occupancy {
    use crate::hipOccupancyMaxActiveBlocksPerMultiprocessorWithFlags as active_blocks;
    use crate::{
        hipDeviceAttributeMaxThreadsPerBlock as THREADS_PER_BLOCK,
        hipDeviceAttributeMultiprocessorCount as MULTIPROCESSORS, hipDeviceAttributeWarpSize as WARP,
    };
    use crate::{
        hipDeviceGetAttribute as get_attribute, hipFuncGetAttributes as get_function_attributes,
        hipGetDevice as get_device,
    };
    use crate::{
        hipError_t as Error, hipErrorInvalidValue as INVALID_VALUE, hipFuncAttributes as FunctionAttributes,
        hipSuccess as SUCCESS,
    };

    cuda_hip_support::occupancy!(
        hipOccupancyMaxPotentialBlockSize,
        hipOccupancyMaxPotentialBlockSizeWithFlags,
        hipOccupancyMaxPotentialBlockSizeVariableSMem,
        hipOccupancyMaxPotentialBlockSizeVariableSMemWithFlags
    );
}
