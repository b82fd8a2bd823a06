//! Lists the NVIDIA GPUs, through the driver API: `cargo run --example device_query`

use cuda_driver_sys::*;
use std::ffi::CStr;
use std::process::ExitCode;

fn list_devices() -> Result<(), CUresult> {
    let mut count = 0;
    // SAFETY: every pointer is to a live variable, and the name's length is that of its buffer.
    unsafe {
        cuInit(0).result()?;
        cuDeviceGetCount(&mut count).result()?;
        for ordinal in 0..count {
            let (mut device, mut name, mut bytes, mut major, mut minor) = (0, [0; 256], 0, 0, 0);
            cuDeviceGet(&mut device, ordinal).result()?;
            cuDeviceGetName(name.as_mut_ptr(), 256, device).result()?;
            cuDeviceTotalMem(&mut bytes, device).result()?;
            cuDeviceGetAttribute(&mut major, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, device)
                .result()?;
            cuDeviceGetAttribute(&mut minor, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR, device)
                .result()?;
            let name = CStr::from_ptr(name.as_ptr()).to_string_lossy();
            println!("{ordinal}: {name}, compute capability {major}.{minor}, {} MiB", bytes >> 20);
        }
    }
    Ok(())
}

fn main() -> ExitCode {
    let Err(status) = list_devices() else { return ExitCode::SUCCESS };
    eprintln!("cannot use an NVIDIA GPU: {}", load_error().map_or(status.to_string(), String::from));
    ExitCode::FAILURE
}
