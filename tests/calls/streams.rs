//! Handles that cross between the two APIs, and the two meanings of the null stream.

use crate::support::*;
use cuda_driver_sys::*;
use cuda_hip_tests::{Gate, check};
use cuda_runtime_sys::*;
use std::ptr::null_mut;

pub unsafe fn runtime_handles_in_the_driver_api() {
    let (values, mut stream, mut event) = (upload(&ramp(0)), null_mut(), null_mut());
    check!(cudaStreamCreateWithFlags(&mut stream, cudaStreamNonBlocking));
    check!(cudaEventCreate(&mut event));
    check!(cuMemsetD32Async(values as CUdeviceptr, 3, COUNT, stream));
    check!(cuEventRecord(event, stream));
    check!(cudaEventSynchronize(event));
    verify_and_free(values, &[3; COUNT]);
    check!(cudaEventDestroy(event));
    check!(cudaStreamDestroy(stream));
}

pub unsafe fn driver_handles_in_the_runtime_api() {
    let (values, mut stream, mut event) = (upload(&ramp(0)), null_mut(), null_mut());
    check!(cuStreamCreate(&mut stream, CU_STREAM_NON_BLOCKING.0));
    check!(cuEventCreate(&mut event, CU_EVENT_DEFAULT.0));
    check!(cudaMemsetAsync(values, 1, BYTES, stream));
    check!(cudaEventRecord(event, stream));
    check!(cuEventSynchronize(event));
    verify_and_free(values, &[0x0101_0101; COUNT]);
    check!(cuEventDestroy(event));
    check!(cuStreamDestroy(stream));
}

/// While another stream is held up, work on the legacy stream waits for it and per-thread work does not.
/// Each argument sets every byte of an allocation to 1, on the null stream.
unsafe fn tell_apart(legacy: unsafe fn(*mut std::ffi::c_void), per_thread: unsafe fn(*mut std::ffi::c_void)) {
    let (first, second, mut other, gate) = (upload(&ramp(0)), upload(&ramp(0)), null_mut(), Gate::closed());
    // The first use of anything may load code, which waits for every stream.
    per_thread(first);
    check!(cudaMemset(first, 0, BYTES));
    check!(cudaDeviceSynchronize());
    check!(cudaStreamCreate(&mut other));
    check!(cudaLaunchHostFunc(other, Some(Gate::wait), gate.as_user_data()));

    per_thread(first);
    check!(cudaStreamSynchronize(cudaStreamPerThread));
    check!(cudaStreamQuery(other), cudaErrorNotReady);
    let mut done = null_mut();
    check!(cudaEventCreate(&mut done));
    legacy(second);
    check!(cudaEventRecord(done, cudaStreamPerThread));
    // The per-thread stream waits for the legacy one, so this shows that the legacy work is held up.
    check!(cudaEventQuery(done), cudaErrorNotReady);

    gate.open();
    verify_and_free(first, &[0x0101_0101; COUNT]);
    verify_and_free(second, &[0x0101_0101; COUNT]);
    check!(cudaEventDestroy(done));
    check!(cudaStreamDestroy(other));
}

pub unsafe fn default_streams_of_the_runtime() {
    tell_apart(
        |values| check!(cudaMemsetAsync(values, 1, BYTES, null_mut())),
        |values| check!(cuda_runtime_sys::per_thread::cudaMemsetAsync(values, 1, BYTES, null_mut())),
    );
}

pub unsafe fn default_streams_of_the_driver() {
    tell_apart(
        |values| check!(cuMemsetD8Async(values as CUdeviceptr, 1, BYTES, null_mut())),
        |values| {
            check!(cuda_driver_sys::per_thread::cuMemsetD8Async(values as CUdeviceptr, 1, BYTES, null_mut()))
        },
    );
}
