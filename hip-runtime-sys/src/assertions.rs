//! What users rely on, checked at compile time against figures that do not come from the parse.

use crate::{dim3, double2, float4};
use core::mem::offset_of;
use static_assertions::{const_assert, const_assert_eq};

// The figures that cuda-runtime-sys asserts of CUDA's `dim3`.
const_assert_eq!(size_of::<dim3>(), 12);
const_assert_eq!(align_of::<dim3>(), 4);
const_assert!(offset_of!(dim3, x) == 0 && offset_of!(dim3, y) == 4 && offset_of!(dim3, z) == 8);

const_assert!(align_of::<float4>() == 16 && align_of::<double2>() == 16);

#[cfg(hip_platform = "nvidia")]
mod same_as_cuda {
    use static_assertions::assert_type_eq_all;

    assert_type_eq_all!(crate::dim3, cuda_runtime_sys::dim3);
    assert_type_eq_all!(crate::hipStream_t, cuda_runtime_sys::cudaStream_t);
    assert_type_eq_all!(crate::hipEvent_t, cuda_runtime_sys::cudaEvent_t);
    assert_type_eq_all!(crate::hipArray_t, cuda_runtime_sys::cudaArray_t);
    assert_type_eq_all!(crate::hipModule_t, cuda_driver_sys::CUmodule);
    assert_type_eq_all!(crate::hipDeviceptr_t, cuda_driver_sys::CUdeviceptr);
}
