//! Launches a kernel that is in a module, with the arguments that `cuda-hip-build` generates for it.
//!
//! ```no_run
//! use cuda_driver_sys::launch::{Error, Function, Launch};
//! use cuda_driver_sys::{CUmodule, Kernel};
//!
//! /// `K` is a kernel's `Arguments`, such as `scale::Arguments`.
//! unsafe fn run<K: Kernel>(module: CUmodule, arguments: K) -> Result<(), Error> {
//!     let launch = Launch::new((8, 8), 128).shared_memory(96 << 10).cluster(2);
//!     unsafe { Function::<K>::get(module)?.run(&launch, arguments) }
//! }
//! ```
//!
//! Nothing here owns or allocates anything. A context must be current, as for any call of the driver.

mod graphs;
mod limits;
mod nvidia;

use crate::*;
use core::ffi::c_void;
use cuda_hip_support::launch as shared;

#[doc(hidden)]
pub use nvidia::Nvidia;
#[doc(inline)]
pub use shared::{DeviceVariable, Size};

/// A grid, a block and options. Its raw attributes are of the type [`CUlaunchAttribute`].
pub type Launch = shared::Launch<Driver, false>;
/// The kernel of a module that takes the arguments `K`.
pub type Function<K> = shared::Function<Driver, K>;
/// The variable of a module that has the generated `Symbol` `V`.
pub type Variable<V> = shared::Variable<Driver, V, false>;
/// Why a kernel or a variable could not be used. It converts into its [`CUresult`].
pub type Error = shared::Error<CUresult>;

/// The module `launch`, with the null stream meaning the calling thread's own default stream.
#[doc(hidden)]
pub mod per_thread {
    pub use super::{DeviceVariable, Error, Function, Size};

    /// A grid, a block and options.
    pub type Launch = super::shared::Launch<super::Driver, true>;
    /// The variable of a module that has the generated `Symbol` `V`.
    pub type Variable<V> = super::shared::Variable<super::Driver, V, true>;
}

impl From<Error> for CUresult {
    fn from(error: Error) -> Self {
        error.status()
    }
}

/// Marks this module's types as those of the driver API.
pub enum Driver {}

impl shared::vendor::Api for Driver {
    type Vendor = Nvidia;
    type Status = CUresult;
    type Attribute = CUlaunchAttribute;

    fn status(status: CUresult) -> CUresult {
        status
    }

    fn attribute(attribute: CUlaunchAttribute) -> CUlaunchAttribute {
        attribute
    }

    unsafe fn copy(
        to: *mut c_void,
        from: *const c_void,
        bytes: usize,
        stream: CUstream,
    ) -> Result<(), CUresult> {
        // SAFETY: the contract is the same. The driver tells the host's addresses from the device's.
        unsafe {
            cuMemcpyAsync(to as CUdeviceptr, from as CUdeviceptr, bytes, stream).result()?;
            cuStreamSynchronize(stream).result()
        }
    }
}
