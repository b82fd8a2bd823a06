//! Families A to C: the CUDA runtime and driver, as a C programmer would use them.

#![allow(unsafe_op_in_unsafe_fn)]

mod a_interop;
mod b_buffer;
mod c_kernel;

use cuda_hip_tests::{Need::Cuda, cases};

fn main() {
    let mut all = cases! {
        a_interop::copy_round_trip: [Cuda];
        a_interop::dim3_by_value: [];
        a_interop::enum_by_value: [];
        a_interop::uuid_types: [];
        a_interop::channel_descriptions_are_those_of_cpp: [];
        b_buffer::host_buffer: [];
        b_buffer::gpu_buffer: [Cuda];
        c_kernel::device_is_available: [Cuda];
    };
    all.extend(c_kernel::memory_cases());
    cuda_hip_tests::run(all);
}
