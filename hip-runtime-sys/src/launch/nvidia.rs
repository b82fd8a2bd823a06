//! On NVIDIA, HIP's handles are CUDA's, so a launch is the CUDA runtime's with HIP's statuses.

use crate::{hipCUDAErrorTohipError, hipError_t, hipStream_t};
use core::ffi::c_void;
use cuda_driver_sys::launch::Nvidia;
use cuda_driver_sys::{CUfunction, CUlaunchAttribute, CUresult};
use cuda_hip_support::launch::vendor::{Api, Libraries};
use cuda_runtime_sys::launch::Runtime;
use cuda_runtime_sys::{cudaError_t, cudaLaunchAttribute};

/// Marks this module's types as those of HIP.
pub enum Hip {}

impl Api for Hip {
    type Vendor = Nvidia;
    type Status = hipError_t;
    type Attribute = cudaLaunchAttribute;

    fn status(status: CUresult) -> hipError_t {
        as_hips(Runtime::status(status))
    }

    fn attribute(attribute: cudaLaunchAttribute) -> CUlaunchAttribute {
        Runtime::attribute(attribute)
    }

    unsafe fn copy(
        to: *mut c_void,
        from: *const c_void,
        bytes: usize,
        stream: hipStream_t,
    ) -> Result<(), hipError_t> {
        // SAFETY: the contract is the same.
        unsafe { Runtime::copy(to, from, bytes, stream) }.map_err(as_hips)
    }
}

impl Libraries for Hip {
    #[inline]
    unsafe fn kernel(address: *const c_void) -> Result<CUfunction, CUresult> {
        // SAFETY: the contract is the same.
        unsafe { Runtime::kernel(address) }
    }

    #[inline]
    unsafe fn variable(address: *const c_void) -> Result<(*mut c_void, usize), CUresult> {
        // SAFETY: the contract is the same.
        unsafe { Runtime::variable(address) }
    }
}

fn as_hips(status: cudaError_t) -> hipError_t {
    // SAFETY: the function is only a table, with a default for other numbers.
    unsafe { hipCUDAErrorTohipError(status) }
}
