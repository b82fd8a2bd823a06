//! Steps that many cases share.

use cuda_driver_sys::*;
use cuda_hip_tests::{assert_same, check};
use cuda_runtime_sys::*;
use std::ffi::{CStr, c_void};
use std::ptr::null_mut;

pub const COUNT: usize = 256;
pub const BYTES: usize = COUNT * size_of::<i32>();

/// module.cu in one of its forms, or nothing without nvcc.
macro_rules! image {
    ($file:literal) => {{
        #[cfg(has_nvcc)]
        let bytes = include!(concat!(env!("OUT_DIR"), "/", $file, ".rs"));
        #[cfg(not(has_nvcc))]
        let bytes = &[];
        bytes
    }};
}

pub const PTX: &[u8] = image!("module.ptx");
pub const CUBIN: &[u8] = image!("module.cubin");
pub const FATBIN: &[u8] = image!("module.fatbin");
pub const NESTED: [&[u8]; 2] = [image!("nested.cubin"), image!("nested.fatbin")];

/// A kernel's `void **` arguments, from variables.
macro_rules! arguments {
    ($($variable:ident),*) => { [$((&raw const $variable).cast_mut().cast::<std::ffi::c_void>()),*] };
}
pub(crate) use arguments;

fn major_compute_capability() -> i32 {
    let mut major = 0;
    unsafe { check!(cudaDeviceGetAttribute(&mut major, cudaDevAttrComputeCapabilityMajor, 0)) };
    major
}

pub fn why_not_hopper() -> Option<String> {
    (major_compute_capability() != 9).then(|| "the cubin is for compute capability 9".into())
}

pub fn why_no_clusters() -> Option<String> {
    (major_compute_capability() < 9).then(|| "needs compute capability 9 or later".into())
}

pub fn why_ptx_is_too_new() -> Option<String> {
    let mut driver = 0;
    unsafe { check!(cuDriverGetVersion(&mut driver)) };
    ((driver as u32) < CUDA_VERSION).then(|| "the driver is older than this toolkit's PTX".into())
}

/// Makes the runtime's context current on this thread, for the driver API.
pub unsafe fn enter_context() {
    check!(cudaSetDevice(0));
    check!(cudaFree(null_mut()));
}

/// The module, to unload, and one of its kernels.
pub unsafe fn load(image: &[u8], kernel: &CStr) -> (CUmodule, CUfunction) {
    enter_context();
    let (mut module, mut function) = (null_mut(), null_mut());
    check!(cuModuleLoadData(&mut module, image.as_ptr().cast()));
    check!(cuModuleGetFunction(&mut function, module, kernel.as_ptr()));
    (module, function)
}

pub fn ramp(from: i32) -> Vec<i32> {
    (from..).take(COUNT).collect()
}

/// A new allocation that holds `values`.
pub unsafe fn upload<T>(values: &[T]) -> *mut c_void {
    let mut device = null_mut();
    check!(cudaMalloc(&mut device, size_of_val(values)));
    check!(cudaMemcpy(device, values.as_ptr().cast(), size_of_val(values), cudaMemcpyHostToDevice));
    // A copy from pageable memory may return before it has arrived.
    check!(cudaDeviceSynchronize());
    device
}

#[track_caller]
pub unsafe fn verify<T: Default + Clone + PartialEq + std::fmt::Debug>(
    device: *const c_void,
    expected: &[T],
) {
    let mut host = vec![T::default(); expected.len()];
    check!(cudaMemcpy(host.as_mut_ptr().cast(), device, size_of_val(expected), cudaMemcpyDeviceToHost));
    assert_same("device memory", &host, expected);
}

#[track_caller]
pub unsafe fn verify_and_free<T: Default + Clone + PartialEq + std::fmt::Debug>(
    device: *mut c_void,
    expected: &[T],
) {
    verify(device, expected);
    check!(cudaFree(device));
}

pub unsafe fn launch_add(add: CUfunction, values: *mut c_void, amount: i32, stream: CUstream) {
    let count = COUNT as i32;
    let mut arguments = arguments![values, count, amount];
    check!(cuLaunchKernel(add, 4, 1, 1, 64, 1, 1, 0, stream, arguments.as_mut_ptr(), null_mut()));
}

/// Loads an image that has the kernel `add`, and runs it.
pub unsafe fn add_with(image: &[u8]) {
    let (module, add) = load(image, c"add");
    let values = upload(&ramp(0));
    launch_add(add, values, 7, null_mut());
    verify_and_free(values, &ramp(7));
    check!(cuModuleUnload(module));
}
