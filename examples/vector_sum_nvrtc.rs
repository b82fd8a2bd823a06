//! Adds two vectors with a kernel compiled at run time, through the driver API alone:
//! `cargo run --example vector_sum_nvrtc --features nvrtc`

use cuda_driver_sys::launch::{Function, Launch};
use cuda_driver_sys::{nvrtc::*, *};
use std::ffi::CString;
use std::process::ExitCode;
use std::ptr::{null, null_mut};

include!(concat!(env!("OUT_DIR"), "/sum.rs"));

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

/// Machine code for this device, which unlike PTX also loads on a driver older than the toolkit.
fn compile(source: &str, device: CUdevice) -> Result<Vec<u8>> {
    if let Some(reason) = nvrtc::load_error() {
        return Err(reason.into());
    }
    let (source, mut program, mut size, mut major, mut minor) = (CString::new(source)?, null_mut(), 0, 0, 0);
    // SAFETY: the strings outlive the calls, and each buffer has the size that NVRTC asked for.
    unsafe {
        cuDeviceGetAttribute(&mut major, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, device).result()?;
        cuDeviceGetAttribute(&mut minor, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR, device).result()?;
        let architecture = CString::new(format!("-arch=sm_{major}{minor}"))?;
        nvrtcCreateProgram(&mut program, source.as_ptr(), c"sum.cuh".as_ptr(), 0, null(), null()).result()?;
        if nvrtcCompileProgram(program, 1, &architecture.as_ptr()) != NVRTC_SUCCESS {
            nvrtcGetProgramLogSize(program, &mut size).result()?;
            let mut log = vec![0_u8; size];
            nvrtcGetProgramLog(program, log.as_mut_ptr().cast()).result()?;
            return Err(String::from_utf8_lossy(&log).into());
        }
        nvrtcGetCUBINSize(program, &mut size).result()?;
        let mut cubin = vec![0_u8; size];
        nvrtcGetCUBIN(program, cubin.as_mut_ptr().cast()).result()?;
        nvrtcDestroyProgram(&mut program).result()?;
        Ok(cubin)
    }
}

fn add(total: &mut [f32], addend: &[f32]) -> Result<()> {
    assert_eq!(total.len(), addend.len());
    let (mut device, mut context, mut module) = (0, null_mut(), null_mut());
    let (mut on_device, mut addend_on_device, count, bytes) = (0, 0, total.len(), size_of_val(total));
    // SAFETY: both slices and both allocations have `bytes` bytes.
    unsafe {
        cuInit(0).result()?;
        cuDeviceGet(&mut device, 0).result()?;
        cuDevicePrimaryCtxRetain(&mut context, device).result()?;
        cuCtxSetCurrent(context).result()?;
        cuModuleLoadData(&mut module, compile(include_str!("sum.cuh"), device)?.as_ptr().cast()).result()?;
        // This refuses a kernel to which NVRTC has given other parameters than the Rust has.
        let kernel = Function::<sum::Arguments>::get(module)?;

        cuMemAlloc(&mut on_device, bytes).result()?;
        cuMemAlloc(&mut addend_on_device, bytes).result()?;
        cuMemcpyHtoD(on_device, total.as_ptr().cast(), bytes).result()?;
        cuMemcpyHtoD(addend_on_device, addend.as_ptr().cast(), bytes).result()?;
        let arguments = sum::Arguments { total: on_device as _, addend: addend_on_device as _, count };
        kernel.run(&Launch::covering(count, 256), arguments)?;
        cuMemcpyDtoH(total.as_mut_ptr().cast(), on_device, bytes).result()?;

        cuMemFree(addend_on_device).result()?;
        cuMemFree(on_device).result()?;
        cuModuleUnload(module).result()?;
        Ok(cuDevicePrimaryCtxRelease(device).result()?)
    }
}

fn main() -> ExitCode {
    let mut total = [1.0, 2.0, 3.0];
    if let Err(cause) = add(&mut total, &[10.0, 20.0, 30.0]) {
        eprintln!(
            "cannot use an NVIDIA GPU: {}",
            cuda_driver_sys::load_error().map_or(cause.to_string(), String::from)
        );
        return ExitCode::FAILURE;
    }
    println!("{total:?}");
    ExitCode::SUCCESS
}
