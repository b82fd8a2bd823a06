//! Launches on a machine with no vendor library at all, whatever this one has.

use std::ffi::{c_char, c_int, c_void};
use std::ptr::null_mut;

#[unsafe(no_mangle)]
unsafe extern "C" fn dlopen(_file: *const c_char, flags: c_int) -> *mut c_void {
    unsafe { libc::dlmopen(libc::LM_ID_BASE, c"/nowhere/library.so".as_ptr(), flags) }
}

#[cfg(feature = "cuda")]
#[test]
fn cuda_gives_an_ordinary_error() {
    use cuda_driver_sys::{CUDA_ERROR_NOT_INITIALIZED, launch::Function};
    use cuda_runtime_sys::launch::{Launch, Variable};
    use cuda_runtime_sys::{cudaError_t, cudaErrorInsufficientDriver};
    use kernels::*;
    mod kernels {
        include!(concat!(env!("OUT_DIR"), "/cuda_library.rs"));
    }

    let error =
        unsafe { Launch::new(1, 2048).shared_memory(1 << 20).run(nothing::Arguments {}) }.unwrap_err();
    let boxed: Box<dyn std::error::Error + Send + Sync> = error.into();
    assert_eq!(boxed.to_string(), "`nothing` failed with cudaErrorInsufficientDriver (35)");
    assert_eq!((error.name(), cudaError_t::from(error)), ("nothing", cudaErrorInsufficientDriver));
    assert_eq!(Variable::<affine::Symbol>::linked().unwrap_err().status(), cudaErrorInsufficientDriver);
    let error = unsafe { Function::<nothing::Arguments>::get(null_mut()) }.unwrap_err();
    assert_eq!(error.status(), CUDA_ERROR_NOT_INITIALIZED);
}

#[cfg(all(feature = "hip", not(feature = "link")))]
mod hip {
    use super::*;
    use hip_runtime_sys::launch::Function;
    use hip_runtime_sys::*;

    include!(concat!(env!("OUT_DIR"), "/hip_module.rs"));

    #[test]
    fn hip_gives_an_ordinary_error() {
        let error = unsafe { Function::<nothing::Arguments>::get(null_mut()) }.unwrap_err();
        assert_eq!(hipError_t::from(error), hipErrorNotInitialized);
    }

    /// Had any of these reached the library, its status would be `hipErrorNotInitialized`.
    #[cfg(hip_platform = "amd")]
    #[test]
    fn what_amd_lacks_is_refused_before_the_call() {
        let function = unsafe { Function::from_raw(null_mut()) }.unwrap();
        let run = |launch| unsafe { function.run(&launch, nothing::Arguments {}) }.unwrap_err();
        let launch = launch::Launch::new(2, 1);
        assert_eq!(run(launch).status(), hipErrorNotInitialized);
        assert!(run(launch.cluster(2)).to_string().ends_with("(801): this GPU or toolkit has no clusters"));
        assert!(run(launch.dependent()).to_string().ends_with("has no dependent launches"));
        assert_eq!(run(launch::Launch::covering((1 << 32) + 1, 256)).status(), hipErrorInvalidValue);
        let node =
            unsafe { function.add_node(&launch.cooperative(), null_mut(), &[], nothing::Arguments {}) };
        assert_eq!(node.unwrap_err().status(), hipErrorNotSupported);
    }
}
