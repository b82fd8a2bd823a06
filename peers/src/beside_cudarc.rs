//! Buffers and streams pass between cudarc and these crates, in both directions, on a real GPU.

use cuda_driver_sys::*;
use cuda_runtime_sys::*;
use cudarc::driver::{CudaContext, DevicePtrMut, result};
use std::ptr::null_mut;
use std::sync::Arc;

type Result = std::result::Result<(), Box<dyn std::error::Error>>;

fn theirs_through_ours(context: &Arc<CudaContext>) -> Result {
    let stream = context.new_stream()?;
    let mut buffer = stream.clone_htod(&[1_u32, 2, 3, 4])?;
    let (address, written) = buffer.device_ptr_mut(&stream);
    // A handle is a pointer to an opaque struct in both crates, so `cast` converts it.
    unsafe {
        cuMemsetD32Async(address, 7, 2, stream.cu_stream().cast()).result()?;
        cudaMemsetAsync((address + 12) as _, 0, 4, stream.cu_stream().cast()).result()?;
    }
    drop(written);
    assert_eq!(stream.clone_dtoh(&buffer)?, [7, 7, 3, 0]);
    Ok(())
}

fn ours_through_theirs(context: &Arc<CudaContext>) -> Result {
    let (mut stream, mut address, mut host) = (null_mut(), 0, [0_u32; 4]);
    unsafe {
        cudaStreamCreate(&mut stream).result()?;
        cuMemAlloc(&mut address, 16).result()?;
        // cudarc's safe stream cannot adopt a handle, but its middle layer takes one.
        result::memcpy_htod_async(address, &[5_u32, 6, 7, 8], stream.cast())?;
        result::stream::synchronize(stream.cast())?;

        let own_stream = context.default_stream();
        let mut buffer = own_stream.upgrade_device_ptr::<u32>(address, 4);
        own_stream.memset_zeros(&mut buffer.slice_mut(2..))?;
        own_stream.synchronize()?;
        buffer.leak();

        cuMemcpyDtoH(host.as_mut_ptr().cast(), address, 16).result()?;
        cuMemFree(address).result()?;
        cudaStreamDestroy(stream).result()?;
    }
    assert_eq!(host, [5, 6, 0, 0]);
    Ok(())
}

fn main() -> Result {
    // cudarc panics with no driver.
    unsafe { cuInit(0) }.result().map_err(|status| format!("this program needs an NVIDIA GPU: {status}"))?;
    let context = CudaContext::new(0)?;
    theirs_through_ours(&context)?;
    println!("cudarc's buffer and stream through these crates: ok");
    ours_through_theirs(&context)?;
    println!("these crates' buffer and stream through cudarc: ok");
    Ok(())
}
