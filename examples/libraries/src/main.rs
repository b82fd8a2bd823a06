//! cuRAND fills a matrix, cuBLASLt squares it, and NCCL reduces the result over one rank, inside an NVTX range.
//! NVML names the card. With no GPU the program reports a status.

macro_rules! bindings {
    ($($name:ident)*) => {$(
        mod $name {
            include!(concat!(env!("OUT_DIR"), "/", stringify!($name), ".rs"));
        }
        use $name::*;
    )*};
}
bindings!(cublaslt curand nccl nvml nvtx);

use cuda_runtime_sys::*;
use std::ffi::{CStr, c_void};
use std::process::ExitCode;
use std::ptr::{null, null_mut};

type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

const N: usize = 16;
type Matrix = [[f32; N]; N];

unsafe fn fill(matrix: *mut c_void, stream: cudaStream_t) -> Result {
    let mut generator = null_mut();
    // SAFETY: the caller gives a `Matrix` on the device.
    unsafe {
        curandCreateGenerator(&mut generator, CURAND_RNG_PSEUDO_DEFAULT).result()?;
        curandSetStream(generator, stream).result()?;
        curandGenerateUniform(generator, matrix.cast(), N * N).result()?;
        cudaStreamSynchronize(stream).result()?;
        Ok(curandDestroyGenerator(generator).result()?)
    }
}

unsafe fn square(matrix: *mut c_void, product: *mut c_void, stream: cudaStream_t) -> Result {
    let (mut handle, mut operation, mut layout) = (null_mut(), Default::default(), Default::default());
    let (one, zero) = (1.0_f32, 0.0_f32);
    // SAFETY: the caller gives two of `Matrix` on the device, and the descriptors outlast the call that reads them.
    unsafe {
        cublasLtCreate(&mut handle).result()?;
        cublasLtMatmulDescInit(&mut operation, CUBLAS_COMPUTE_32F, CUDA_R_32F).result()?;
        cublasLtMatrixLayoutInit(&mut layout, CUDA_R_32F, N as u64, N as u64, N as i64).result()?;
        let (layout, alpha, beta) = (&raw mut layout, (&raw const one).cast(), (&raw const zero).cast());
        #[rustfmt::skip]
        cublasLtMatmul(
            handle, &mut operation, alpha, matrix, layout, matrix, layout, beta, product, layout, product, layout,
            null(), null_mut(), 0, stream,
        ).result()?;
        cudaStreamSynchronize(stream).result()?;
        Ok(cublasLtDestroy(handle).result()?)
    }
}

unsafe fn reduce(from: *mut c_void, to: *mut c_void, stream: cudaStream_t) -> Result {
    let (mut id, mut communicator, mut config) = (Default::default(), null_mut(), NCCL_CONFIG_INITIALIZER);
    config.blocking = 1;
    // SAFETY: the caller gives two of `Matrix` on the device.
    unsafe {
        ncclGetUniqueId(&mut id).result()?;
        ncclCommInitRankConfig(&mut communicator, 1, id, 0, &mut config).result()?;
        ncclAllReduce(from, to, N * N, ncclFloat, ncclSum, communicator, stream).result()?;
        cudaStreamSynchronize(stream).result()?;
        Ok(ncclCommDestroy(communicator).result()?)
    }
}

/// The random matrix, and what the libraries made of it.
fn compute() -> Result<[Matrix; 2]> {
    let (mut on_device, mut stream, mut on_host) = ([null_mut(); 3], null_mut(), [Matrix::default(); 2]);
    // SAFETY: each allocation holds a `Matrix`.
    unsafe {
        for memory in &mut on_device {
            cudaMalloc(memory, size_of::<Matrix>()).result()?;
        }
        let [random, product, sum] = on_device;
        cudaStreamCreate(&mut stream).result()?;

        nvtxRangePushA(c"fill, square and reduce".as_ptr());
        fill(random, stream)?;
        square(random, product, stream)?;
        reduce(product, sum, stream)?;
        nvtxRangePop();

        for (to, from) in on_host.iter_mut().zip([random, sum]) {
            cudaMemcpy(to.as_mut_ptr().cast(), from, size_of::<Matrix>(), cudaMemcpyDeviceToHost).result()?;
        }
        cudaStreamDestroy(stream).result()?;
        on_device.into_iter().try_for_each(|memory| cudaFree(memory).result())?;
    }
    Ok(on_host)
}

fn card() -> Result<String> {
    let (mut device, mut name) = (null_mut(), [0; NVML_DEVICE_NAME_V2_BUFFER_SIZE as usize]);
    // SAFETY: NVML writes a string of at most the buffer's size.
    unsafe {
        nvmlInit().result()?;
        nvmlDeviceGetHandleByIndex(0, &mut device).result()?;
        nvmlDeviceGetName(device, name.as_mut_ptr(), NVML_DEVICE_NAME_V2_BUFFER_SIZE).result()?;
        nvmlShutdown().result()?;
        Ok(CStr::from_ptr(name.as_ptr()).to_string_lossy().into())
    }
}

fn main() -> ExitCode {
    let ([random, result], card) = match compute().and_then(|matrices| Ok((matrices, card()?))) {
        Ok(outcome) => outcome,
        Err(cause) => {
            eprintln!("cannot use an NVIDIA GPU: {cause}");
            return ExitCode::FAILURE;
        }
    };
    let is_right = |&(row, column): &(usize, usize)| {
        let expected: f32 = (0..N).map(|inner| random[row][inner] * random[inner][column]).sum();
        expected > 0.0 && (result[row][column] - expected).abs() < 1e-4
    };
    let right = (0..N * N).map(|at| (at / N, at % N)).filter(is_right).count();
    println!("{right} of {} values are right on {card}", N * N);
    if right == N * N { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}
