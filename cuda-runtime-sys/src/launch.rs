//! Launches a kernel that is in a linked library, with the arguments that `cuda-hip-build` generates for it.
//!
//! ```no_run
//! use cuda_runtime_sys::cudaStream_t;
//! use cuda_runtime_sys::launch::{Error, Launch, LinkedKernel};
//!
//! /// `arguments` are a kernel's `Arguments`, such as `scale::Arguments { values, by: 2.0 }`.
//! unsafe fn run(len: usize, stream: cudaStream_t, arguments: impl LinkedKernel) -> Result<(), Error> {
//!     unsafe { Launch::covering(len, 256).stream(stream).run(arguments) }
//! }
//! ```
//!
//! Nothing here owns or allocates anything. A launch that the driver refuses is reported by its result, and not again by
//! [`cudaGetLastError`].

use crate::*;
use core::ffi::c_void;
use core::ptr::null_mut;
use cuda_driver_sys::launch::Nvidia;
use cuda_driver_sys::{CUfunction, CUlaunchAttribute, CUresult};
use cuda_hip_support::launch as shared;

#[doc(inline)]
pub use shared::{DeviceVariable, LinkedKernel, LinkedVariable, Size};

/// A grid, a block and options. Its raw attributes are of the type [`cudaLaunchAttribute`].
pub type Launch = shared::Launch<Runtime, false>;
/// The variable that has the generated `Symbol` `V`.
pub type Variable<V> = shared::Variable<Runtime, V, false>;
/// Why a kernel or a variable could not be used. It converts into its [`cudaError_t`].
pub type Error = shared::Error<cudaError_t>;

/// The module `launch`, with the null stream meaning the calling thread's own default stream.
#[doc(hidden)]
pub mod per_thread {
    pub use super::{DeviceVariable, Error, LinkedKernel, LinkedVariable, Size};

    /// A grid, a block and options.
    pub type Launch = super::shared::Launch<super::Runtime, true>;
    /// The variable that has the generated `Symbol` `V`.
    pub type Variable<V> = super::shared::Variable<super::Runtime, V, true>;
}

impl From<Error> for cudaError_t {
    fn from(error: Error) -> Self {
        error.status()
    }
}

/// Marks this module's types as those of the runtime API.
// The runtime finds the kernel's function and makes its context current. The driver does the rest, as it does under
// `cudaLaunchKernel`. The two APIs give each status the same number, and each attribute the same layout.
pub enum Runtime {}

impl shared::vendor::Api for Runtime {
    type Vendor = Nvidia;
    type Status = cudaError_t;
    type Attribute = cudaLaunchAttribute;

    fn status(status: CUresult) -> cudaError_t {
        cudaError(status.0)
    }

    fn attribute(attribute: cudaLaunchAttribute) -> CUlaunchAttribute {
        // SAFETY: both are an integer and a union of plain data, at the same offsets.
        unsafe { core::mem::transmute(attribute) }
    }

    unsafe fn copy(
        to: *mut c_void,
        from: *const c_void,
        bytes: usize,
        stream: cudaStream_t,
    ) -> Result<(), cudaError_t> {
        // SAFETY: the contract is the same.
        unsafe {
            cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, stream).result()?;
            cudaStreamSynchronize(stream).result()
        }
    }
}

impl shared::vendor::Libraries for Runtime {
    #[inline]
    unsafe fn kernel(address: *const c_void) -> Result<CUfunction, CUresult> {
        let mut function = null_mut();
        // SAFETY: the contract is the same.
        as_the_drivers(unsafe { cudaGetFuncBySymbol(&mut function, address) }).map(|()| function)
    }

    #[inline]
    unsafe fn variable(address: *const c_void) -> Result<(*mut c_void, usize), CUresult> {
        let (mut on_device, mut size) = (null_mut(), 0);
        // SAFETY: the contract is the same.
        unsafe {
            as_the_drivers(cudaGetSymbolAddress(&mut on_device, address))?;
            as_the_drivers(cudaGetSymbolSize(&mut size, address))?;
        }
        Ok((on_device, size))
    }
}

#[inline]
fn as_the_drivers(status: cudaError_t) -> Result<(), CUresult> {
    CUresult(status.0).result()
}
