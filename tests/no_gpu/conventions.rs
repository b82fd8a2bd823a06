//! The shape of the API, which must be the same on every toolkit.

// rustc wants constants in patterns to be upper case.
#![allow(non_upper_case_globals)]

use cuda_driver_sys::*;
use cuda_runtime_sys::*;
use std::ffi::{c_int, c_uint, c_void};

#[test]
fn enums_match_and_print_by_name_or_number() {
    assert!(matches!(cudaMemcpyKind(1), cudaMemcpyHostToDevice));
    assert_eq!(format!("{cudaMemcpyHostToDevice:?} {:?}", cudaMemcpyKind(77)), "cudaMemcpyHostToDevice 77");
    // These types hold on Windows too, where C makes every enum signed.
    let (unsigned, signed): (u32, i32) = (CU_STREAM_NON_BLOCKING.0, CU_SHAREDMEM_CARVEOUT_DEFAULT.0);
    assert_eq!((unsigned, signed), (1, -1));
}

#[test]
fn statuses_are_errors() {
    assert_eq!((CUDA_SUCCESS.result(), cudaSuccess.result()), (Ok(()), Ok(())));
    let error: Box<dyn std::error::Error> = cudaErrorMemoryAllocation.result().unwrap_err().into();
    assert_eq!(error.to_string(), "cudaErrorMemoryAllocation (2)");
}

#[test]
fn macros_have_the_types_that_functions_take() {
    let streams: [CUstream; 2] = [CU_STREAM_PER_THREAD, cudaStreamPerThread];
    let (end, cpu, flags): (*mut c_void, c_int, c_uint) =
        (CU_LAUNCH_PARAM_END, cudaCpuDeviceId, cudaHostAllocMapped);
    assert_eq!((streams.map(|stream| stream.addr()), end.addr(), cpu, flags), ([2, 2], 0, -1, 2));
}

#[test]
fn dim3_defaults_to_ones() {
    const BLOCK: dim3 = dim3::new(8, 1, 1);
    assert_eq!(dim3::default(), dim3 { x: 1, y: 1, z: 1 });
    assert_eq!(
        [dim3::from(8), (8, 1).into(), (8, 1, 1).into(), [8, 1, 1].into(), make_uint3(8, 1, 1).into()],
        [BLOCK; 5]
    );
    assert_eq!(dim3::from((2, 3)), dim3::new(2, 3, 1));
}

#[test]
fn members_of_anonymous_unions_have_one_spelling() {
    let (mut driver, mut runtime) = (CUmemLocation::default(), cudaMemLocation::default());
    driver.set_id(3);
    unsafe { *runtime.id_mut() += 4 };
    assert_eq!(unsafe { (driver.id(), runtime.id()) }, (3, 4));

    let mut operation = CUstreamBatchMemOpParams::default();
    unsafe { operation.writeValue.set_value64(5) };
    assert_eq!(unsafe { operation.writeValue.value64() }, 5);
}

/// Const evaluation rejects a read of padding, so this compiles only if the accessors' contract is enough.
#[cfg(cuda_at_least = "12.2")]
const _: () = {
    // SAFETY: zero is valid for a C struct. No member has been set at the first read, and the second is of the last set.
    unsafe {
        let mut parameters: CUgraphNodeParams = std::mem::zeroed();
        assert!(parameters.reserved1()[4] == 0);
        parameters.set_kernel(CUDA_KERNEL_NODE_PARAMS_v3 { gridDimX: 7, ..std::mem::zeroed() });
        assert!(parameters.kernel().gridDimX == 7);
    }
};

#[test]
fn structs_that_hold_unions_can_be_printed() {
    assert!(
        format!("{:?}", cudaResourceDesc::default())
            .contains("resType: cudaResourceTypeArray, res: union { .. }")
    );
}

/// The build fails if a function that the header deprecates is not deprecated here, or the reverse.
#[deny(deprecated, unfulfilled_lint_expectations)]
const _: () = {
    #[expect(deprecated)]
    let _ = cuCtxAttach;
    #[expect(deprecated)]
    let _ = cudaMemcpyToArray;
    let _ = (cuMemAlloc, cuInit, cudaMalloc, cudaMemcpy2DToArray);
};

#[cfg(feature = "hip")]
mod hip {
    use hip_runtime_sys::*;
    use static_assertions::{assert_eq_align, assert_eq_size, const_assert_eq};
    use std::mem::offset_of;

    assert_eq_size!(dim3, cuda_runtime_sys::dim3);
    assert_eq_align!(dim3, cuda_runtime_sys::dim3);
    const_assert_eq!(offset_of!(dim3, y), offset_of!(cuda_runtime_sys::dim3, y));
    const_assert_eq!(offset_of!(dim3, z), offset_of!(cuda_runtime_sys::dim3, z));

    #[test]
    fn one_source_serves_both_platforms() {
        assert_eq!(hipErrorOutOfMemory.result().unwrap_err().to_string(), "hipErrorOutOfMemory (2)");
        assert!(matches!(hipMemcpyKind(1), hipMemcpyHostToDevice));
        assert_eq!((dim3::default(), make_float4(1.0, 2.0, 3.0, 4.0).w), (1.into(), 4.0));
        assert_eq!(make_hipPitchedPtr(std::ptr::null_mut(), 1, 2, 3).ysize, 3);
        let pair = hipChannelFormatDesc { x: 16, y: 16, z: 0, w: 0, f: hipChannelFormatKindUnsigned };
        assert_eq!(hipChannelFormatDesc::of::<ushort2>(), pair);
        let mut location = hipMemLocation::default();
        location.set_id(2);
        assert_eq!(unsafe { location.id() }, 2);
    }
}
