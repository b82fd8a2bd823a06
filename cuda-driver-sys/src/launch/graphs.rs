//! The kernel nodes of NVIDIA's graphs.

use super::nvidia::{Nvidia, attribute_id};
use crate::*;
use core::ptr::null_mut;
use cuda_hip_support::launch::vendor::{Graphs, Mode, Request};

impl Graphs for Nvidia {
    type Graph = CUgraph;
    type Node = CUgraphNode;
    type Executable = CUgraphExec;

    #[inline]
    unsafe fn add_node(
        graph: CUgraph,
        dependencies: &[CUgraphNode],
        request: &Request<Self>,
    ) -> Result<CUgraphNode, CUresult> {
        let (mut node, parameters) = (null_mut(), parameters(request));
        // SAFETY: the contract is the same. Nothing else knows of the new node, so it can be destroyed.
        unsafe {
            cuGraphAddKernelNode(&mut node, graph, dependencies.as_ptr(), dependencies.len(), &parameters)
                .result()?;
            for CUlaunchAttribute { id, value, .. } in request.attributes {
                cuGraphKernelNodeSetAttribute(node, *id, value)
                    .result()
                    .inspect_err(|_| _ = cuGraphDestroyNode(node))?;
            }
        }
        Ok(node)
    }

    #[inline]
    unsafe fn update_node(
        executable: Option<CUgraphExec>,
        node: CUgraphNode,
        request: &Request<Self>,
    ) -> Result<(), CUresult> {
        let parameters = parameters(request);
        // SAFETY: the contract is the same.
        unsafe {
            match executable {
                Some(executable) => cuGraphExecKernelNodeSetParams(executable, node, &parameters).result(),
                None => cuGraphKernelNodeSetParams(node, &parameters).result(),
            }
        }
    }

    /// In a graph, a dependent launch is a kind of edge.
    #[inline]
    fn nodes_can_have(mode: Mode) -> bool {
        mode != Mode::Dependent
    }

    #[inline]
    unsafe fn node_has(node: CUgraphNode, mode: Mode) -> Result<bool, CUresult> {
        let mut value = CUlaunchAttributeValue::default();
        // SAFETY: the contract is the same. The union starts as zeros, and the members that are read are integers.
        unsafe {
            cuGraphKernelNodeGetAttribute(node, attribute_id(mode), &mut value).result()?;
            Ok(match mode {
                Mode::Cluster(axes) => axes == [value.clusterDim.x, value.clusterDim.y, value.clusterDim.z],
                Mode::Cooperative => value.cooperative != 0,
                Mode::Dependent => false,
            })
        }
    }
}

fn parameters(request: &Request<Nvidia>) -> CUDA_KERNEL_NODE_PARAMS {
    CUDA_KERNEL_NODE_PARAMS {
        func: request.kernel,
        gridDimX: request.grid[0],
        gridDimY: request.grid[1],
        gridDimZ: request.grid[2],
        blockDimX: request.block[0],
        blockDimY: request.block[1],
        blockDimZ: request.block[2],
        sharedMemBytes: request.shared_memory,
        kernelParams: request.pointers,
        ..Default::default()
    }
}
