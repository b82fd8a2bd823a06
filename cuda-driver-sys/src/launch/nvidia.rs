//! Launches and modules on NVIDIA, for this crate, the runtime and HIP.

use crate::*;
use core::ffi::{CStr, c_char, c_int, c_void};
use core::ptr::{null, null_mut};
use cuda_hip_support::launch::vendor::{Mode, Parameter, Request, Vendor};

pub enum Nvidia {}

impl Vendor for Nvidia {
    type Status = CUresult;
    type Stream = CUstream;
    type Module = CUmodule;
    type Function = CUfunction;
    type Kernel = CUfunction;
    type Attribute = CUlaunchAttribute;

    const INVALID_VALUE: CUresult = CUDA_ERROR_INVALID_VALUE;
    const NOT_SUPPORTED: CUresult = CUDA_ERROR_NOT_SUPPORTED;
    const NOT_FOUND: CUresult = CUDA_ERROR_NOT_FOUND;
    const NO_CODE_FOR_GPU: CUresult = CUDA_ERROR_NO_BINARY_FOR_GPU;
    const PER_THREAD_STREAM: CUstream = CU_STREAM_PER_THREAD;
    const THREADS_PER_AXIS: u64 = u64::MAX;

    #[inline]
    fn attribute(_: CUfunction, mode: Mode) -> Option<CUlaunchAttribute> {
        let mut attribute = CUlaunchAttribute { id: attribute_id(mode), ..Default::default() };
        match mode {
            Mode::Cluster([x, y, z]) => {
                (attribute.value.clusterDim.x, attribute.value.clusterDim.y, attribute.value.clusterDim.z) =
                    (x, y, z)
            }
            Mode::Cooperative => attribute.value.cooperative = 1,
            Mode::Dependent => attribute.value.programmaticStreamSerializationAllowed = 1,
        }
        Some(attribute)
    }

    #[inline]
    unsafe fn launch(request: &Request<Self>, stream: CUstream) -> Result<(), CUresult> {
        let &Request { kernel, grid, block, shared_memory, attributes, pointers, .. } = request;
        // A driver from before CUDA 11.8 has only the first of these calls.
        let status = if attributes.is_empty() {
            let ([a, b, c], [x, y, z]) = (grid, block);
            // SAFETY: the contract is the same.
            unsafe { cuLaunchKernel(kernel, a, b, c, x, y, z, shared_memory, stream, pointers, null_mut()) }
        } else {
            let configuration = CUlaunchConfig {
                hStream: stream,
                attrs: attributes.as_ptr().cast_mut(),
                numAttrs: attributes.len() as u32,
                ..configuration(grid, block, shared_memory)
            };
            // SAFETY: the contract is the same, and the driver only reads the attributes.
            unsafe { cuLaunchKernelEx(&configuration, kernel, pointers, null_mut()) }
        };
        status.result()
    }

    #[inline]
    unsafe fn function(module: CUmodule, name: &CStr) -> Result<CUfunction, CUresult> {
        let mut function = null_mut();
        // SAFETY: the contract is the same.
        unsafe { cuModuleGetFunction(&mut function, module, name.as_ptr()) }.result().map(|()| function)
    }

    #[inline]
    unsafe fn has_name(function: CUfunction, name: &CStr) -> Result<Option<bool>, CUresult> {
        type GetName = unsafe extern "C" fn(*mut *const c_char, CUfunction) -> CUresult;
        let mut loaded = null();
        // SAFETY: that is the function's type in CUDA 12.3. The name lives as long as the module.
        unsafe {
            let Some(get_name) = from_the_driver::<GetName>(c"cuFuncGetName", 12030)? else {
                return Ok(None);
            };
            get_name(&mut loaded, function).result()?;
            Ok(Some(CStr::from_ptr(loaded) == name))
        }
    }

    #[inline]
    unsafe fn parameter(function: CUfunction, index: usize) -> Result<Parameter, CUresult> {
        type GetInfo = unsafe extern "C" fn(CUfunction, usize, *mut usize, *mut usize) -> CUresult;
        let (mut offset, mut size) = (0, 0);
        // SAFETY: that is the function's type in CUDA 12.4.
        unsafe {
            let Some(get_info) = from_the_driver::<GetInfo>(c"cuFuncGetParamInfo", 12040)? else {
                return Ok(Parameter::DriverCannotTell);
            };
            match get_info(function, index, &mut offset, &mut size) {
                CUDA_SUCCESS => Ok(Parameter::At { offset, size }),
                CUDA_ERROR_INVALID_VALUE => Ok(Parameter::PastTheLast),
                status => Err(status),
            }
        }
    }

    #[inline]
    unsafe fn variable(module: CUmodule, name: &CStr) -> Result<(*mut c_void, usize), CUresult> {
        let (mut address, mut size) = (0, 0);
        // SAFETY: the contract is the same.
        unsafe { cuModuleGetGlobal(&mut address, &mut size, module, name.as_ptr()) }.result()?;
        Ok((address as *mut c_void, size))
    }
}

#[inline]
pub fn attribute_id(mode: Mode) -> CUlaunchAttributeID {
    match mode {
        Mode::Cluster(_) => CU_LAUNCH_ATTRIBUTE_CLUSTER_DIMENSION,
        Mode::Cooperative => CU_LAUNCH_ATTRIBUTE_COOPERATIVE,
        Mode::Dependent => CU_LAUNCH_ATTRIBUTE_PROGRAMMATIC_STREAM_SERIALIZATION,
    }
}

#[inline]
pub fn configuration(grid: [u32; 3], block: [u32; 3], shared_memory: u32) -> CUlaunchConfig {
    CUlaunchConfig {
        gridDimX: grid[0],
        gridDimY: grid[1],
        gridDimZ: grid[2],
        blockDimX: block[0],
        blockDimY: block[1],
        blockDimZ: block[2],
        sharedMemBytes: shared_memory,
        ..Default::default()
    }
}

/// A function that came with CUDA `version`, or `None` if the driver is older. It is asked for by name, so that a program
/// has it whichever toolkit it was built with.
///
/// # Safety
/// `F` must be the pointer type of that function in that version.
unsafe fn from_the_driver<F>(name: &CStr, version: c_int) -> Result<Option<F>, CUresult> {
    let (mut installed, mut address) = (0, null_mut());
    // SAFETY: each call writes to a local, and the caller vouches for the type.
    unsafe {
        cuDriverGetVersion(&mut installed).result()?;
        if installed >= version {
            #[cfg(has = "cuGetProcAddress_v2")]
            cuGetProcAddress(name.as_ptr(), &mut address, version, 0, null_mut()).result()?;
            #[cfg(not(has = "cuGetProcAddress_v2"))]
            cuGetProcAddress(name.as_ptr(), &mut address, version, 0).result()?;
        }
        Ok((!address.is_null()).then(|| core::mem::transmute_copy(&address)))
    }
}
