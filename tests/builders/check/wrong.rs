//! One mistake in each item.

#![allow(dead_code, clashing_extern_declarations, improper_ctypes)]

pub const BLOCK: u32 = 128;
pub const EPSILON: f32 = 1e-2;
pub const INVENTED: u32 = 1;

#[repr(C)]
pub enum Mode {
    Fast,
    Exact,
}

#[repr(C)]
pub struct Params {
    pub count: i32,
    pub scale: [f32; 4],
}

#[repr(C)]
pub struct Tail {
    pub wide: f64,
    pub count: i32,
}

#[repr(C)]
pub struct Owning {
    pub data: *mut i32,
}

pub struct Loose(u8);

#[repr(C)]
pub struct Array<T>(T);

macro_rules! declare {
    () => {};
}
declare!();

unsafe extern "C" {
    pub static level: f32;
    pub fn launch_scale(values: *mut f32, factor: f64, count: i32) -> i32;
    pub fn loose(values: *const i32, context: u32, count: u32, rounding: u32, all: *mut Loose);
    pub fn by_pointer(values: *mut f64, vectors: *mut [f32; 4]);
    pub fn with_callback(callback: extern "C" fn(i32, i32));
    pub fn takes_owning(owning: Owning);
    pub fn too_few(first: i32);
    pub fn hidden();
    pub fn mangled();
    pub fn invented();
}
