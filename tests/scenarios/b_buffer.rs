//! B. A buffer for the host or the GPU, copied through the driver.

use cuda_driver_sys::*;
use cuda_hip_tests::{assert_same, check};
use cuda_runtime_sys::*;
use std::ffi::c_void;
use std::ptr::null_mut;

enum Target {
    Host,
    Gpu,
}

struct Buffer {
    target: Target,
    data: *mut c_void,
}

impl Buffer {
    fn new(target: Target) -> Self {
        Self { target, data: null_mut() }
    }

    /// The contents are not kept.
    unsafe fn resize(&mut self, bytes: usize) {
        self.free();
        match self.target {
            Target::Host => self.data = libc::malloc(bytes),
            Target::Gpu => check!(cudaMalloc(&mut self.data, bytes)),
        }
        assert!(!self.data.is_null());
    }

    unsafe fn free(&mut self) {
        let data = std::mem::replace(&mut self.data, null_mut());
        match self.target {
            Target::Host => libc::free(data),
            Target::Gpu => check!(cudaFree(data)),
        }
    }
}

fn ramp(count: usize) -> Vec<f32> {
    (0..count).map(|i| i as f32).collect()
}

pub unsafe fn host_buffer() {
    let mut buffer = Buffer::new(Target::Host);
    for count in [10, 1000, 3] {
        buffer.resize(count * size_of::<f32>());
        let data = buffer.data.cast::<f32>();
        for i in 0..count {
            data.add(i).write(i as f32);
        }
        assert_same("the buffer", std::slice::from_raw_parts(data, count), &ramp(count));
    }
    buffer.free();
}

pub unsafe fn gpu_buffer() {
    let (input, mut output) = (ramp(10), vec![0.0_f32; 10]);
    let bytes = size_of_val(&input[..]);
    let mut buffer = Buffer::new(Target::Gpu);
    buffer.resize(bytes);
    // No cuInit and no context: the runtime made both.
    check!(cuMemcpy(buffer.data as CUdeviceptr, input.as_ptr() as CUdeviceptr, bytes));
    check!(cuMemcpy(output.as_mut_ptr() as CUdeviceptr, buffer.data as CUdeviceptr, bytes));
    assert_same("the copy", &output, &input);
    buffer.free();
}
