//! What an AMD GPU and a kernel allow.

use super::vendor::{Amd, Handle};
use crate::*;
use cuda_hip_support::launch::vendor::{DeviceLimits, KernelLimits, Limits};

impl Limits for Amd {
    /// A kernel needs no permission for any of the GPU's shared memory.
    #[inline]
    unsafe fn allowed_shared_memory(_: Handle) -> Result<u32, hipError_t> {
        Ok(u32::MAX)
    }

    #[inline]
    unsafe fn allow_shared_memory(_: Handle, _: u32) -> Result<(), hipError_t> {
        Ok(())
    }

    #[inline]
    fn device() -> Result<DeviceLimits, hipError_t> {
        // SAFETY: the call writes one integer.
        let device = number(|device| unsafe { hipGetDevice(device) })? as i32;
        // SAFETY: the call writes one integer.
        let get = |attribute| number(|value| unsafe { hipDeviceGetAttribute(value, attribute, device) });
        Ok(DeviceLimits {
            grid: [
                get(hipDeviceAttributeMaxGridDimX)?,
                get(hipDeviceAttributeMaxGridDimY)?,
                get(hipDeviceAttributeMaxGridDimZ)?,
            ],
            block: [
                get(hipDeviceAttributeMaxBlockDimX)?,
                get(hipDeviceAttributeMaxBlockDimY)?,
                get(hipDeviceAttributeMaxBlockDimZ)?,
            ],
            threads: get(hipDeviceAttributeMaxThreadsPerBlock)?,
            registers: get(hipDeviceAttributeMaxRegistersPerBlock)?,
            shared_memory: get(hipDeviceAttributeMaxSharedMemoryPerBlock)?,
            multiprocessors: get(hipDeviceAttributeMultiprocessorCount)?,
            has_clusters: false,
            compute_capability: [
                get(hipDeviceAttributeComputeCapabilityMajor)?,
                get(hipDeviceAttributeComputeCapabilityMinor)?,
            ],
        })
    }

    #[inline]
    unsafe fn kernel(kernel: Handle) -> Result<KernelLimits, hipError_t> {
        let [threads, registers_per_thread, static_shared_memory] = match kernel {
            Handle::Linked(address) => {
                let mut all = hipFuncAttributes::default();
                // SAFETY: the contract is the same.
                unsafe { hipFuncGetAttributes(&mut all, address) }.result()?;
                [all.maxThreadsPerBlock as u32, all.numRegs as u32, all.sharedSizeBytes as u32]
            }
            Handle::Loaded(function) => {
                // SAFETY: the contract is the same.
                let get =
                    |attribute| number(|value| unsafe { hipFuncGetAttribute(value, attribute, function) });
                [
                    get(HIP_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK)?,
                    get(HIP_FUNC_ATTRIBUTE_NUM_REGS)?,
                    get(HIP_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES)?,
                ]
            }
        };
        Ok(KernelLimits { threads, registers_per_thread, static_shared_memory, cluster: None })
    }

    #[inline]
    unsafe fn resident_blocks(kernel: Handle, threads: i32, shared_memory: usize) -> Result<u32, hipError_t> {
        // SAFETY: the contract is the same.
        number(|blocks| unsafe {
            match kernel {
                Handle::Linked(address) => {
                    hipOccupancyMaxActiveBlocksPerMultiprocessor(blocks, address, threads, shared_memory)
                }
                Handle::Loaded(function) => hipModuleOccupancyMaxActiveBlocksPerMultiprocessor(
                    blocks,
                    function,
                    threads,
                    shared_memory,
                ),
            }
        })
    }

    #[inline]
    unsafe fn largest_cluster(_: Handle, _: [u32; 3], _: u32) -> Result<u32, hipError_t> {
        Err(hipErrorNotSupported)
    }
}

/// The count or the size that a call writes.
fn number(call: impl FnOnce(*mut i32) -> hipError_t) -> Result<u32, hipError_t> {
    let mut value = 0;
    call(&mut value).result().map(|()| value as u32)
}
