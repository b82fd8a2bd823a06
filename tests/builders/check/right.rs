//! What existing crates commonly write. Only `exact(true)` refuses any of it.

#![allow(dead_code)]

use super::Count;
use std::ffi::{c_char, c_void};

pub const BLOCK: usize = 256;
const EPSILON: f32 = 1e-3;
pub const LIMIT: f64 = 2.5;

#[repr(u8)]
pub enum Mode {
    Fast,
    Exact = 7,
}

#[repr(C)]
pub struct Triple {
    values: [f32; 3],
}

#[repr(C)]
struct Loose {
    position: [f32; 3],
    r#type: i32,
    name: *mut c_char,
    triple: Triple,
    _padding: [u8; 4],
}

#[repr(C)]
pub struct Built {
    pub wide: f64,
    pub count: Count,
}

#[repr(C)]
pub union Either {
    pub whole: i32,
    pub real: f32,
}

pub struct NotForC(Vec<u8>);

unsafe extern "C" {
    static mut level: i32;
    fn loose(values: *mut c_void, context: usize, count: i32, rounding: i32, all: &mut Loose);
    pub fn in_namespace(mode: Mode);
    #[link_name = "launch_scale"]
    pub fn launch_scale(values: *mut f32, factor: f32, count: Count) -> i32;
    #[cfg(any())]
    pub fn configured_out();
}
