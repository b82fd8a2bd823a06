//! A machine with no vendor library at all, whatever this one has.

#![cfg(not(feature = "link"))]

use std::ffi::{CStr, CString, c_char, c_int, c_void};

/// Has the system loader look for each library in a folder that does not exist.
#[unsafe(no_mangle)]
unsafe extern "C" fn dlopen(file: *const c_char, flags: c_int) -> *mut c_void {
    let file = CString::new([b"/nowhere/", unsafe { CStr::from_ptr(file) }.to_bytes()].concat()).unwrap();
    unsafe { libc::dlmopen(libc::LM_ID_BASE, file.as_ptr(), flags) }
}

#[test]
fn the_driver_api_is_not_initialised_and_says_why() {
    use cuda_driver_sys::*;

    assert_eq!(
        unsafe { [cuInit(0), per_thread::cuStreamQuery(CU_STREAM_LEGACY)] },
        [CUDA_ERROR_NOT_INITIALIZED; 2]
    );
    assert!(
        load_error().unwrap().contains("libcuda.so.1: cannot open shared object file"),
        "{:?}",
        load_error()
    );
}

#[test]
fn the_runtime_reports_no_driver() {
    use cuda_runtime_sys::*;

    assert_eq!(unsafe { cudaGetDeviceCount(&mut 0) }, cudaErrorInsufficientDriver);
}

#[cfg(feature = "extras")]
#[test]
fn nvrtc_reports_an_error_and_says_why() {
    use cuda_driver_sys::nvrtc::*;

    assert_eq!(unsafe { nvrtcVersion(&mut 0, &mut 0) }, NVRTC_ERROR_INTERNAL_ERROR);
    assert_eq!(
        unsafe { CStr::from_ptr(nvrtcGetErrorString(NVRTC_SUCCESS)) },
        c"the library could not be loaded"
    );
    // It tried this major version and no other.
    let name = format!("libnvrtc.so.{}", cuda_driver_sys::CUDA_VERSION / 1000);
    assert!(load_error().unwrap().split("; ").all(|attempt| attempt.contains(&name)), "{:?}", load_error());
}

#[cfg(hip_platform = "amd")]
#[test]
fn hip_is_not_initialised_and_its_other_results_are_harmless() {
    use hip_runtime_sys::*;

    assert_eq!(unsafe { hipGetDeviceCount(&mut 0) }, hipErrorNotInitialized);
    assert!(load_error().unwrap().contains(&format!("libamdhip64.so.{HIP_VERSION_MAJOR}")));
    assert_eq!(unsafe { CStr::from_ptr(hipGetErrorString(hipSuccess)) }, c"the library could not be loaded");
    assert_eq!(unsafe { hipGetStreamDeviceId(std::ptr::null_mut()) }, -1);
    assert_eq!(unsafe { hipCreateChannelDesc(8, 0, 0, 0, hipChannelFormatKindFloat) }, Default::default());
}

#[cfg(hip_platform = "nvidia")]
#[test]
fn hip_reports_no_driver_through_either_cuda_api() {
    use hip_runtime_sys::*;

    assert_eq!(unsafe { hipGetDeviceCount(&mut 0) }, hipErrorInsufficientDriver);
    assert_eq!(unsafe { [hipInit(0), per_thread::hipMemsetD8(0, 0, 0)] }, [hipErrorNotInitialized; 2]);
    assert!(load_error().unwrap().contains("libcuda.so.1"));
}
