//! Adds two vectors with a kernel that build.rs compiles: `cargo run --example vector_sum`

use std::process::ExitCode;

#[cfg(has_nvcc)]
include!(concat!(env!("OUT_DIR"), "/vector_sum.rs"));

#[cfg(has_nvcc)]
fn add(total: &mut [f32], addend: &[f32]) -> Result<(), Box<dyn std::error::Error>> {
    use cuda_runtime_sys::*;
    use std::ptr::null_mut;

    assert_eq!(total.len(), addend.len());
    let (mut on_device, mut addend_on_device, bytes) = (null_mut(), null_mut(), size_of_val(total));
    // SAFETY: both slices and both allocations have `bytes` bytes.
    unsafe {
        cudaMalloc(&mut on_device, bytes).result()?;
        cudaMalloc(&mut addend_on_device, bytes).result()?;
        cudaMemcpy(on_device, total.as_ptr().cast(), bytes, cudaMemcpyHostToDevice).result()?;
        cudaMemcpy(addend_on_device, addend.as_ptr().cast(), bytes, cudaMemcpyHostToDevice).result()?;
        launch::Launch::covering(total.len(), 256).run(sum::Arguments {
            total: on_device.cast(),
            addend: addend_on_device.cast(),
            count: total.len(),
        })?;
        cudaMemcpy(total.as_mut_ptr().cast(), on_device, bytes, cudaMemcpyDeviceToHost).result()?;
        cudaFree(addend_on_device).result()?;
        Ok(cudaFree(on_device).result()?)
    }
}

#[cfg(not(has_nvcc))]
fn add(_: &mut [f32], _: &[f32]) -> Result<(), &'static str> {
    Err("this example was built with a toolkit that has no nvcc")
}

fn main() -> ExitCode {
    let mut total = [1.0, 2.0, 3.0];
    if let Err(cause) = add(&mut total, &[10.0, 20.0, 30.0]) {
        eprintln!("cannot use an NVIDIA GPU: {cause}");
        return ExitCode::FAILURE;
    }
    println!("{total:?}");
    ExitCode::SUCCESS
}
