//! The kernel nodes of AMD's graphs.

use super::vendor::{Amd, Handle};
use crate::*;
use core::ptr::null_mut;
use cuda_hip_support::launch::vendor::{Graphs, Mode, Request};

impl Graphs for Amd {
    type Graph = hipGraph_t;
    type Node = hipGraphNode_t;
    type Executable = hipGraphExec_t;

    #[inline]
    unsafe fn add_node(
        graph: hipGraph_t,
        dependencies: &[hipGraphNode_t],
        request: &Request<Self>,
    ) -> Result<hipGraphNode_t, hipError_t> {
        let (mut node, parameters) = (null_mut(), parameters(request));
        // SAFETY: the contract is the same.
        let status = unsafe {
            hipGraphAddKernelNode(&mut node, graph, dependencies.as_ptr(), dependencies.len(), &parameters)
        };
        status.result().map(|()| node)
    }

    #[inline]
    unsafe fn update_node(
        executable: Option<hipGraphExec_t>,
        node: hipGraphNode_t,
        request: &Request<Self>,
    ) -> Result<(), hipError_t> {
        let parameters = parameters(request);
        // SAFETY: the contract is the same.
        unsafe {
            match executable {
                Some(executable) => hipGraphExecKernelNodeSetParams(executable, node, &parameters).result(),
                None => hipGraphKernelNodeSetParams(node, &parameters).result(),
            }
        }
    }

    /// No test on hardware shows that a node with the cooperative attribute runs all its blocks at once, so it is refused.
    #[inline]
    fn nodes_can_have(_: Mode) -> bool {
        false
    }

    #[inline]
    unsafe fn node_has(_: hipGraphNode_t, _: Mode) -> Result<bool, hipError_t> {
        Ok(false)
    }
}

fn parameters(request: &Request<Amd>) -> hipKernelNodeParams {
    hipKernelNodeParams {
        // The runtime seeks this among the linked kernels first, and otherwise takes it for a module's function.
        func: match request.kernel {
            Handle::Linked(address) => address.cast_mut(),
            Handle::Loaded(function) => function.cast(),
        },
        gridDim: request.grid.into(),
        blockDim: request.block.into(),
        sharedMemBytes: request.shared_memory,
        kernelParams: request.pointers,
        extra: null_mut(),
    }
}
