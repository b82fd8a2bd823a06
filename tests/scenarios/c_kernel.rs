//! C. Each kind of memory, through a kernel that nvcc compiled.

use cuda_hip_tests::Need::{Attribute, Cuda, Nvcc};
use cuda_hip_tests::{Case, assert_same, check};
use cuda_runtime_sys::*;
use std::ffi::{CStr, c_void};
use std::ptr::null_mut;

const COUNT: usize = 256;
const BYTES: usize = COUNT * size_of::<i32>();

type Launch = unsafe fn(*mut c_void);

#[cfg(has_nvcc)]
mod launch {
    use super::*;

    const BLOCKS: u32 = 4;
    const THREADS: u32 = 64;

    unsafe extern "C" {
        fn launch_add_one(values: *mut i32, count: i32, blocks: u32, threads: u32);
        fn add_one_address() -> *const c_void;
    }

    pub unsafe fn with_chevrons(values: *mut c_void) {
        launch_add_one(values.cast(), COUNT as i32, BLOCKS, THREADS);
    }

    pub unsafe fn from_rust(mut values: *mut c_void) {
        let mut count = COUNT as i32;
        let mut arguments = [(&raw mut values).cast(), (&raw mut count).cast()];
        check!(cudaLaunchKernel(
            add_one_address(),
            BLOCKS.into(),
            THREADS.into(),
            arguments.as_mut_ptr(),
            0,
            null_mut()
        ));
    }
}

#[cfg(has_nvcc)]
const LAUNCHES: [Option<Launch>; 2] = [Some(launch::with_chevrons), Some(launch::from_rust)];
#[cfg(not(has_nvcc))]
const LAUNCHES: [Option<Launch>; 2] = [None, None];

pub fn memory_cases() -> Vec<Case> {
    let kinds: [(_, _, unsafe fn(Launch)); 4] = [
        ("managed_memory", Attribute(cudaDevAttrManagedMemory), managed_memory),
        ("device_memory", Cuda, device_memory),
        ("pinned_memory", Cuda, pinned_memory),
        ("mapped_memory", Attribute(cudaDevAttrCanMapHostMemory), mapped_memory),
    ];
    let mut cases = vec![];
    for (kind, need, steps) in kinds {
        for (way, launch) in ["chevrons", "cudaLaunchKernel"].into_iter().zip(LAUNCHES) {
            cases.push(Case::new(format!("c_kernel::{kind}::{way}"), &[need, Nvcc], move || unsafe {
                _ = cudaGetLastError();
                steps(launch.expect("needs nvcc"));
                check!(cudaGetLastError());
            }));
        }
    }
    cases
}

pub unsafe fn device_is_available() {
    let mut count = 0;
    check!(cudaGetDeviceCount(&mut count));
    assert!(count > 0);
    check!(cudaSetDevice(0));
    let mut properties = cudaDeviceProp::default();
    check!(cudaGetDeviceProperties(&mut properties, 0));
    assert!(!CStr::from_ptr(properties.name.as_ptr()).is_empty());
    check!(cudaGetLastError());
}

unsafe fn fill(host: *mut c_void) {
    host.cast::<[i32; COUNT]>().write(std::array::from_fn(|i| i as i32));
}

unsafe fn run(launch: Launch, device: *mut c_void) {
    launch(device);
    check!(cudaGetLastError());
    check!(cudaDeviceSynchronize());
}

unsafe fn verify(host: *const c_void) {
    let expected: [i32; COUNT] = std::array::from_fn(|i| i as i32 + 1);
    assert_same("the kernel's result", &*host.cast::<[i32; COUNT]>(), &expected);
}

unsafe fn managed_memory(launch: Launch) {
    let mut managed = null_mut();
    check!(cudaMallocManaged(&mut managed, BYTES, cudaMemAttachGlobal));
    fill(managed);
    check!(cudaDeviceSynchronize());
    run(launch, managed);
    verify(managed);
    check!(cudaFree(managed));
}

unsafe fn through_device_memory(launch: Launch, host: *mut c_void) {
    let mut device = null_mut();
    check!(cudaMalloc(&mut device, BYTES));
    assert!(!device.is_null());
    fill(host);
    check!(cudaMemcpy(device, host, BYTES, cudaMemcpyHostToDevice));
    run(launch, device);
    check!(cudaMemcpy(host, device, BYTES, cudaMemcpyDeviceToHost));
    verify(host);
    check!(cudaFree(device));
}

unsafe fn device_memory(launch: Launch) {
    through_device_memory(launch, [0_i32; COUNT].as_mut_ptr().cast());
}

unsafe fn pinned_memory(launch: Launch) {
    let mut pinned = null_mut();
    check!(cudaMallocHost(&mut pinned, BYTES));
    assert!(!pinned.is_null());
    through_device_memory(launch, pinned);
    check!(cudaFreeHost(pinned));
}

unsafe fn mapped_memory(launch: Launch) {
    let (mut host, mut device) = (null_mut(), null_mut());
    check!(cudaHostAlloc(&mut host, BYTES, cudaHostAllocMapped));
    check!(cudaHostGetDevicePointer(&mut device, host, 0));
    assert!(!host.is_null() && !device.is_null());
    fill(host);
    run(launch, device);
    verify(host);
    check!(cudaFreeHost(host));
}
