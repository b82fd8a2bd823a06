//! Pools, virtual addresses, sharing between processes, and running out.

use crate::support::*;
use cuda_driver_sys::*;
use cuda_hip_tests::check;
use cuda_runtime_sys::*;
use std::ffi::c_void;
use std::io::{Read, Write};
use std::process::{Command, Stdio};
use std::ptr::null_mut;

pub unsafe fn pool() {
    enter_context();
    let mut properties = cudaMemPoolProps { allocType: cudaMemAllocationTypePinned, ..Default::default() };
    properties.location.type_ = cudaMemLocationTypeDevice;
    properties.location.set_id(0);
    let (mut pool, mut values, mut used) = (null_mut(), null_mut(), 0_u64);
    check!(cudaMemPoolCreate(&mut pool, &properties));
    check!(cudaMallocFromPoolAsync(&mut values, BYTES, pool, cudaStreamLegacy));
    check!(cuMemsetD32Async(values as CUdeviceptr, 9, COUNT, CU_STREAM_LEGACY));
    verify(values, &[9; COUNT]);
    check!(cuMemPoolGetAttribute(pool, CU_MEMPOOL_ATTR_USED_MEM_CURRENT, (&raw mut used).cast()));
    assert_eq!(used, BYTES as u64);
    check!(cudaFreeAsync(values, cudaStreamLegacy));
    check!(cudaDeviceSynchronize());
    check!(cudaMemPoolDestroy(pool));
}

/// One block, mapped twice: what is written at one address is read at the other.
pub unsafe fn virtual_addresses() {
    enter_context();
    let mut properties = CUmemAllocationProp { type_: CU_MEM_ALLOCATION_TYPE_PINNED, ..Default::default() };
    properties.location.type_ = CU_MEM_LOCATION_TYPE_DEVICE;
    properties.location.set_id(0);
    let (mut size, mut block, mut first) = (0, 0, 0);
    check!(cuMemGetAllocationGranularity(&mut size, &properties, CU_MEM_ALLOC_GRANULARITY_MINIMUM));
    check!(cuMemCreate(&mut block, size, &properties, 0));
    check!(cuMemAddressReserve(&mut first, 2 * size, 0, 0, 0));
    let addresses = [first, first + size as CUdeviceptr];
    let access = CUmemAccessDesc { location: properties.location, flags: CU_MEM_ACCESS_FLAGS_PROT_READWRITE };
    for address in addresses {
        check!(cuMemMap(address, size, 0, block, 0));
        check!(cuMemSetAccess(address, size, &access, 1));
    }
    check!(cuMemcpyHtoD(addresses[0], ramp(4).as_ptr().cast(), BYTES));
    verify(addresses[1] as *const c_void, &ramp(4));
    for address in addresses {
        check!(cuMemUnmap(address, size));
    }
    check!(cuMemAddressFree(first, 2 * size));
    check!(cuMemRelease(block));
}

const IPC_CHILD: &str = "--ipc-child";

pub unsafe fn ipc_handle_in_a_child_process() {
    let (values, mut handle) = (upload(&ramp(1)), cudaIpcMemHandle_t::default());
    check!(cudaIpcGetMemHandle(&mut handle, values));
    let mut child =
        Command::new(std::env::current_exe().unwrap()).arg(IPC_CHILD).stdin(Stdio::piped()).spawn().unwrap();
    child.stdin.take().unwrap().write_all(&handle.reserved.map(|byte| byte.to_ne_bytes()[0])).unwrap();
    assert!(child.wait().unwrap().success(), "the child failed");
    verify_and_free(values, &ramp(1000));
}

/// The child reads what its parent wrote, and answers in the same memory.
pub fn serve_as_ipc_child_if_asked() {
    if std::env::args_os().nth(1).is_none_or(|argument| argument != IPC_CHILD) {
        return;
    }
    let (mut bytes, mut values) = ([0; CUDA_IPC_HANDLE_SIZE as usize], null_mut());
    std::io::stdin().read_exact(&mut bytes).unwrap();
    let handle = cudaIpcMemHandle_t { reserved: bytes.map(|byte| byte as _) };
    unsafe {
        check!(cudaIpcOpenMemHandle(&mut values, handle, cudaIpcMemLazyEnablePeerAccess));
        verify(values, &ramp(1));
        check!(cudaMemcpy(values, ramp(1000).as_ptr().cast(), BYTES, cudaMemcpyHostToDevice));
        check!(cudaDeviceSynchronize());
        check!(cudaIpcCloseMemHandle(values));
    }
    std::process::exit(0);
}

pub unsafe fn work_after_running_out() {
    let (mut free, mut total, mut too_much) = (0, 0, null_mut());
    check!(cudaMemGetInfo(&mut free, &mut total));
    check!(cudaMalloc(&mut too_much, 2 * total), cudaErrorMemoryAllocation);
    check!(cudaGetLastError(), cudaErrorMemoryAllocation);
    verify_and_free(upload(&ramp(2)), &ramp(2));
    check!(cudaGetLastError());
}
