//! What an NVIDIA GPU and a kernel allow.

use super::nvidia::{Nvidia, configuration};
use crate::*;
use cuda_hip_support::launch::vendor::{DeviceLimits, KernelLimits, Limits};

impl Limits for Nvidia {
    #[inline]
    unsafe fn allowed_shared_memory(kernel: CUfunction) -> Result<u32, CUresult> {
        // SAFETY: the contract is the same.
        number(|bytes| unsafe {
            cuFuncGetAttribute(bytes, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, kernel)
        })
    }

    #[inline]
    unsafe fn allow_shared_memory(kernel: CUfunction, bytes: u32) -> Result<(), CUresult> {
        // SAFETY: the contract is the same.
        unsafe { cuFuncSetAttribute(kernel, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, bytes as i32) }
            .result()
    }

    #[inline]
    fn device() -> Result<DeviceLimits, CUresult> {
        // SAFETY: the call writes one integer.
        let device = number(|device| unsafe { cuCtxGetDevice(device) })? as CUdevice;
        // SAFETY: the call writes one integer.
        let get = |attribute| number(|value| unsafe { cuDeviceGetAttribute(value, attribute, device) });
        Ok(DeviceLimits {
            grid: [
                get(CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_X)?,
                get(CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_Y)?,
                get(CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_Z)?,
            ],
            block: [
                get(CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_X)?,
                get(CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Y)?,
                get(CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Z)?,
            ],
            threads: get(CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK)?,
            registers: get(CU_DEVICE_ATTRIBUTE_MAX_REGISTERS_PER_BLOCK)?,
            shared_memory: get(CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN)?,
            multiprocessors: get(CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT)?,
            // A driver from before clusters does not know their attributes.
            has_clusters: get(CU_DEVICE_ATTRIBUTE_CLUSTER_LAUNCH) == Ok(1),
            compute_capability: [
                get(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR)?,
                get(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR)?,
            ],
        })
    }

    #[inline]
    unsafe fn kernel(kernel: CUfunction) -> Result<KernelLimits, CUresult> {
        // SAFETY: the contract is the same.
        let get = |attribute| number(|value| unsafe { cuFuncGetAttribute(value, attribute, kernel) });
        let cluster = [
            CU_FUNC_ATTRIBUTE_REQUIRED_CLUSTER_WIDTH,
            CU_FUNC_ATTRIBUTE_REQUIRED_CLUSTER_HEIGHT,
            CU_FUNC_ATTRIBUTE_REQUIRED_CLUSTER_DEPTH,
        ];
        Ok(KernelLimits {
            threads: get(CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK)?,
            registers_per_thread: get(CU_FUNC_ATTRIBUTE_NUM_REGS)?,
            static_shared_memory: get(CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES)?,
            cluster: Some(cluster.map(|axis| get(axis).unwrap_or(0))).filter(|axes| !axes.contains(&0)),
        })
    }

    #[inline]
    unsafe fn resident_blocks(
        kernel: CUfunction,
        threads: i32,
        shared_memory: usize,
    ) -> Result<u32, CUresult> {
        // SAFETY: the contract is the same.
        number(|blocks| unsafe {
            cuOccupancyMaxActiveBlocksPerMultiprocessor(blocks, kernel, threads, shared_memory)
        })
    }

    #[inline]
    unsafe fn largest_cluster(
        kernel: CUfunction,
        block: [u32; 3],
        shared_memory: u32,
    ) -> Result<u32, CUresult> {
        let configuration = configuration([1; 3], block, shared_memory);
        // SAFETY: the contract is the same.
        number(|blocks| unsafe { cuOccupancyMaxPotentialClusterSize(blocks, kernel, &configuration) })
    }
}

/// The count or the size that a call writes.
fn number(call: impl FnOnce(*mut i32) -> CUresult) -> Result<u32, CUresult> {
    let mut value = 0;
    call(&mut value).result().map(|()| value as u32)
}
