//! Launches and modules in AMD's runtime.

use crate::*;
use core::ffi::{CStr, c_void};
use core::ptr::null_mut;
use cuda_hip_support::launch::vendor::{Mode, Parameter, Request, Vendor};

pub enum Amd {}

/// Before HIP 6.2 nothing turns a linked kernel into a function, so each has calls of its own.
#[derive(Clone, Copy)]
pub enum Handle {
    Linked(*const c_void),
    Loaded(hipFunction_t),
}

impl From<hipFunction_t> for Handle {
    #[inline]
    fn from(function: hipFunction_t) -> Self {
        Self::Loaded(function)
    }
}

/// The one attribute that a launch can have.
#[derive(Clone, Copy, Default)]
pub struct Cooperative;

impl Vendor for Amd {
    type Status = hipError_t;
    type Stream = hipStream_t;
    type Module = hipModule_t;
    type Function = hipFunction_t;
    type Kernel = Handle;
    type Attribute = Cooperative;

    const INVALID_VALUE: hipError_t = hipErrorInvalidValue;
    const NOT_SUPPORTED: hipError_t = hipErrorNotSupported;
    const NOT_FOUND: hipError_t = hipErrorNotFound;
    const NO_CODE_FOR_GPU: hipError_t = hipErrorNoBinaryForGpu;
    const PER_THREAD_STREAM: hipStream_t = hipStreamPerThread;
    /// The hardware counts a grid in threads, with 32 bits for each axis.
    const THREADS_PER_AXIS: u64 = u32::MAX as u64;

    #[inline]
    fn attribute(kernel: Handle, mode: Mode) -> Option<Cooperative> {
        let has_a_call =
            matches!(kernel, Handle::Linked(_)) || cfg!(has = "hipModuleLaunchCooperativeKernel");
        (mode == Mode::Cooperative && has_a_call).then_some(Cooperative)
    }

    #[inline]
    unsafe fn launch(request: &Request<Self>, stream: hipStream_t) -> Result<(), hipError_t> {
        let &Request { kernel, grid, block, shared_memory: shared, attributes, pointers, buffer } = request;
        let ([a, b, c], [x, y, z]) = (grid, block);
        // SAFETY: the contract is the same, and the runtime only reads the buffer.
        let status = unsafe {
            match (kernel, attributes) {
                (Handle::Linked(address), []) => {
                    hipLaunchKernel(address, grid.into(), block.into(), pointers, shared as usize, stream)
                }
                (Handle::Linked(address), _) => {
                    hipLaunchCooperativeKernel(address, grid.into(), block.into(), pointers, shared, stream)
                }
                // The manual of older releases asks for this call's arguments as one buffer, so it gets one where it can.
                (Handle::Loaded(function), []) => {
                    let Some((start, mut size)) = buffer else {
                        return hipModuleLaunchKernel(
                            function,
                            a,
                            b,
                            c,
                            x,
                            y,
                            z,
                            shared,
                            stream,
                            pointers,
                            null_mut(),
                        )
                        .result();
                    };
                    let mut extra = [
                        HIP_LAUNCH_PARAM_BUFFER_POINTER,
                        start.cast_mut(),
                        HIP_LAUNCH_PARAM_BUFFER_SIZE,
                        (&raw mut size).cast(),
                        HIP_LAUNCH_PARAM_END,
                    ];
                    hipModuleLaunchKernel(
                        function,
                        a,
                        b,
                        c,
                        x,
                        y,
                        z,
                        shared,
                        stream,
                        null_mut(),
                        extra.as_mut_ptr(),
                    )
                }
                #[cfg(has = "hipModuleLaunchCooperativeKernel")]
                (Handle::Loaded(function), _) => {
                    hipModuleLaunchCooperativeKernel(function, a, b, c, x, y, z, shared, stream, pointers)
                }
                #[cfg(not(has = "hipModuleLaunchCooperativeKernel"))]
                (Handle::Loaded(_), _) => hipErrorNotSupported,
            }
        };
        status.result()
    }

    #[inline]
    unsafe fn function(module: hipModule_t, name: &CStr) -> Result<hipFunction_t, hipError_t> {
        let mut function = null_mut();
        // SAFETY: the contract is the same.
        unsafe { hipModuleGetFunction(&mut function, module, name.as_ptr()) }.result().map(|()| function)
    }

    #[inline]
    unsafe fn has_name(_: hipFunction_t, _: &CStr) -> Result<Option<bool>, hipError_t> {
        Ok(None)
    }

    #[inline]
    unsafe fn parameter(_: hipFunction_t, _: usize) -> Result<Parameter, hipError_t> {
        Ok(Parameter::DriverCannotTell)
    }

    #[inline]
    unsafe fn variable(module: hipModule_t, name: &CStr) -> Result<(*mut c_void, usize), hipError_t> {
        let (mut address, mut size) = (null_mut(), 0);
        // SAFETY: the contract is the same.
        unsafe { hipModuleGetGlobal(&mut address, &mut size, module, name.as_ptr()) }.result()?;
        Ok((address, size))
    }
}
