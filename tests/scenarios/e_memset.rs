//! E. `hipMemset` and its 8-, 16- and 32-bit forms, synchronous and on a stream.

use cuda_hip_tests::{Case, Need::Hip, assert_all, check};
use hip_runtime_sys::*;
use std::ffi::c_void;
use std::fmt::Debug;
use std::ptr::null_mut;

/// A name, the number of elements, and the values for `hipMemset`, D32, D16 and D8.
const ROWS: [(&str, usize, u8, u32, u16, u8); 4] = [
    ("4M", 4 << 20, 0x42, 0xDEAD_BEEF, 0xDEAD, 0xDE),
    ("10", 10, 0x42, 0x101, 0x10, 0x1),
    ("10013", 10013, 0x5a, 0xDEAD_BEEF, 0xDEAD, 0xDE),
    ("256M", 256 << 20, 0xa6, 0xCAFE_BABE, 0xCAFE, 0xCA),
];
/// Elements after the end, which must keep their value.
const GUARD: usize = 16;
/// No row uses this byte.
const BACKGROUND: u8 = 0x77;

/// Sets `count` elements, on the stream if there is one.
type Set<T> = unsafe fn(*mut c_void, T, usize, Option<hipStream_t>);

unsafe fn set_bytes(at: *mut c_void, value: u8, count: usize, stream: Option<hipStream_t>) {
    match stream {
        None => check!(hipMemset(at, value.into(), count)),
        Some(stream) => check!(hipMemsetAsync(at, value.into(), count, stream)),
    }
}

unsafe fn set_d8(at: *mut c_void, value: u8, count: usize, stream: Option<hipStream_t>) {
    match stream {
        None => check!(hipMemsetD8(at as hipDeviceptr_t, value, count)),
        Some(stream) => check!(hipMemsetD8Async(at as hipDeviceptr_t, value, count, stream)),
    }
}

unsafe fn set_d16(at: *mut c_void, value: u16, count: usize, stream: Option<hipStream_t>) {
    match stream {
        None => check!(hipMemsetD16(at as hipDeviceptr_t, value, count)),
        Some(stream) => check!(hipMemsetD16Async(at as hipDeviceptr_t, value, count, stream)),
    }
}

unsafe fn set_d32(at: *mut c_void, value: u32, count: usize, stream: Option<hipStream_t>) {
    match stream {
        None => check!(hipMemsetD32(at as hipDeviceptr_t, value as i32, count)),
        Some(stream) => check!(hipMemsetD32Async(at as hipDeviceptr_t, value as i32, count, stream)),
    }
}

pub fn cases() -> Vec<Case> {
    let mut cases = vec![];
    for (row, count, byte, d32, d16, d8) in ROWS {
        cases.push(Case::new(format!("e_memset::{row}::small_sizes"), &[Hip], move || unsafe {
            small_sizes(byte)
        }));
        for (suffix, on_stream) in [("", false), ("Async", true)] {
            let name = |function| format!("e_memset::{row}::{function}{suffix}");
            cases.extend([
                Case::new(name("hipMemset"), &[Hip], move || unsafe {
                    every_offset(set_bytes, byte, count, on_stream)
                }),
                Case::new(name("hipMemsetD8"), &[Hip], move || unsafe {
                    every_offset(set_d8, d8, count, on_stream)
                }),
                Case::new(name("hipMemsetD16"), &[Hip], move || unsafe {
                    every_offset(set_d16, d16, count, on_stream)
                }),
                Case::new(name("hipMemsetD32"), &[Hip], move || unsafe {
                    every_offset(set_d32, d32, count, on_stream)
                }),
            ]);
        }
    }
    cases.push(Case::new("e_memset::two_asynchronous_operations", &[Hip], || unsafe {
        two_asynchronous_operations()
    }));
    cases
}

/// Finishes first: a memset of device memory may return before it is done.
unsafe fn fill_with_background(device: *mut c_void, bytes: usize) {
    check!(hipMemset(device, BACKGROUND.into(), bytes));
    check!(hipDeviceSynchronize());
}

unsafe fn small_sizes(value: u8) {
    for bytes in 1..=3 {
        let (mut device, mut host) = (null_mut(), [0_u8; 3]);
        check!(hipMalloc(&mut device, bytes));
        fill_with_background(device, bytes);
        check!(hipMemset(device, value.into(), bytes));
        check!(hipMemcpy(host.as_mut_ptr().cast(), device, bytes, hipMemcpyDeviceToHost));
        assert_all("the bytes", &host, 0..bytes, value);
        check!(hipFree(device));
    }
}

unsafe fn every_offset<T: Copy + Default + PartialEq + Debug>(
    set: Set<T>,
    value: T,
    count: usize,
    on_stream: bool,
) {
    let background = [BACKGROUND; 4].as_ptr().cast::<T>().read_unaligned();
    let mut host = vec![T::default(); count + GUARD];
    let (mut device, mut stream, bytes) = (null_mut(), null_mut(), size_of_val(&host[..]));
    check!(hipMalloc(&mut device, bytes));
    check!(hipStreamCreate(&mut stream));
    for offset in [3, 2, 1, 0] {
        fill_with_background(device, bytes);
        set(
            device.cast::<T>().wrapping_add(offset).cast(),
            value,
            count - offset,
            on_stream.then_some(stream),
        );
        if on_stream {
            check!(hipStreamSynchronize(stream));
        }
        check!(hipMemcpy(host.as_mut_ptr().cast(), device, bytes, hipMemcpyDeviceToHost));
        assert_all(&format!("before offset {offset}"), &host, 0..offset, background);
        assert_all(&format!("from offset {offset}"), &host, offset..count, value);
        assert_all(&format!("the guard, with offset {offset}"), &host, count..count + GUARD, background);
    }
    check!(hipStreamDestroy(stream));
    check!(hipFree(device));
}

unsafe fn two_asynchronous_operations() {
    const BYTES: usize = 12_288;
    let (mut device, mut stream) = (null_mut(), null_mut());
    check!(hipMalloc(&mut device, BYTES));
    check!(hipStreamCreate(&mut stream));
    fill_with_background(device, BYTES);
    let issue_pair = || {
        check!(hipMemsetAsync(device, 0, 4096, stream));
        check!(hipMemsetD32Async(
            device.wrapping_byte_add(8192) as hipDeviceptr_t,
            0x3fe0_0000,
            1024,
            stream
        ));
    };
    issue_pair();
    check!(hipStreamSynchronize(stream));
    (0..256).for_each(|_| issue_pair());
    check!(hipStreamSynchronize(stream));
    check!(hipDeviceSynchronize());

    let mut host = [f32::NAN; BYTES / 4];
    check!(hipMemcpy(host.as_mut_ptr().cast(), device, BYTES, hipMemcpyDeviceToHost));
    assert_all("the first region", &host, 0..1024, 0.0);
    assert_all("the gap", &host, 1024..2048, f32::from_ne_bytes([BACKGROUND; 4]));
    assert_all("the second region", &host, 2048..3072, 1.75);
    check!(hipStreamDestroy(stream));
    check!(hipFree(device));
}
