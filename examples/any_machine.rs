//! One program for every machine: `cargo run --example any_machine --features hip`
//!
//! It holds NVIDIA's and AMD's code for one kernel source, and uses whichever GPU is there, or else the CPU. Neither
//! vendor's library is opened before its first call, so the program starts where there is neither.

use std::error::Error;
use std::ptr::null_mut;

include!(concat!(env!("OUT_DIR"), "/sum.rs"));

/// Empty if the build had no compiler for that vendor.
static FOR_NVIDIA: &[u8] = include!(concat!(env!("OUT_DIR"), "/nvidia.fatbin.rs"));
static FOR_AMD: &[u8] = include!(concat!(env!("OUT_DIR"), "/amd.fatbin.rs"));

const BLOCK: u32 = 256;

type Add = fn(&mut [f32], &[f32]) -> Result<(), Box<dyn Error>>;

fn on_nvidia(total: &mut [f32], addend: &[f32]) -> Result<(), Box<dyn Error>> {
    use cuda_driver_sys::launch::{Function, Launch};
    use cuda_driver_sys::*;

    if FOR_NVIDIA.is_empty() {
        return Err("built without nvcc".into());
    }
    let (mut device, mut context, mut module) = (0, null_mut(), null_mut());
    let (mut memory, count, bytes) = (0, total.len(), size_of_val(total));
    // SAFETY: both slices have `bytes` bytes, and the allocation has room for both.
    unsafe {
        cuInit(0).result()?;
        cuDeviceGet(&mut device, 0).result()?;
        cuDevicePrimaryCtxRetain(&mut context, device).result()?;
        cuCtxSetCurrent(context).result()?;
        cuModuleLoadData(&mut module, FOR_NVIDIA.as_ptr().cast()).result()?;
        cuMemAlloc(&mut memory, 2 * bytes).result()?;
        let second = memory + bytes as CUdeviceptr;
        cuMemcpyHtoD(memory, total.as_ptr().cast(), bytes).result()?;
        cuMemcpyHtoD(second, addend.as_ptr().cast(), bytes).result()?;
        let arguments = sum::Arguments { total: memory as _, addend: second as _, count };
        Function::get(module)?.run(&Launch::covering(count, BLOCK), arguments)?;
        cuMemcpyDtoH(total.as_mut_ptr().cast(), memory, bytes).result()?;
        // The answer has arrived, so a failure here must not have it computed again.
        _ = (cuMemFree(memory), cuModuleUnload(module), cuDevicePrimaryCtxRelease(device));
    }
    Ok(())
}

fn on_amd(total: &mut [f32], addend: &[f32]) -> Result<(), Box<dyn Error>> {
    use hip_runtime_sys::launch::{Function, Launch};
    use hip_runtime_sys::*;

    if FOR_AMD.is_empty() {
        return Err("built without a compiler for AMD".into());
    }
    let (mut module, mut memory) = (null_mut(), null_mut());
    let (count, bytes) = (total.len(), size_of_val(total));
    // SAFETY: both slices have `bytes` bytes, and the allocation has room for both.
    unsafe {
        hipSetDevice(0).result()?;
        hipModuleLoadData(&mut module, FOR_AMD.as_ptr().cast()).result()?;
        hipMalloc(&mut memory, 2 * bytes).result()?;
        let second = memory.byte_add(bytes);
        hipMemcpy(memory, total.as_ptr().cast(), bytes, hipMemcpyHostToDevice).result()?;
        hipMemcpy(second, addend.as_ptr().cast(), bytes, hipMemcpyHostToDevice).result()?;
        let arguments = sum::Arguments { total: memory.cast(), addend: second.cast(), count };
        Function::get(module)?.run(&Launch::covering(count, BLOCK), arguments)?;
        hipMemcpy(total.as_mut_ptr().cast(), memory, bytes, hipMemcpyDeviceToHost).result()?;
        _ = (hipFree(memory), hipModuleUnload(module));
    }
    Ok(())
}

fn on_cpu(total: &mut [f32], addend: &[f32]) -> Result<(), Box<dyn Error>> {
    total.iter_mut().zip(addend).for_each(|(total, addend)| *total += addend);
    Ok(())
}

fn main() {
    let (mut total, addend) = ([1.0, 2.0, 3.0], [10.0, 20.0, 30.0]);
    for (place, add) in [("an NVIDIA GPU", on_nvidia as Add), ("an AMD GPU", on_amd), ("the CPU", on_cpu)] {
        match add(&mut total, &addend) {
            Ok(()) => return println!("{total:?} on {place}"),
            Err(cause) => eprintln!("not on {place}: {cause}"),
        }
    }
}
