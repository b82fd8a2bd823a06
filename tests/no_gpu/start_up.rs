//! A program that uses every crate starts with nothing of the vendors' on the loader's path.

#![cfg(not(feature = "link"))]

use std::process::Command;

/// Cargo sets `LD_LIBRARY_PATH` for tests, so the program is run again without it.
#[test]
fn a_program_starts_bare_and_gets_statuses() {
    if std::env::var_os("LD_LIBRARY_PATH").is_some() {
        let output =
            Command::new(std::env::current_exe().unwrap()).env_remove("LD_LIBRARY_PATH").output().unwrap();
        let printed = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
        assert!(output.status.success() && printed.contains("1 passed"), "{printed}");
        return;
    }
    let loaded = std::fs::read_to_string("/proc/self/maps").unwrap();
    assert!(
        !loaded.contains("libcuda.so") && !loaded.contains("libamdhip64"),
        "loaded before any call:\n{loaded}"
    );

    let driver = unsafe { cuda_driver_sys::cuInit(0) };
    let runtime = unsafe { cuda_runtime_sys::cudaGetDeviceCount(&mut 0) };
    assert_eq!(
        driver == cuda_driver_sys::CUDA_ERROR_NOT_INITIALIZED,
        cuda_driver_sys::load_error().is_some(),
        "{driver}"
    );
    assert!(
        runtime.name().is_some() && (driver.result().is_ok() || runtime.result().is_err()),
        "{driver} but {runtime}"
    );
    #[cfg(feature = "hip")]
    {
        let hip = unsafe { [hip_runtime_sys::hipInit(0), hip_runtime_sys::hipGetDeviceCount(&mut 0)] };
        assert!(hip.iter().all(|status| status.name().is_some()), "{hip:?}");
    }
}
