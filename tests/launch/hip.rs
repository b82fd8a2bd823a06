//! Typed launches through HIP, from a linked library and from a module. Both run the cases in the folder `cases`.

#![allow(unsafe_op_in_unsafe_fn, clippy::duplicate_mod)]

mod support;

use cuda_hip_tests::Need::Hip as GPU;

/// The calls that the cases make around their launches.
mod api {
    pub use hip_runtime_sys::{
        hipFree as free, hipGraph_t as Graph, hipGraphExec_t as Executable, hipGraphNode_t as Node,
        hipMalloc as allocate, hipMemcpy as copy, hipMemcpyDefault as ANY_DIRECTION, hipModule_t as Module,
        hipModuleLoadData as load, hipStream_t as Stream, hipStreamCaptureModeGlobal as CAPTURE_MODE,
        hipStreamCreate as create_stream, hipStreamDestroy as destroy_stream,
        hipStreamPerThread as PER_THREAD_STREAM,
    };

    #[cfg(hip_platform = "amd")]
    pub use hip_runtime_sys::{
        hipGraphCreate as create_graph, hipGraphDestroy as destroy_graph,
        hipGraphExecDestroy as destroy_executable, hipGraphInstantiateWithFlags as instantiate,
        hipGraphLaunch as launch_graph, hipStreamBeginCapture as begin_capture,
        hipStreamEndCapture as end_capture,
    };

    // On NVIDIA, HIP 5.2 shows its calls on graphs only to nvcc. Its graphs are CUDA's.
    #[cfg(hip_platform = "nvidia")]
    pub use cuda_runtime_sys::{
        cudaGraphCreate as create_graph, cudaGraphDestroy as destroy_graph,
        cudaGraphExecDestroy as destroy_executable, cudaGraphInstantiateWithFlags as instantiate,
        cudaGraphLaunch as launch_graph, cudaStreamBeginCapture as begin_capture,
        cudaStreamEndCapture as end_capture,
    };
}

#[cfg(has_hip_library)]
#[path = "cases"]
mod library {
    #[cfg(hip_platform = "nvidia")]
    use crate::support::cluster_attribute;
    use hip_runtime_sys as sys;

    const CAN_COOPERATE: bool = true;

    include!(concat!(env!("OUT_DIR"), "/hip_library.rs"));
    #[cfg(hip_platform = "nvidia")]
    mod for_turing {
        include!(concat!(env!("OUT_DIR"), "/hip_elsewhere.rs"));
    }

    #[cfg(hip_platform = "nvidia")]
    pub mod no_code;
    #[cfg(hip_platform = "nvidia")]
    pub mod nvidia;
    pub mod portable;
    #[path = "in_a_library.rs"]
    mod way;
}

#[path = "cases"]
mod module {
    #[cfg(hip_platform = "nvidia")]
    use crate::support::cluster_attribute;
    use hip_runtime_sys as sys;

    /// HIP 5.2 on AMD has no such call for a module.
    const CAN_COOPERATE: bool = cfg!(any(hip_platform = "nvidia", hip_at_least = "5.5"));

    include!(concat!(env!("OUT_DIR"), "/hip_module.rs"));
    static IMAGE: &[u8] = include!(concat!(env!("OUT_DIR"), "/hip_module.fatbin.rs"));

    #[cfg(hip_platform = "nvidia")]
    static CHANGED: &[u8] = include!(concat!(env!("OUT_DIR"), "/hip_changed.fatbin.rs"));
    #[cfg(hip_platform = "nvidia")]
    mod old {
        include!(concat!(env!("OUT_DIR"), "/hip_old.rs"));
    }

    #[cfg(hip_platform = "nvidia")]
    pub mod nvidia;
    #[cfg(hip_platform = "nvidia")]
    pub mod other_modules;
    pub mod portable;
    #[path = "in_a_module.rs"]
    mod way;
}

fn main() {
    let mut all = module::portable::all();
    #[cfg(has_hip_library)]
    all.extend(library::portable::all());
    #[cfg(not(has_hip_library))]
    all.push(cuda_hip_tests::Case::absent(
        "library",
        cuda_hip_tests::Need::Unmet("on AMD it needs the feature `link`"),
    ));
    #[cfg(hip_platform = "nvidia")]
    all.extend(
        [library::nvidia::all, library::no_code::all, module::nvidia::all, module::other_modules::all]
            .into_iter()
            .flat_map(|all| all()),
    );
    cuda_hip_tests::run(all);
}
