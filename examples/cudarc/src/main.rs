//! Runs both forms of the launch for each element type, and compares them: `cargo run`

use cuda_driver_sys::Kernel;
use cudarc::driver::{CudaContext, DeviceRepr, ValidAsZeroBits};
use cudarc::nvrtc::Ptx;
use half::{bf16, f16};
use std::fmt::Debug;
use std::process::ExitCode;
use with_cudarc::adapter::{Gpu, Result};
use with_cudarc::kernels::affine::{Arguments, CODE};
use with_cudarc::{typed, untyped};

fn compute<T>(gpu: &Gpu, name: &str, number: fn(f32) -> T) -> Result<Vec<T>>
where
    T: DeviceRepr + ValidAsZeroBits + PartialEq + Debug,
    Arguments<T>: Kernel,
{
    let x = gpu.stream.clone_htod(&[1.0, 2.0, 3.0].map(number))?;
    let (mut y, mut other) = (gpu.stream.alloc_zeros(3)?, gpu.stream.alloc_zeros(3)?);
    typed::affine(gpu, &x.slice(..), &mut y, number(11.0), number(0.0))?;
    untyped::affine(gpu, name, &x, &mut other, number(11.0), number(0.0))?;
    let result = gpu.stream.clone_dtoh(&y)?;
    assert_eq!(result, gpu.stream.clone_dtoh(&other)?);
    Ok(result)
}

fn run() -> Result {
    // cudarc would panic without a driver.
    // SAFETY: the call takes no pointer.
    unsafe { cuda_driver_sys::cuInit(0) }.result()?;
    let context = CudaContext::new(0)?;
    let gpu =
        Gpu { stream: context.new_stream()?, module: context.load_module(Ptx::from_binary(CODE.into()))? };
    let floats = compute(&gpu, "affine_f32", f32::from)?;
    assert_eq!(
        compute(&gpu, "affine_f16", f16::from_f32)?,
        Vec::from_iter(floats.iter().copied().map(f16::from_f32))
    );
    assert_eq!(
        compute(&gpu, "affine_bf16", bf16::from_f32)?,
        Vec::from_iter(floats.iter().copied().map(bf16::from_f32))
    );
    println!("{floats:?}");
    Ok(())
}

fn main() -> ExitCode {
    let Err(cause) = run() else { return ExitCode::SUCCESS };
    eprintln!(
        "cannot use an NVIDIA GPU: {}",
        cuda_driver_sys::load_error().map_or(cause.to_string(), String::from)
    );
    ExitCode::FAILURE
}
