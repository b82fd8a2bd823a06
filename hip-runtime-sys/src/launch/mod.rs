//! Launches a kernel that is in a linked library or in a module, with the arguments that `cuda-hip-build` generates for it.
//!
//! ```no_run
//! use hip_runtime_sys::launch::{Error, Function, Launch};
//! use hip_runtime_sys::{Kernel, hipModule_t};
//!
//! /// `K` is a kernel's `Arguments`, such as `scale::Arguments`. In a linked library, `launch.run(arguments)` is enough.
//! unsafe fn run<K: Kernel>(module: hipModule_t, len: usize, arguments: K) -> Result<(), Error> {
//!     let launch = Launch::covering(len, 256);
//!     unsafe { Function::<K>::get(module)?.run(&launch, arguments) }
//! }
//! ```
//!
//! Nothing here owns or allocates anything. On AMD, a cluster or a dependent launch is an error, and so is a cooperative
//! node of a graph. Raw attributes are CUDA's on NVIDIA. AMD has none, because its runtime drops those that it does not know.

#[cfg(hip_platform = "amd")]
mod amd;
#[cfg(hip_platform = "nvidia")]
mod nvidia;

use crate::*;
#[cfg(hip_platform = "amd")]
pub use amd::Hip;
use cuda_hip_support::launch as shared;
#[cfg(hip_platform = "nvidia")]
pub use nvidia::Hip;

#[doc(inline)]
pub use shared::{DeviceVariable, LinkedKernel, LinkedVariable, Size};

/// A grid, a block and options.
pub type Launch = shared::Launch<Hip, false>;
/// The kernel of a module that takes the arguments `K`.
pub type Function<K> = shared::Function<Hip, K>;
/// The variable that has the generated `Symbol` `V`.
pub type Variable<V> = shared::Variable<Hip, V, false>;
/// Why a kernel or a variable could not be used. It converts into its [`hipError_t`].
pub type Error = shared::Error<hipError_t>;

/// The module `launch`, with the null stream meaning the calling thread's own default stream.
#[doc(hidden)]
pub mod per_thread {
    pub use super::{DeviceVariable, Error, Function, LinkedKernel, LinkedVariable, Size};

    /// A grid, a block and options.
    pub type Launch = super::shared::Launch<super::Hip, true>;
    /// The variable that has the generated `Symbol` `V`.
    pub type Variable<V> = super::shared::Variable<super::Hip, V, true>;
}

impl From<Error> for hipError_t {
    fn from(error: Error) -> Self {
        error.status()
    }
}
