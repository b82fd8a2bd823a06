//! Compiling at run time. NVRTC and hiprtc differ only in their names.

/// Compiles `$source` with the named functions, and gives the status, the log and the output.
macro_rules! compile {
    ($source:expr, $options:expr, $create:ident $compile:ident $destroy:ident $log_size:ident $log:ident, $size:expr, $read:expr) => {
        unsafe {
            let (mut program, mut size) = (null_mut(), 0);
            let mut options: Vec<_> = $options.iter().map(|option| option.as_ptr()).collect();
            check!($create(&mut program, $source.as_ptr(), c"kernel.cu".as_ptr(), 0, null_mut(), null_mut()));
            let status = $compile(program, options.len() as i32, options.as_mut_ptr());
            check!($log_size(program, &mut size));
            let mut log = vec![0_u8; size + 1];
            if size > 0 {
                check!($log(program, log.as_mut_ptr().cast()));
            }
            let mut output = vec![];
            if status.result().is_ok() {
                check!($size(program, &mut size));
                output.resize(size, 0_u8);
                check!($read(program, output.as_mut_ptr().cast()));
            }
            check!($destroy(&mut program));
            status
                .result()
                .map(|()| output)
                .map_err(|status| (status, String::from_utf8_lossy(&log).into_owned()))
        }
    };
}

use crate::check;
use cuda_driver_sys::nvrtc::*;
#[cfg(feature = "hip")]
use hip_runtime_sys::hiprtc::*;
use std::ffi::CStr;
use std::ptr::null_mut;

/// The same kernel as `add` in module.cu.
pub const ADD: &CStr = cr#"
extern "C" __global__ void add(int *values, int count, int amount) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < count) values[i] += amount;
}"#;

/// Machine code if an option names an `sm_` architecture, and otherwise PTX. A failure has the log.
pub fn with_nvrtc(source: &CStr, options: &[&CStr]) -> Result<Vec<u8>, (nvrtcResult, String)> {
    let is_cubin = options.iter().any(|option| option.to_bytes().starts_with(b"-arch=sm_"));
    let size = if is_cubin { nvrtcGetCUBINSize } else { nvrtcGetPTXSize };
    let read = if is_cubin { nvrtcGetCUBIN } else { nvrtcGetPTX };
    compile!(source, options, nvrtcCreateProgram nvrtcCompileProgram nvrtcDestroyProgram nvrtcGetProgramLogSize nvrtcGetProgramLog, size, read)
}

#[cfg(feature = "hip")]
pub fn with_hiprtc(source: &CStr, options: &[&CStr]) -> Result<Vec<u8>, (hiprtcResult, String)> {
    compile!(source, options, hiprtcCreateProgram hiprtcCompileProgram hiprtcDestroyProgram hiprtcGetProgramLogSize hiprtcGetProgramLog, hiprtcGetCodeSize, hiprtcGetCode)
}
