//! Lazy binding, against the small library in native/fake_driver.c.

#![cfg(not(feature = "link"))]

use cuda_driver_sys::*;
use std::ffi::{CString, c_char, c_int, c_void};
use std::ptr::null_mut;
use std::sync::Barrier;

/// Gives this executable the fake whenever it asks for a library, and whatever is installed.
#[unsafe(no_mangle)]
unsafe extern "C" fn dlopen(_file: *const c_char, flags: c_int) -> *mut c_void {
    let fake = CString::new(concat!(env!("OUT_DIR"), "/fake_driver.so")).unwrap();
    unsafe { libc::dlmopen(libc::LM_ID_BASE, fake.as_ptr(), flags) }
}

/// One test, so that the race is for the very first call.
#[test]
fn a_driver_is_bound_function_by_function() {
    racing_first_calls_all_arrive();
    a_missing_function_affects_only_itself();
    an_unknown_status_is_only_a_number();
    every_argument_arrives_on_the_first_call_and_later();
    per_thread_get_proc_address_adds_its_flag();
}

fn racing_first_calls_all_arrive() {
    let start = &Barrier::new(32);
    std::thread::scope(|scope| {
        for ordinal in 0..32 {
            scope.spawn(move || {
                let mut device = 0;
                start.wait();
                assert_eq!(unsafe { cuDeviceGet(&mut device, ordinal) }, CUDA_SUCCESS);
                assert_eq!((device, load_error()), (ordinal + 100, None));
            });
        }
    });
}

fn a_missing_function_affects_only_itself() {
    for _ in 0..2 {
        assert_eq!(unsafe { cuCtxSynchronize() }, CUDA_ERROR_NOT_FOUND);
        assert_eq!(unsafe { cuInit(0) }, CUDA_SUCCESS);
    }
    assert_eq!(load_error(), None);
}

fn an_unknown_status_is_only_a_number() {
    let status = unsafe { cuInit(1) };
    assert_eq!(status.result(), Err(CUresult(123_456)));
    assert!(!matches!(status, CUDA_SUCCESS | CUDA_ERROR_UNKNOWN));
    assert_eq!(format!("{status:?}; {status}"), "123456; unknown status (123456)");
}

fn every_argument_arrives_on_the_first_call_and_later() {
    for _ in 0..2 {
        let mut seen = [0_u32; 7];
        let status = unsafe {
            cuLaunchKernel(null_mut(), 1, 2, 3, 4, 5, 6, 7, null_mut(), seen.as_mut_ptr().cast(), null_mut())
        };
        assert_eq!((status, seen), (CUDA_SUCCESS, [1, 2, 3, 4, 5, 6, 7]));
    }
}

fn per_thread_get_proc_address_adds_its_flag() {
    #[cfg(cuda_at_least = "12.0")]
    let flags_seen =
        |flags| unsafe { per_thread::cuGetProcAddress(c"".as_ptr(), null_mut(), 0, flags, null_mut()).0 };
    #[cfg(not(cuda_at_least = "12.0"))]
    let flags_seen = |flags| unsafe { per_thread::cuGetProcAddress(c"".as_ptr(), null_mut(), 0, flags).0 };
    assert_eq!(flags_seen(0), CU_GET_PROC_ADDRESS_PER_THREAD_DEFAULT_STREAM.0);
    assert_eq!(flags_seen(CU_GET_PROC_ADDRESS_LEGACY_STREAM.0.into()), CU_GET_PROC_ADDRESS_LEGACY_STREAM.0);
}
