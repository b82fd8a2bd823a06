//! What C programs write, as it is written here.

// rustc wants constants in patterns to be upper case.
#![allow(non_upper_case_globals)]

use cuda_driver_sys::*;
use cuda_runtime_sys::*;
use std::ffi::{c_int, c_uint, c_ulonglong};

#[test]
fn flags_combine_and_become_the_integer_that_a_function_takes() {
    let mut flags = CU_EVENT_BLOCKING_SYNC | CU_EVENT_DISABLE_TIMING;
    assert!(
        flags.contains(CU_EVENT_DISABLE_TIMING)
            && !flags.contains(CU_EVENT_DISABLE_TIMING | CU_EVENT_INTERPROCESS)
    );
    flags |= CU_EVENT_INTERPROCESS;
    let integers: (c_uint, c_ulonglong, c_int) =
        ((flags & !CU_EVENT_BLOCKING_SYNC).into(), flags.into(), cudaSharedmemCarveoutDefault.into());
    assert_eq!(integers, (6, 7, -1));
}

// No conversion may change a value.
static_assertions::assert_not_impl_any!(CUevent_flags: Into<i32>);
static_assertions::assert_not_impl_any!(cudaSharedCarveout: Into<u32>, Into<u64>);

static_assertions::assert_not_impl_any!(CUresult: std::ops::BitOr<CUresult>, std::ops::BitAnd<CUresult>, std::ops::Not);

#[test]
fn values_stand_under_their_type() {
    assert!(matches!(CUresult(2), CUresult::CUDA_ERROR_OUT_OF_MEMORY));
    assert!(matches!(cudaMemcpyKind(1), cudaMemcpyKind::cudaMemcpyHostToDevice));
    // A macro for another value.
    assert!(matches!(
        CU_LAUNCH_ATTRIBUTE_COOPERATIVE,
        CUkernelNodeAttrID::CU_KERNEL_NODE_ATTRIBUTE_COOPERATIVE
    ));
}

fn describe(status: impl Status) -> String {
    format!("{:?} {:?}", status.result().map_err(|failure| failure.to_string()), status.name())
}

#[test]
fn one_trait_serves_every_status() {
    assert_eq!(describe(CUDA_SUCCESS), "Ok(()) Some(\"CUDA_SUCCESS\")");
    assert_eq!(describe(cudaError_t(99_999)), "Err(\"unknown status (99999)\") None");
}

#[test]
fn complex_numbers_have_constructors() {
    assert_eq!((make_cuComplex(1.0, 2.0), make_cuDoubleComplex(3.0, 4.0).y), (make_float2(1.0, 2.0), 4.0));
}

#[cfg(feature = "hip")]
#[test]
fn hip_has_them_all_on_either_platform() {
    use hip_runtime_sys::*;

    assert!(matches!(hipMemcpyKind(1), hipMemcpyKind::hipMemcpyHostToDevice));
    assert!(matches!(hipSuccess, hipError_t::hipSuccess));
    assert_eq!(describe(hipSuccess), "Ok(()) Some(\"hipSuccess\")");
    const NUMBER: hipDoubleComplex = make_hipDoubleComplex(3.0, 4.0);
    assert_eq!((make_hipComplex(1.0, 2.0).y, NUMBER.x, align_of::<hipDoubleComplex>()), (2.0, 3.0, 16));
}

#[cfg(feature = "every-part")]
const _: PFN_cuMemAlloc_v3020 = Some(cuMemAlloc);
