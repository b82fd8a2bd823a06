//! The same through cudarc's builder, for comparison. Nothing checks its name, or the order and types of its arguments.

use crate::adapter::{Gpu, Result};
use cudarc::driver::{CudaSlice, DeviceRepr, LaunchConfig, PushKernelArg};

pub fn affine<T>(gpu: &Gpu, name: &str, x: &CudaSlice<T>, y: &mut CudaSlice<T>, mul: T, add: T) -> Result
where
    T: DeviceRepr,
{
    let len = x.len().min(y.len());
    let function = gpu.module.load_function(name)?;
    let mut builder = gpu.stream.launch_builder(&function);
    builder.arg(&len).arg(x).arg(y).arg(&mul).arg(&add);
    // SAFETY: as long as `name` is a kernel that has these parameters, and it touches only the first `len` elements.
    unsafe { builder.launch(LaunchConfig::for_num_elems(len.try_into()?)) }?;
    Ok(())
}
