//! Graphs, captured from a stream and built by hand.

use crate::support::*;
use cuda_driver_sys::*;
use cuda_hip_tests::check;
use cuda_runtime_sys::*;
use std::ptr::{null, null_mut};

unsafe fn launch_and_destroy(graph: cudaGraph_t, times: usize) {
    let mut executable = null_mut();
    check!(cudaGraphInstantiateWithFlags(&mut executable, graph, 0));
    for _ in 0..times {
        check!(cuGraphLaunch(executable, CU_STREAM_PER_THREAD));
    }
    check!(cuStreamSynchronize(CU_STREAM_PER_THREAD));
    check!(cudaGraphExecDestroy(executable));
    check!(cudaGraphDestroy(graph));
}

pub unsafe fn captured() {
    let (module, add) = load(FATBIN, c"add");
    let (values, mut stream, mut graph) = (upload(&ramp(0)), null_mut(), null_mut());
    check!(cudaStreamCreate(&mut stream));
    check!(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    launch_add(add, values, 1, stream);
    launch_add(add, values, 10, stream);
    check!(cudaStreamEndCapture(stream, &mut graph));
    verify(values, &ramp(0));
    launch_and_destroy(graph, 3);
    verify_and_free(values, &ramp(33));
    check!(cudaStreamDestroy(stream));
    check!(cuModuleUnload(module));
}

pub unsafe fn built_node_by_node() {
    let (module, add) = load(FATBIN, c"add");
    let (values, copy, count, amount) = (upload(&ramp(0)), upload(&ramp(0)), COUNT as i32, 2);
    let (mut graph, mut fill, mut kernel, mut last) = (null_mut(), null_mut(), null_mut(), null_mut());
    check!(cudaGraphCreate(&mut graph, 0));
    let memset =
        cudaMemsetParams { dst: values, value: 40, elementSize: 4, width: COUNT, height: 1, pitch: 0 };
    check!(cudaGraphAddMemsetNode(&mut fill, graph, null(), 0, &memset));
    let mut arguments = arguments![values, count, amount];
    let launch = CUDA_KERNEL_NODE_PARAMS {
        func: add,
        gridDimX: 4,
        gridDimY: 1,
        gridDimZ: 1,
        blockDimX: 64,
        blockDimY: 1,
        blockDimZ: 1,
        kernelParams: arguments.as_mut_ptr(),
        ..Default::default()
    };
    check!(cuGraphAddKernelNode(&mut kernel, graph, &fill, 1, &launch));
    check!(cudaGraphAddMemcpyNode1D(
        &mut last,
        graph,
        &kernel,
        1,
        copy,
        values,
        BYTES,
        cudaMemcpyDeviceToDevice
    ));
    launch_and_destroy(graph, 1);
    verify_and_free(copy, &[42; COUNT]);
    check!(cudaFree(values));
    check!(cuModuleUnload(module));
}
