//! Launches on AMD.

mod graphs;
mod limits;
mod vendor;

use crate::*;
use core::convert::Infallible;
use core::ffi::c_void;
use core::ptr::null_mut;
use cuda_hip_support::launch::vendor::{Api, Libraries};
use vendor::{Amd, Cooperative, Handle};

/// Marks this module's types as those of HIP.
pub enum Hip {}

impl Api for Hip {
    type Vendor = Amd;
    type Status = hipError_t;
    type Attribute = Infallible;

    fn status(status: hipError_t) -> hipError_t {
        status
    }

    fn attribute(attribute: Infallible) -> Cooperative {
        match attribute {}
    }

    #[inline]
    unsafe fn copy(
        to: *mut c_void,
        from: *const c_void,
        bytes: usize,
        stream: hipStream_t,
    ) -> Result<(), hipError_t> {
        // SAFETY: the contract is the same.
        unsafe {
            hipMemcpyAsync(to, from, bytes, hipMemcpyDefault, stream).result()?;
            hipStreamSynchronize(stream).result()
        }
    }
}

impl Libraries for Hip {
    #[inline]
    unsafe fn kernel(address: *const c_void) -> Result<Handle, hipError_t> {
        Ok(Handle::Linked(address))
    }

    #[inline]
    unsafe fn variable(address: *const c_void) -> Result<(*mut c_void, usize), hipError_t> {
        let (mut on_device, mut size) = (null_mut(), 0);
        // SAFETY: the contract is the same.
        unsafe {
            hipGetSymbolAddress(&mut on_device, address).result()?;
            hipGetSymbolSize(&mut size, address).result()?;
        }
        Ok((on_device, size))
    }
}
