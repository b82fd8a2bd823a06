//! One generic function that launches a kernel for `f32`, `f16` or `bf16` on cudarc's buffers.
//!
//! ```no_run
//! # use {cuda_driver_sys::launch::Launch, cudarc::driver::CudaSlice, half::*, with_cudarc::{adapter::*, kernels::affine::*}};
//! unsafe fn run(gpu: &Gpu, x: &CudaSlice<f16>, y: &mut CudaSlice<f16>, mul: f16, add: f16) -> Result {
//!     unsafe { gpu.run(Launch::new(1, 1), |on| Arguments { len: 1, input: on.read(x), output: on.write(y), mul, add }) }
//! }
//! ```
//!
//! A buffer of another type does not compile:
//!
//! ```compile_fail,E0277
//! # use {cuda_driver_sys::launch::Launch, cudarc::driver::CudaSlice, half::*, with_cudarc::{adapter::*, kernels::affine::*}};
//! unsafe fn run(gpu: &Gpu, x: &CudaSlice<bf16>, y: &mut CudaSlice<f16>, mul: f16, add: f16) -> Result {
//!     unsafe { gpu.run(Launch::new(1, 1), |on| Arguments { len: 1, input: on.read(x), output: on.write(y), mul, add }) }
//! }
//! ```
//!
//! Nor does a shared borrow for an output, whichever method it is given to:
//!
//! ```compile_fail,E0308
//! # use {cuda_driver_sys::launch::Launch, cudarc::driver::CudaSlice, half::*, with_cudarc::{adapter::*, kernels::affine::*}};
//! unsafe fn run(gpu: &Gpu, x: &CudaSlice<f16>, y: &CudaSlice<f16>, mul: f16, add: f16) -> Result {
//!     unsafe { gpu.run(Launch::new(1, 1), |on| Arguments { len: 1, input: on.read(x), output: on.write(y), mul, add }) }
//! }
//! ```
//!
//! ```compile_fail,E0308
//! # use {cuda_driver_sys::launch::Launch, cudarc::driver::CudaSlice, half::*, with_cudarc::{adapter::*, kernels::affine::*}};
//! unsafe fn run(gpu: &Gpu, x: &CudaSlice<f16>, y: &CudaSlice<f16>, mul: f16, add: f16) -> Result {
//!     unsafe { gpu.run(Launch::new(1, 1), |on| Arguments { len: 1, input: on.read(x), output: on.read(y), mul, add }) }
//! }
//! ```

pub mod adapter;
pub mod typed;
pub mod untyped;

pub mod kernels {
    include!(concat!(env!("OUT_DIR"), "/kernels.rs"));
}

#[test]
fn the_typed_launch_has_no_cast_and_is_no_longer() {
    let (typed, untyped) = (include_str!("typed.rs"), include_str!("untyped.rs"));
    assert!(typed.lines().count() <= untyped.lines().count());
    assert!([" as ", ".cast", "transmute"].iter().all(|cast| !typed.contains(cast)));
}
