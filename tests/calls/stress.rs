//! Many threads at once, through both APIs.

use crate::support::*;
use cuda_driver_sys::*;
use cuda_hip_tests::{assert_same, check};
use cuda_runtime_sys::*;
use std::ptr::null_mut;
use std::sync::Barrier;

const THREADS: i32 = 16;
const ROUNDS_EACH: i32 = 250;

pub unsafe fn sixteen_threads() {
    let (module, add) = load(FATBIN, c"add");
    let (add, start) = (add.expose_provenance(), &Barrier::new(THREADS as usize));
    std::thread::scope(|scope| {
        for thread in 0..THREADS {
            scope.spawn(move || {
                start.wait();
                rounds(add as CUfunction, thread);
            });
        }
    });
    check!(cuModuleUnload(module));
}

unsafe fn rounds(add: CUfunction, thread: i32) {
    enter_context();
    let mut stream = null_mut();
    check!(cuStreamCreate(&mut stream, CU_STREAM_NON_BLOCKING.0));
    for round in 0..ROUNDS_EACH {
        let (mut values, mut host, amount) = (0, ramp(thread), 1000 * (thread * ROUNDS_EACH + round));
        check!(cuMemAlloc(&mut values, BYTES));
        check!(cuMemcpyHtoDAsync(values, host.as_ptr().cast(), BYTES, stream));
        launch_add(add, values as _, amount, stream);
        check!(cudaMemcpyAsync(host.as_mut_ptr().cast(), values as _, BYTES, cudaMemcpyDeviceToHost, stream));
        check!(cudaStreamSynchronize(stream));
        assert_same(&format!("thread {thread}, round {round}"), &host, &ramp(thread + amount));
        check!(cuMemFree(values));
    }
    check!(cuStreamDestroy(stream));
}
