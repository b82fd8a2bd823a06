//! The same work from C++, from these crates and from their peers, interleaved in one process.

#![allow(unsafe_op_in_unsafe_fn)]

mod fixture;
#[cfg(feature = "cuda")]
mod launches;
mod measure;
mod rows;

use std::process::ExitCode;

fn main() -> ExitCode {
    let fixture = match unsafe { fixture::Fixture::new() } {
        Ok(fixture) => fixture,
        Err(status) => {
            eprintln!("the benchmark needs an NVIDIA GPU with 2 GiB free: {status}");
            return ExitCode::FAILURE;
        }
    };
    let mut properties = cuda_runtime_sys::cudaDeviceProp::default();
    let name = unsafe {
        cuda_runtime_sys::cudaGetDeviceProperties(&mut properties, 0).result().unwrap();
        std::ffi::CStr::from_ptr(properties.name.as_ptr())
    };
    println!(
        "{}, CUDA {}: medians [quartiles], and ratios to C++ in the same round",
        name.to_string_lossy(),
        cuda_driver_sys::CUDA_VERSION
    );
    rows::all().iter().for_each(|row| row.run(&fixture));
    ExitCode::SUCCESS
}
