//! A. A copy through the runtime, and types that cross to C++ by value.

use cuda_driver_sys::*;
use cuda_hip_tests::{assert_same, check};
use cuda_runtime_sys::*;
use std::ffi::{CStr, c_char};
use std::ptr::null_mut;

unsafe extern "C" {
    fn interop_grow(size: dim3) -> dim3;
    fn interop_handle_type_name(handle_type: cudaMemAllocationHandleType) -> *const c_char;
    fn interop_same_uuid(driver: CUuuid, runtime: cudaUUID_t) -> bool;
    fn interop_channel_descriptions(out: *mut cudaChannelFormatDesc);
}

pub unsafe fn copy_round_trip() {
    const BYTES: usize = 1024;
    let mut device = null_mut();
    check!(cudaMalloc(&mut device, BYTES));
    let (first, mut second) = ([1_u8; BYTES], [2_u8; BYTES]);
    assert_ne!(first, second);
    check!(cudaMemcpy(device, first.as_ptr().cast(), BYTES, cudaMemcpyHostToDevice));
    check!(cudaMemcpy(second.as_mut_ptr().cast(), device, BYTES, cudaMemcpyDeviceToHost));
    assert_same("the copy", &second, &first);
    check!(cudaFree(device));
}

pub unsafe fn dim3_by_value() {
    let size = dim3 { x: 1, y: 2, z: 3 };
    assert_eq!(interop_grow(size), dim3 { x: 2, y: 3, z: 4 });
    assert_eq!(size, dim3 { x: 1, y: 2, z: 3 });
}

pub unsafe fn enum_by_value() {
    let received = |value| CStr::from_ptr(interop_handle_type_name(value)).to_str().unwrap();
    assert_eq!(received(cudaMemHandleTypeNone), "cudaMemHandleTypeNone");
    // They are single bits. One that a later toolkit adds is unknown to the C++ side, and comes back as "".
    let bits = (0..31).map(|bit| cudaMemAllocationHandleType(1 << bit));
    let known: Vec<_> = bits.filter(|value| !received(*value).is_empty()).collect();
    assert_eq!(known.len(), if cfg!(cuda_at_least = "12.4") { 4 } else { 3 });
    for value in known {
        assert_eq!(Some(received(value)), value.name());
    }
}

pub unsafe fn uuid_types() {
    let driver = CUuuid { bytes: [1; 16] };
    assert!(interop_same_uuid(driver, cudaUUID_t { bytes: [1; 16] }));
    assert!(!interop_same_uuid(driver, cudaUUID_t { bytes: [2; 16] }));
    // This compiles only because they are one type.
    let runtime: cudaUUID_t = driver;
    assert!(interop_same_uuid(runtime, driver));
}

pub unsafe fn channel_descriptions_are_those_of_cpp() {
    macro_rules! descriptions {
        ($($element:ty)*) => { [$(cudaChannelFormatDesc::of::<$element>()),*] };
    }
    let in_rust = descriptions! {
        i8 char1 char2 char4  u8 uchar1 uchar2 uchar4  i16 short1 short2 short4  u16 ushort1 ushort2 ushort4
        i32 int1 int2 int4  u32 uint1 uint2 uint4  f32 float1 float2 float4
    };
    let mut in_cpp = in_rust.map(|_| cudaChannelFormatDesc::default());
    interop_channel_descriptions(in_cpp.as_mut_ptr());
    assert_same("the descriptions", &in_rust, &in_cpp);
}
