//! NVRTC, hiprtc and what else of the real libraries needs no GPU.

use cuda_driver_sys::{CUDA_VERSION, nvrtc::*};
use cuda_hip_tests::{check, compile};
use std::ffi::CStr;

const FAULTY: &CStr = c"__global__ void faulty() { undeclared_name = 1; }";

#[test]
fn nvrtc_is_the_toolkits_own() {
    let (mut major, mut minor) = (0, 0);
    assert_eq!(load_error(), None);
    unsafe { check!(nvrtcVersion(&mut major, &mut minor)) };
    assert_eq!(major * 1000 + minor * 10, CUDA_VERSION as i32);
}

#[test]
fn nvrtc_compiles_a_kernel() {
    let ptx = compile::with_nvrtc(compile::ADD, &[]).unwrap();
    assert!(String::from_utf8_lossy(&ptx).contains(".entry add("));
    assert!(compile::with_nvrtc(compile::ADD, &[c"-arch=sm_90"]).unwrap().starts_with(b"\x7fELF"));
}

#[test]
fn nvrtc_logs_an_error() {
    let (status, log) = compile::with_nvrtc(FAULTY, &[]).unwrap_err();
    assert_eq!(status, NVRTC_ERROR_COMPILATION);
    assert!(log.contains("kernel.cu(1)") && log.contains("undeclared_name"), "{log}");
}

#[cfg(hip_platform = "nvidia")]
#[test]
fn hiprtc_compiles_a_kernel_and_logs_an_error() {
    assert!(
        String::from_utf8_lossy(&compile::with_hiprtc(compile::ADD, &[]).unwrap()).contains(".entry add(")
    );
    let (status, log) = compile::with_hiprtc(FAULTY, &[]).unwrap_err();
    assert_eq!(status, hip_runtime_sys::hiprtc::HIPRTC_ERROR_COMPILATION);
    assert!(log.contains("undeclared_name"), "{log}");
}

/// Debian's HIP 5.2 needs more than its library to compile, and the headers that the matrix unpacks have none that loads.
#[cfg(all(hip_platform = "amd", hip_at_least = "7.0"))]
#[test]
fn amds_hiprtc_compiles_a_kernel_and_logs_an_error() {
    use hip_runtime_sys::hiprtc::*;

    assert_eq!(load_error(), None);
    let architecture = [c"--offload-arch=gfx90a"];
    let code = compile::with_hiprtc(compile::ADD, &architecture).unwrap();
    assert!(code.starts_with(b"\x7fELF") && String::from_utf8_lossy(&code).contains("add.kd"));
    let (status, log) = compile::with_hiprtc(FAULTY, &architecture).unwrap_err();
    assert_eq!(status, HIPRTC_ERROR_COMPILATION);
    assert!(log.contains("undeclared_name"), "{log}");
}

#[cfg(all(hip_platform = "amd", hip_at_least = "7.0"))]
#[test]
fn amds_runtime_answers() {
    use hip_runtime_sys::*;

    let mut version = 0;
    assert_eq!(load_error(), None);
    unsafe { check!(hipRuntimeGetVersion(&mut version)) };
    assert_eq!(version as u32 / 10_000_000, HIP_VERSION_MAJOR);
    assert_eq!(unsafe { CStr::from_ptr(hipGetErrorName(hipErrorNotFound)) }, c"hipErrorNotFound");
}
