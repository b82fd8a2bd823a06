//! Bindings to sample.h with one fault of each kind. faults.txt is what the check must say of them.

#![allow(nonstandard_style, dead_code)]

pub use std::ffi::*;

pub const SAMPLE_RIGHT: u32 = 16;
/// The wrong sign.
pub const SAMPLE_ALL: i32 = -1;
/// The right value, in too few bytes.
pub const SAMPLE_NARROW: i8 = 64;
/// C's own type, where the rule for flags asks for the unsigned one.
pub const SAMPLE_SIGNED_FLAG: i32 = 2;
pub const SAMPLE_NEXT: u32 = 4;
pub const SAMPLE_EPSILON: f64 = 1e-4;
pub const SAMPLE_NAME: &CStr = c"simple";

/// Leaked from the C library.
pub type size_t = usize;

/// Under-aligned.
#[repr(C)]
pub struct SampleAligned {
    pub x: f32,
    pub y: f32,
    pub z: f32,
    pub w: f32,
}

/// The wrong order.
#[repr(C)]
pub struct SampleSwapped {
    pub second: i32,
    pub first: i32,
}

/// The right layout, but integers, which are also passed in the wrong registers.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct SamplePair {
    pub x: u32,
    pub y: u32,
}

/// The right size, with padding in place of the last field.
#[repr(C)]
pub struct SampleShort {
    pub wide: f64,
    pub count: i32,
    pub __bindgen_padding_0: i32,
}

pub const fn make_SampleShort(wide: f64, count: i32) -> SampleShort {
    SampleShort { wide, count, __bindgen_padding_0: 0 }
}

/// One byte in C.
#[repr(transparent)]
pub struct SampleSmall(pub u32);
pub const SAMPLE_SMALL: SampleSmall = SampleSmall(1);

pub type SampleAddress = f64;
pub type SampleCallback = Option<unsafe extern "C" fn(status: f64, data: *mut c_void) -> u8>;

unsafe extern "C" {
    pub static mut sampleLevel: u32;

    /// The old symbol, which links without complaint.
    pub fn sampleAlloc() -> i32;
    pub fn sampleAlloc_v2() -> i32;
    pub fn sampleCopy(pair: SamplePair) -> i32;
    pub fn sampleCount(first: i32) -> i32;
    pub fn sampleOrder(scale: f32, count: i32) -> i32;
    pub fn sampleResult() -> f32;
    pub fn sampleConst(values: *mut i32) -> i32;
    pub fn sampleLog(format: *const c_char) -> i32;
    pub fn sampleNotify(callback: Option<unsafe extern "C" fn(bytes: u32)>) -> i32;
}

unsafe extern "Rust" {
    pub fn sampleConvention() -> i32;
}

/// Lacks the variant of `sampleCopy`.
pub mod per_thread {
    pub use super::*;
}
