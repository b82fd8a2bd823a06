//! `output = input * mul + add`, for each element type that has a kernel.

use crate::adapter::{Gpu, Result};
use crate::kernels::affine::Arguments;
use cuda_driver_sys::{Kernel, launch::Launch};
use cudarc::driver::{DevicePtr, DevicePtrMut};

pub fn affine<T>(gpu: &Gpu, x: &impl DevicePtr<T>, y: &mut impl DevicePtrMut<T>, mul: T, add: T) -> Result
where
    Arguments<T>: Kernel,
{
    let len = x.len().min(y.len());
    let launch = Launch::covering(len, 256);
    // SAFETY: the kernel touches only the first `len` elements of each buffer.
    unsafe { gpu.run(launch, |on| Arguments { len, input: on.read(x), output: on.write(y), mul, add }) }
}
