//! Multiplies a matrix by a vector with SGEMM, on a stream of cuda-runtime-sys: `cargo run --example sgemm`

use cublas_sys::*;
use cuda_runtime_sys::*;
use std::process::ExitCode;
use std::ptr::null_mut;

/// A 3 × 2 matrix, column by column, and then a 2 × 1 one.
const INPUTS: [f32; 8] = [1.0, 2.0, 3.0, 2.0, 4.0, 6.0, 3.0, 4.0];

fn multiply() -> Result<[f32; 3], Box<dyn std::error::Error>> {
    let (mut product, mut memory, mut stream, mut handle) = ([0.0; 3], null_mut(), null_mut(), null_mut());
    // SAFETY: the allocation holds the inputs and then the product, and the stream has finished before either array ends.
    unsafe {
        cudaMalloc(&mut memory, size_of_val(&INPUTS) + size_of_val(&product)).result()?;
        let (left, right, result) =
            (memory.cast::<f32>(), memory.cast::<f32>().add(6), memory.cast::<f32>().add(8));
        cudaStreamCreateWithFlags(&mut stream, cudaStreamNonBlocking).result()?;
        if let Some(reason) = load_error() {
            return Err(reason.into());
        }
        cublasCreate(&mut handle).result()?;
        cublasSetStream(handle, stream).result()?;

        cudaMemcpyAsync(memory, INPUTS.as_ptr().cast(), size_of_val(&INPUTS), cudaMemcpyHostToDevice, stream)
            .result()?;
        cublasSgemm(handle, CUBLAS_OP_N, CUBLAS_OP_N, 3, 1, 2, &1.0, left, 3, right, 2, &0.0, result, 3)
            .result()?;
        cudaMemcpyAsync(
            product.as_mut_ptr().cast(),
            result.cast(),
            size_of_val(&product),
            cudaMemcpyDeviceToHost,
            stream,
        )
        .result()?;
        cudaStreamSynchronize(stream).result()?;

        cublasDestroy(handle).result()?;
        cudaStreamDestroy(stream).result()?;
        cudaFree(memory).result()?;
    }
    Ok(product)
}

fn main() -> ExitCode {
    match multiply() {
        Ok(product) => println!("{product:?}"),
        Err(cause) => {
            eprintln!("cannot use an NVIDIA GPU: {cause}");
            return ExitCode::FAILURE;
        }
    }
    ExitCode::SUCCESS
}
