//! Bindings to sample.h with one fault of each kind. faulty.names lists them.

#![allow(nonstandard_style, dead_code)]

pub const SAMPLE_RIGHT: u32 = 16;
/// The wrong sign.
pub const SAMPLE_ALL: i32 = -1;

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

/// The right layout, but passed in the wrong registers.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct SamplePair {
    pub x: u32,
    pub y: u32,
}

unsafe extern "C" {
    /// The old symbol, which links without complaint.
    pub fn sampleAlloc() -> i32;
    pub fn sampleAlloc_v2() -> i32;
    pub fn sampleCopy(pair: SamplePair) -> i32;
}

/// Lacks the variant of `sampleCopy`.
pub mod per_thread {
    pub use super::*;
}
