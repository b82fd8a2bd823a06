//! The features `nvrtc`, `profiler` and `gl`.

use crate::support::*;
use cuda_driver_sys::*;
use cuda_hip_tests::{check, compile};
use cuda_runtime_sys::*;
use std::ffi::CString;
use std::ptr::null_mut;

pub unsafe fn module_from_nvrtc() {
    let (mut major, mut minor) = (0, 0);
    check!(cudaDeviceGetAttribute(&mut major, cudaDevAttrComputeCapabilityMajor, 0));
    check!(cudaDeviceGetAttribute(&mut minor, cudaDevAttrComputeCapabilityMinor, 0));
    let architecture = CString::new(format!("-arch=sm_{major}{minor}")).unwrap();
    add_with(&compile::with_nvrtc(compile::ADD, &[&architecture]).unwrap());
}

pub unsafe fn profiler_range() {
    let values = upload(&ramp(0));
    check!(cudaProfilerStart());
    check!(cuProfilerStart());
    check!(cuMemsetD32(values as CUdeviceptr, 6, COUNT));
    check!(cuProfilerStop());
    check!(cudaProfilerStop());
    verify_and_free(values, &[6; COUNT]);
}

/// With no OpenGL context the driver must refuse, and not for want of the symbol.
pub unsafe fn opengl_functions_reach_the_driver() {
    enter_context();
    let by_driver = cuGraphicsGLRegisterBuffer(&mut null_mut(), 1, CU_GRAPHICS_REGISTER_FLAGS_NONE.0);
    assert!(
        ![CUDA_SUCCESS, CUDA_ERROR_NOT_FOUND, CUDA_ERROR_NOT_INITIALIZED].contains(&by_driver),
        "{by_driver}"
    );
    let by_runtime = cudaGraphicsGLRegisterBuffer(&mut null_mut(), 1, cudaGraphicsRegisterFlagsNone.0);
    assert_eq!(by_runtime.0, by_driver.0, "{by_runtime} and {by_driver}");
    check!(cudaGetLastError(), by_runtime);
}
