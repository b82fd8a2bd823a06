//! Asks the installed libraries, through the loader that the -sys crates use.

use cuda_hip_support::loader;
use cuda_hip_toolkit::Version;
use cuda_hip_toolkit::libraries::Lazy;
use std::ffi::{CString, c_int, c_void};

/// The handle of the first candidate that opens, or the loader's reason for the last.
pub fn open(library: &Lazy) -> Result<*mut c_void, String> {
    let mut reason = String::new();
    for candidate in &library.candidates {
        let name =
            CString::new(candidate.as_os_str().as_encoded_bytes()).map_err(|cause| cause.to_string())?;
        let handle = loader::open(&name, library.is_system);
        if !handle.is_null() {
            return Ok(handle);
        }
        reason.clear();
        loader::describe_failure(&name, &mut reason).map_err(|cause| cause.to_string())?;
    }
    Err(reason)
}

/// The newest CUDA that the driver supports.
pub fn cuda_version(library: &Lazy) -> Result<Version, String> {
    type GetVersion = unsafe extern "C" fn(*mut c_int) -> c_int;
    /// `CUDA_ERROR_STUB_LIBRARY`
    const STUB: c_int = 34;

    let handle = open(library)?;
    // SAFETY: the handle is open, and this function has had this signature in every release.
    let function = unsafe {
        std::mem::transmute::<*mut c_void, Option<GetVersion>>(loader::symbol(handle, c"cuDriverGetVersion"))
    };
    let mut number = 0;
    // SAFETY: the pointer is to a live integer, and the function needs no initialisation.
    match function.map(|function| unsafe { function(&mut number) }) {
        Some(0) => Ok(Version::new(number as u32 / 1000, number as u32 % 1000 / 10)),
        Some(STUB) => {
            Err("the toolkit's stub is on the loader's path; take its folder off LD_LIBRARY_PATH".into())
        }
        Some(status) => Err(format!("cuDriverGetVersion returned {status}")),
        None => Err("the library lacks cuDriverGetVersion".into()),
    }
}
