//! The spellings that bindgen gives by default.

#[repr(C)]
#[derive(Clone, Copy)]
pub struct Shared {
    pub handle: Shared__bindgen_ty_1,
}

#[repr(C)]
#[derive(Clone, Copy)]
pub union Shared__bindgen_ty_1 {
    pub fd: i32,
    pub win: Shared__bindgen_ty_1__bindgen_ty_1,
}

#[repr(C)]
#[derive(Clone, Copy)]
pub struct Shared__bindgen_ty_1__bindgen_ty_1 {
    pub p: *mut std::ffi::c_void,
}

pub type Mode = u32;
pub const Mode_Fast: Mode = 0;
pub const Mode_Exact: Mode = 1;

pub mod Side {
    pub type Type = i32;
    pub const Right: Type = 1;
}

#[repr(C)]
pub struct Outer {
    pub inner: Outer_Inner,
    pub kind: Outer_Kind,
}

#[repr(C)]
pub struct Outer_Inner {
    pub x: i16,
}

pub type Outer_Kind = u32;
pub const Outer_Kind_Plain: Outer_Kind = 3;

#[repr(C)]
pub struct geo_Point {
    pub x: f32,
    pub y: f32,
}

unsafe extern "C" {
    pub fn take_point(point: geo_Point);
}
