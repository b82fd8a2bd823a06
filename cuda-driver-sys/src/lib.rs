//! The CUDA driver API (`cuda.h`) under its C names, generated from the toolkit that is installed.
//!
//! ```
//! use cuda_driver_sys::*;
//!
//! fn device_count() -> Result<i32, CUresult> {
//!     let mut count = 0;
//!     // SAFETY: the pointer is to a live integer.
//!     unsafe {
//!         cuInit(0).result()?;
//!         cuDeviceGetCount(&mut count).result()?;
//!     }
//!     Ok(count)
//! }
//!
//! match device_count() {
//!     Ok(count) => println!("{count} devices"),
//!     Err(status) => println!("no GPU: {status}; {}", load_error().unwrap_or("the driver is installed")),
//! }
//! ```
//!
//! - **Names** are those of NVIDIA's manual. Each function's page has its text, which is its safety contract.
//!   `cuMemAlloc` reaches the same symbol as it does in C.
//! - **Enums** are newtypes, so a value from a newer driver is safe. Their values stand at the root and under
//!   the type. Flags combine with `|`, and `.into()` gives the integer that a function takes.
//! - **The driver is opened at the first call.** Without it every function returns
//!   [`CUDA_ERROR_NOT_INITIALIZED`], and [`load_error`] says why. A function that the driver lacks returns
//!   [`CUDA_ERROR_NOT_FOUND`].
//! - **[`launch`]** runs a kernel with its generated arguments, and explains a launch that fails.
//! - **[`per_thread`]** is the same API with the per-thread default stream.
//! - **Members of anonymous unions** have methods: `location.id()`, `set_id(0)` and `id_mut()`.
//!
//! | Feature | Effect |
//! |---|---|
//! | `bindgen` (default) | Generates from headers. Without it, `CUDA_HIP_BINDINGS` names saved bindings. |
//! | `bytemuck` | Nothing here. In the other two crates it makes the vectors and the small floats `Pod`. |
//! | `link` | Links the driver in the ordinary way; the program then cannot start without it. |
//! | `nvrtc` | Adds the module `nvrtc`, the run-time compiler. |
//! | `gl`, `egl`, `profiler` | Add `cudaGL.h`, `cudaEGL.h` and `cudaProfiler.h`. None needs an OpenGL or EGL package. |
//! | `typedefs` | Adds the `PFN_*` types, for `cuGetProcAddress`. |

#![no_std]

include!(concat!(env!("OUT_DIR"), "/cuda-driver.rs"));

#[cfg(has = "cuLaunchKernelEx")]
pub mod launch;

/// The same API, with the null stream meaning the calling thread's own default stream.
#[cfg(has = "cuLaunchKernelEx")]
pub mod per_thread {
    pub use crate::__cuda_driver_bindings::per_thread::*;
    #[doc(inline)]
    pub use crate::launch::per_thread as launch;
}

#[cfg(feature = "nvrtc")]
pub mod nvrtc;

#[doc(inline)]
pub use cuda_hip_support::{Kernel, Status};

#[doc(hidden)]
pub use cuda_hip_support as __support;

/// What C's inline `cuGetProcAddress` does in per-thread mode: a caller's own choice of stream stands.
#[inline]
fn prefer_per_thread(flags: cuuint64_t) -> cuuint64_t {
    let [legacy, per_thread] =
        [CU_GET_PROC_ADDRESS_LEGACY_STREAM, CU_GET_PROC_ADDRESS_PER_THREAD_DEFAULT_STREAM]
            .map(|flag| cuuint64_t::from(flag.0));
    if flags & (legacy | per_thread) == 0 { flags | per_thread } else { flags }
}
