//! Adds two vectors through HIP, on either platform:
//!
//! ```sh
//! cargo run --example vector_sum_hip --features hip
//! HIP_PLATFORM=nvidia cargo run --example vector_sum_hip --features nvidia
//! ```

use hip_runtime_sys::launch::{Function, Launch};
use hip_runtime_sys::{hiprtc::*, *};
use std::ffi::CString;
use std::process::ExitCode;
use std::ptr::null_mut;

include!(concat!(env!("OUT_DIR"), "/hip_sum.rs"));

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

fn compile(source: &str) -> Result<Vec<u8>> {
    if let Some(reason) = hiprtc::load_error() {
        return Err(reason.into());
    }
    let (source, mut program, mut size) = (CString::new(source)?, null_mut(), 0);
    // SAFETY: the strings outlive the calls, and the buffer has the size that hiprtc asked for.
    unsafe {
        hiprtcCreateProgram(&mut program, source.as_ptr(), c"sum.cu".as_ptr(), 0, null_mut(), null_mut())
            .result()?;
        hiprtcCompileProgram(program, 0, null_mut()).result()?;
        hiprtcGetCodeSize(program, &mut size).result()?;
        let mut code = vec![0_u8; size];
        hiprtcGetCode(program, code.as_mut_ptr().cast()).result()?;
        hiprtcDestroyProgram(&mut program).result()?;
        Ok(code)
    }
}

fn add(total: &mut [f32], addend: &[f32]) -> Result<()> {
    assert_eq!(total.len(), addend.len());
    let (mut on_device, mut addend_on_device, mut module) = (null_mut(), null_mut(), null_mut());
    let (count, bytes) = (total.len(), size_of_val(total));
    // SAFETY: both slices and both allocations have `bytes` bytes.
    unsafe {
        hipGetDeviceCount(&mut 0).result()?;
        hipMalloc(&mut on_device, bytes).result()?;
        hipMalloc(&mut addend_on_device, bytes).result()?;
        hipMemcpy(on_device, total.as_ptr().cast(), bytes, hipMemcpyHostToDevice).result()?;
        hipMemcpy(addend_on_device, addend.as_ptr().cast(), bytes, hipMemcpyHostToDevice).result()?;
        hipModuleLoadData(&mut module, compile(include_str!("sum.cuh"))?.as_ptr().cast()).result()?;
        let arguments = sum::Arguments { total: on_device.cast(), addend: addend_on_device.cast(), count };
        Function::get(module)?.run(&Launch::covering(count, 256), arguments)?;
        hipMemcpy(total.as_mut_ptr().cast(), on_device, bytes, hipMemcpyDeviceToHost).result()?;

        hipModuleUnload(module).result()?;
        hipFree(addend_on_device).result()?;
        Ok(hipFree(on_device).result()?)
    }
}

fn main() -> ExitCode {
    let mut total = [1.0, 2.0, 3.0];
    if let Err(cause) = add(&mut total, &[10.0, 20.0, 30.0]) {
        eprintln!(
            "cannot use a GPU through HIP: {}",
            hip_runtime_sys::load_error().map_or(cause.to_string(), String::from)
        );
        return ExitCode::FAILURE;
    }
    println!("{total:?}");
    ExitCode::SUCCESS
}
