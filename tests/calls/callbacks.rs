//! The driver's threads calling Rust.

use crate::support::*;
use cuda_driver_sys::*;
use cuda_hip_tests::check;
use cuda_runtime_sys::*;
use std::ffi::c_void;
use std::ptr::null_mut;
use std::sync::mpsc::{Sender, channel};
use std::time::Duration;

pub unsafe fn host_function() {
    unsafe extern "C" fn double_each(values: *mut c_void) {
        (*values.cast::<[i32; COUNT]>()).iter_mut().for_each(|value| *value *= 2);
    }

    let (device, mut pinned, mut stream) = (upload(&ramp(0)), null_mut(), null_mut());
    check!(cudaMallocHost(&mut pinned, BYTES));
    check!(cudaStreamCreate(&mut stream));
    check!(cudaMemcpyAsync(pinned, device, BYTES, cudaMemcpyDeviceToHost, stream));
    check!(cudaLaunchHostFunc(stream, Some(double_each), pinned));
    check!(cudaMemcpyAsync(device, pinned, BYTES, cudaMemcpyHostToDevice, stream));
    check!(cudaStreamSynchronize(stream));
    verify_and_free(device, &ramp(0).iter().map(|value| value * 2).collect::<Vec<_>>());
    check!(cudaStreamDestroy(stream));
    check!(cudaFreeHost(pinned));
}

pub unsafe fn stream_callbacks_of_both_apis() {
    unsafe extern "C" fn record<Status: std::fmt::Debug>(stream: CUstream, status: Status, log: *mut c_void) {
        (*log.cast::<Vec<(CUstream, String)>>()).push((stream, format!("{status:?}")));
    }

    let (mut stream, mut log) = (null_mut(), Vec::<(CUstream, String)>::new());
    check!(cudaStreamCreate(&mut stream));
    check!(cudaStreamAddCallback(stream, Some(record), (&raw mut log).cast(), 0));
    check!(cuStreamAddCallback(stream, Some(record), (&raw mut log).cast(), 0));
    check!(cudaStreamSynchronize(stream));
    assert_eq!(log, [(stream, "cudaSuccess".into()), (stream, "CUDA_SUCCESS".into())]);
    check!(cudaStreamDestroy(stream));
}

pub unsafe fn user_object_destructor() {
    unsafe extern "C" fn destroy(owned: *mut c_void) {
        let (sender, value) = *Box::from_raw(owned.cast::<(Sender<i32>, i32)>());
        _ = sender.send(value);
    }

    enter_context();
    let (sender, destroyed) = channel::<i32>();
    let (mut object, mut graph, owned) = (null_mut(), null_mut(), Box::into_raw(Box::new((sender, 42))));
    check!(cudaUserObjectCreate(
        &mut object,
        owned.cast(),
        Some(destroy),
        1,
        cudaUserObjectNoDestructorSync.0
    ));
    check!(cudaGraphCreate(&mut graph, 0));
    check!(cudaGraphRetainUserObject(graph, object, 1, cudaGraphUserObjectMove.0));
    assert!(destroyed.try_recv().is_err(), "destroyed while the graph owned it");
    check!(cudaGraphDestroy(graph));
    // No call waits for a destructor. The limit only keeps a failure from hanging.
    assert_eq!(destroyed.recv_timeout(Duration::from_secs(30)), Ok(42));
}
