//! Kernels whose Rust comes from their sources, on a GPU.

// `cases!` calls each function as unsafe.
#![allow(unsafe_op_in_unsafe_fn, unused_unsafe)]

mod candle;
mod own;
#[allow(dead_code, unused_imports, unused_macros)] // shared with the calls
#[path = "../calls/support.rs"]
mod support;

use cuda_driver_sys::{CUfunction, Kernel, cuLaunchKernel};
use cuda_hip_tests::Need::{Cuda, Probe};
use cuda_hip_tests::check;
use std::ptr::null_mut;
use support::why_no_clusters;

/// Runs a kernel of a module in one block.
unsafe fn launch<K: Kernel>(function: CUfunction, threads: u32, mut arguments: K) {
    arguments.with_pointers(|pointers| {
        check!(cuLaunchKernel(
            function,
            1,
            1,
            1,
            threads,
            1,
            1,
            0,
            null_mut(),
            pointers.as_mut_ptr(),
            null_mut()
        ))
    });
}

fn main() {
    cuda_hip_tests::run(cuda_hip_tests::cases! {
        candle::every_kernel_has_its_types: [];
        candle::one_function_launches_every_type: [Cuda, Probe(why_no_clusters)];
        own::an_instance_from_a_library: [Cuda];
        own::an_instance_from_a_module: [Cuda];
        own::a_struct_with_bases: [Cuda];
        own::variables_of_a_library: [Cuda];
        own::variables_of_a_module: [Cuda];
        own::a_tensor_map: [Cuda, Probe(why_no_clusters)];
    });
}
