//! The shapes of call that break in foreign interfaces, each checked by what the GPU computes.

#![allow(unsafe_op_in_unsafe_fn)]

mod arrays;
mod callbacks;
#[cfg(feature = "extras")]
mod egl;
#[cfg(feature = "extras")]
mod extras;
mod graphs;
mod launches;
mod memory;
#[cfg(has_nvcc)]
mod occupancy;
#[cfg(feature = "extras")]
mod opengl;
mod streams;
mod stress;
mod support;
#[cfg(has_nvcc)]
mod typed;

use cuda_driver_sys::*;
use cuda_hip_tests::Need::{Attribute, Cuda, DriverAttribute, Nvcc, Probe};
use cuda_hip_tests::cases;
use cuda_runtime_sys::*;
use support::{why_no_clusters, why_not_hopper, why_ptx_is_too_new};

fn main() {
    memory::serve_as_ipc_child_if_asked();
    let driver_has = |attribute| DriverAttribute(cuDeviceGetAttribute, attribute);
    let mut all = cases! {
        launches::module_from_ptx: [Cuda, Nvcc, Probe(why_ptx_is_too_new)];
        launches::module_from_cubin: [Cuda, Nvcc, Probe(why_not_hopper)];
        launches::module_from_fatbin: [Cuda, Nvcc];
        launches::kernel_that_launches_a_kernel: [Cuda, Nvcc, Probe(why_not_hopper)];
        launches::arguments_in_the_extra_buffer: [Cuda, Nvcc];
        launches::attributes_of_launch_kernel_ex: [Cuda, Nvcc, Probe(why_no_clusters)];
        launches::struct_of_vectors_by_value: [Cuda, Nvcc];
        launches::function_from_get_proc_address: [Cuda];
        callbacks::host_function: [Cuda];
        callbacks::stream_callbacks_of_both_apis: [Cuda];
        callbacks::user_object_destructor: [Cuda];
        streams::runtime_handles_in_the_driver_api: [Cuda];
        streams::driver_handles_in_the_runtime_api: [Cuda];
        streams::default_streams_of_the_runtime: [Cuda];
        streams::default_streams_of_the_driver: [Cuda];
        graphs::captured: [Cuda, Nvcc];
        graphs::built_node_by_node: [Cuda, Nvcc];
        memory::pool: [Attribute(cudaDevAttrMemoryPoolsSupported)];
        memory::virtual_addresses: [driver_has(CU_DEVICE_ATTRIBUTE_VIRTUAL_MEMORY_MANAGEMENT_SUPPORTED)];
        memory::ipc_handle_in_a_child_process: [driver_has(CU_DEVICE_ATTRIBUTE_UNIFIED_ADDRESSING)];
        memory::work_after_running_out: [Cuda];
        arrays::pitched_copy: [Cuda];
        arrays::copy_in_three_dimensions: [Cuda];
        arrays::texture_object: [Cuda, Nvcc];
        stress::sixteen_threads: [Cuda, Nvcc];
    };
    #[cfg(has_nvcc)]
    all.extend(
        cases! { typed::by_the_runtime: [Cuda]; typed::in_a_graph: [Cuda]; typed::by_the_driver: [Cuda]; occupancy::same_answers_as_cpp: [Cuda]; },
    );
    #[cfg(not(has_nvcc))]
    all.push(cuda_hip_tests::Case::absent("typed and occupancy", Nvcc));
    #[cfg(cuda_at_least = "12.0")]
    all.extend(cases! { launches::tensor_map_by_value: [Cuda, Nvcc, Probe(why_no_clusters)]; });
    #[cfg(not(cuda_at_least = "12.0"))]
    all.push(cuda_hip_tests::Case::absent(
        "launches::tensor_map_by_value",
        cuda_hip_tests::Need::Unmet("needs CUDA 12"),
    ));
    #[cfg(feature = "extras")]
    all.extend(cases! {
        extras::module_from_nvrtc: [Cuda, Probe(|| nvrtc::load_error().map(String::from))];
        extras::profiler_range: [Cuda];
        extras::opengl_functions_reach_the_driver: [Cuda];
        opengl::buffer_by_the_driver: [Cuda, Probe(egl::why_no_context)];
        opengl::buffer_by_the_runtime: [Cuda, Probe(egl::why_no_context)];
        opengl::texture_by_the_driver: [Cuda, Probe(egl::why_no_context)];
        opengl::texture_by_the_runtime: [Cuda, Probe(egl::why_no_context)];
    });
    #[cfg(not(feature = "extras"))]
    all.push(cuda_hip_tests::Case::absent(
        "extras",
        cuda_hip_tests::Need::Unmet("built without the feature `extras`"),
    ));
    cuda_hip_tests::run(all);
}
