//! Typed launches through the runtime and the driver. Both run the cases in the folder `cases`.

#![allow(unsafe_op_in_unsafe_fn, clippy::duplicate_mod)]

mod support;

use cuda_hip_tests::Need::{Cuda as GPU, Probe};
use cuda_hip_tests::{cases, compile};

/// The calls that the cases make around their launches.
mod api {
    pub use cuda_driver_sys::{CUmodule as Module, cuModuleLoadData as load};
    pub use cuda_runtime_sys::{
        cudaFree as free, cudaGraph_t as Graph, cudaGraphCreate as create_graph,
        cudaGraphDestroy as destroy_graph, cudaGraphExec_t as Executable,
        cudaGraphExecDestroy as destroy_executable, cudaGraphInstantiateWithFlags as instantiate,
        cudaGraphLaunch as launch_graph, cudaGraphNode_t as Node, cudaMalloc as allocate, cudaMemcpy as copy,
        cudaMemcpyDefault as ANY_DIRECTION, cudaStream_t as Stream, cudaStreamBeginCapture as begin_capture,
        cudaStreamCaptureModeGlobal as CAPTURE_MODE, cudaStreamCreate as create_stream,
        cudaStreamDestroy as destroy_stream, cudaStreamEndCapture as end_capture,
        cudaStreamPerThread as PER_THREAD_STREAM,
    };
}

#[path = "cases"]
mod runtime {
    use crate::support::cluster_attribute;
    use cuda_runtime_sys as sys;

    const CAN_COOPERATE: bool = true;

    include!(concat!(env!("OUT_DIR"), "/cuda_library.rs"));

    mod for_turing {
        include!(concat!(env!("OUT_DIR"), "/cuda_elsewhere.rs"));
    }

    pub mod no_code;
    pub mod nvidia;
    pub mod portable;
    #[path = "in_a_library.rs"]
    mod way;
}

#[path = "cases"]
mod driver {
    use cuda_driver_sys as sys;

    const CAN_COOPERATE: bool = true;

    fn cluster_attribute(x: u32, y: u32, z: u32) -> sys::CUlaunchAttribute {
        let mut raw =
            sys::CUlaunchAttribute { id: sys::CU_LAUNCH_ATTRIBUTE_CLUSTER_DIMENSION, ..Default::default() };
        (raw.value.clusterDim.x, raw.value.clusterDim.y, raw.value.clusterDim.z) = (x, y, z);
        raw
    }

    include!(concat!(env!("OUT_DIR"), "/cuda_module.rs"));
    static IMAGE: &[u8] = include!(concat!(env!("OUT_DIR"), "/cuda_module.fatbin.rs"));
    static CHANGED: &[u8] = include!(concat!(env!("OUT_DIR"), "/cuda_changed.fatbin.rs"));
    mod old {
        include!(concat!(env!("OUT_DIR"), "/cuda_old.rs"));
    }

    pub mod nvidia;
    pub mod other_modules;
    pub mod portable;
    #[path = "in_a_module.rs"]
    mod way;
}

unsafe fn a_module_from_nvrtc_is_compared() {
    let source = std::ffi::CString::new(include_str!("native/changing.cu")).unwrap();
    driver::other_modules::refuses_what_changed(&compile::with_nvrtc(&source, &[]).unwrap());
}

fn main() {
    let mut all = cases! {
        a_module_from_nvrtc_is_compared: [GPU, Probe(driver::other_modules::why_the_driver_cannot_tell), Probe(|| cuda_driver_sys::nvrtc::load_error().map(String::from))];
    };
    for cases in [
        runtime::portable::all,
        runtime::nvidia::all,
        runtime::no_code::all,
        driver::portable::all,
        driver::nvidia::all,
        driver::other_modules::all,
    ] {
        all.extend(cases());
    }
    cuda_hip_tests::run(all);
}
