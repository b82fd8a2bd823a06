//! Generated kernel arguments, through every call that takes `kernelParams` or `extra`.

use crate::support::*;
use cuda_driver_sys::*;
use cuda_hip_tests::typed::{EXPECTED, INPUT};
use cuda_hip_tests::{affine_arguments, check};
use cuda_runtime_sys::*;
use std::ptr::null_mut;

include!(concat!(env!("OUT_DIR"), "/typed.rs"));

const BLOCK: dim3 = dim3::new(LANES as u32, 1, 1);

pub unsafe fn by_the_runtime() {
    let (plain, mangled) = (upload(&INPUT), upload(&INPUT));
    let (mut first, mut second) =
        (affine_arguments!(affine, plain), affine_arguments!(mangled_affine, mangled));
    check!(cudaLaunchKernel(
        affine::address(),
        1.into(),
        BLOCK,
        first.pointers().as_mut_ptr(),
        0,
        null_mut()
    ));
    let configuration = cudaLaunchConfig_t { gridDim: 1.into(), blockDim: BLOCK, ..Default::default() };
    check!(cudaLaunchKernelExC(&configuration, mangled_affine::address(), second.pointers().as_mut_ptr()));
    verify_and_free(plain, &EXPECTED);
    verify_and_free(mangled, &EXPECTED);
}

pub unsafe fn in_a_graph() {
    let (values, mut graph, mut executable) = (upload(&INPUT), null_mut(), null_mut());
    let mut arguments = affine_arguments!(affine, values);
    let mut pointers = arguments.pointers();
    let (func, list) = (affine::address().cast_mut(), pointers.as_mut_ptr());
    let node = cudaKernelNodeParams {
        func,
        gridDim: 1.into(),
        blockDim: BLOCK,
        kernelParams: list,
        ..Default::default()
    };
    check!(cudaGraphCreate(&mut graph, 0));
    check!(cudaGraphAddKernelNode(&mut null_mut(), graph, null_mut(), 0, &node));
    check!(cudaGraphInstantiateWithFlags(&mut executable, graph, 0));
    check!(cudaGraphLaunch(executable, null_mut()));
    verify_and_free(values, &EXPECTED);
    check!(cudaGraphExecDestroy(executable));
    check!(cudaGraphDestroy(graph));
}

pub unsafe fn by_the_driver() {
    let (module, kernel) = load(include!(concat!(env!("OUT_DIR"), "/typed.fatbin.rs")), mangled_affine::NAME);
    let (listed, buffered) = (upload(&INPUT), upload(&INPUT));
    let mut arguments = affine_arguments!(mangled_affine, listed);
    check!(cuLaunchKernel(
        kernel,
        1,
        1,
        1,
        BLOCK.x,
        1,
        1,
        0,
        null_mut(),
        arguments.pointers().as_mut_ptr(),
        null_mut()
    ));

    let (mut arguments, mut size) =
        (affine_arguments!(mangled_affine, buffered), mangled_affine::Arguments::SIZE);
    let mut extra = [
        CU_LAUNCH_PARAM_BUFFER_POINTER,
        (&raw mut arguments).cast(),
        CU_LAUNCH_PARAM_BUFFER_SIZE,
        (&raw mut size).cast(),
        CU_LAUNCH_PARAM_END,
    ];
    check!(cuLaunchKernel(kernel, 1, 1, 1, BLOCK.x, 1, 1, 0, null_mut(), null_mut(), extra.as_mut_ptr()));
    verify_and_free(listed, &EXPECTED);
    verify_and_free(buffered, &EXPECTED);
    check!(cuModuleUnload(module));
}
