//! The CUDA runtime API (`cuda_runtime.h`) under its C names, generated from the toolkit that is installed.
//!
//! ```
//! use cuda_runtime_sys::*;
//!
//! fn round_trip(value: f32) -> Result<f32, cudaError_t> {
//!     let (mut device, mut back) = (std::ptr::null_mut(), 0.0_f32);
//!     // SAFETY: each copy is of four bytes, between live allocations of four bytes.
//!     unsafe {
//!         cudaMalloc(&mut device, 4).result()?;
//!         cudaMemcpy(device, (&raw const value).cast(), 4, cudaMemcpyHostToDevice).result()?;
//!         cudaMemcpy((&raw mut back).cast(), device, 4, cudaMemcpyDeviceToHost).result()?;
//!         cudaFree(device).result()?;
//!     }
//!     Ok(back)
//! }
//!
//! match round_trip(1.5) {
//!     Ok(value) => assert_eq!(value, 1.5),
//!     Err(status) => println!("no GPU: {status}"),
//! }
//! ```
//!
//! - **Names** are those of NVIDIA's manual. Each function's page has its text, which is its safety contract.
//! - **Enums** are newtypes, so a value from a newer driver is safe. Their values stand at the root and under
//!   the type. Flags combine with `|`, and `.into()` gives the integer that a function takes.
//! - **Types that the driver API shares** are the same Rust types: a [`cudaStream_t`] is a `CUstream`.
//! - **With no driver** the program starts, and calls return [`cudaErrorInsufficientDriver`].
//! - **[`launch`]** runs a kernel with its generated arguments, and explains a launch that fails.
//! - **[`per_thread`]** is the same API with the per-thread default stream.
//! - **Members of anonymous unions** have methods: `location.id()`, `set_id(0)` and `id_mut()`.
//! - **From C++**: [`dim3::new`], `dim3::from(256)`, [`cudaChannelFormatDesc::of`] and
//!   [`cudaOccupancyMaxPotentialBlockSize`]; and [`__half`], [`__nv_bfloat16`] and their kin, as bits.
//!
//! | Feature | Effect |
//! |---|---|
//! | `bindgen` (default) | Generates from headers. Without it, `CUDA_HIP_BINDINGS` names saved bindings. |
//! | `bytemuck` | Makes the vectors, `dim3` and the small floats `Pod`. |
//! | `shared` | Links the shared cudart, not the static one. |
//! | `gl`, `egl`, `profiler` | Add `cuda_gl_interop.h`, `cuda_egl_interop.h` and `cuda_profiler_api.h`. None needs an OpenGL or EGL package. |

#![no_std]

include!(concat!(env!("OUT_DIR"), "/cuda-runtime.rs"));

#[cfg(has = "cudaLaunchKernelExC")]
pub mod launch;

/// The same API, with the null stream meaning the calling thread's own default stream.
#[cfg(has = "cudaLaunchKernelExC")]
pub mod per_thread {
    pub use crate::__cuda_runtime_bindings::per_thread::*;
    #[doc(inline)]
    pub use crate::launch::per_thread as launch;
}

mod halves {
    use cuda_hip_support::bit_patterns;
    include!("halves.rs");
}
pub use halves::*;

#[doc(hidden)]
pub use {cuda_driver_sys as __driver, cuda_hip_support as __support};

#[doc(inline)]
pub use cuda_hip_support::{Kernel, Status};
pub use occupancy::*;
pub use vectors::ChannelElement;

mod vectors {
    use crate::{cudaChannelFormatDesc as ChannelDescription, cudaChannelFormatKindFloat as FLOAT};
    use crate::{cudaChannelFormatKindSigned as SIGNED, cudaChannelFormatKindUnsigned as UNSIGNED, *};

    cuda_hip_support::vectors!();
    #[cfg(feature = "bytemuck")]
    include!(concat!(env!("OUT_DIR"), "/plain_vectors.rs"));
}

#[allow(nonstandard_style)]
mod occupancy {
    use crate::cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags as active_blocks;
    use crate::{
        cudaDevAttrMaxThreadsPerBlock as THREADS_PER_BLOCK,
        cudaDevAttrMultiProcessorCount as MULTIPROCESSORS, cudaDevAttrWarpSize as WARP,
    };
    use crate::{
        cudaDeviceGetAttribute as get_attribute, cudaFuncGetAttributes as get_function_attributes,
        cudaGetDevice as get_device,
    };
    use crate::{
        cudaError_t as Error, cudaErrorInvalidValue as INVALID_VALUE,
        cudaFuncAttributes as FunctionAttributes, cudaSuccess as SUCCESS,
    };

    cuda_hip_support::occupancy!(
        cudaOccupancyMaxPotentialBlockSize,
        cudaOccupancyMaxPotentialBlockSizeWithFlags,
        cudaOccupancyMaxPotentialBlockSizeVariableSMem,
        cudaOccupancyMaxPotentialBlockSizeVariableSMemWithFlags
    );
}

mod assertions;
