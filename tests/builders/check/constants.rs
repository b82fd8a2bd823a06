//! Right constants of constants.cu. The test changes each seven to make a wrong neighbour.

#![allow(warnings)]

use cuda_runtime_sys::{dim3, float2};
use field::Padded;
use std::ffi::c_char;
use std::mem::MaybeUninit;

#[repr(C)]
pub union Word {
    pub whole: i32,
    pub real: f32,
}

#[repr(C)]
pub union Number {
    pub small: u8,
    pub large: i64,
}

#[repr(C)]
pub struct Tagged {
    pub tag: i32,
    pub __bindgen_anon_1: Tagged__bindgen_ty_1,
}

#[repr(C)]
pub union Tagged__bindgen_ty_1 {
    pub letter: c_char,
    pub code: i32,
}

#[repr(C)]
pub struct Shape {
    pub block: dim3,
    pub scale: float2,
}

#[repr(C)]
pub struct Named {
    pub name: *const c_char,
    pub id: i32,
}

#[repr(C)]
pub struct Partly {
    pub known: i32,
    pub later: MaybeUninit<i32>,
}

#[repr(transparent)]
pub struct Slot(MaybeUninit<i32>);

pub const WHOLE: Word = Word { whole: 7 };
pub const SHAPE: Shape = Shape { block: dim3 { x: 1, y: 7, z: 1 }, scale: float2 { x: 2.0, y: 3.0 } };
pub const SHAPE_LIST: [Shape; 1] =
    [Shape { block: dim3 { x: 1, y: 1, z: 1 }, scale: float2 { x: 2.0, y: 7.0 } }];
pub const NAMELESS: Named = Named { name: std::ptr::null(), id: 7 };

// These leave bytes unset, or point to no whole string.
pub const SMALL: Number = Number { small: 1 };
pub const NESTED: Tagged = Tagged { tag: 1, __bindgen_anon_1: Tagged__bindgen_ty_1 { letter: b'a' as _ } };
pub const UNSET: Partly = Partly { known: 1, later: MaybeUninit::uninit() };
pub const UNSET_LIST: [MaybeUninit<i32>; 2] = [MaybeUninit::uninit(); 2];
pub const UNSET_NUMBER: Slot = Slot(MaybeUninit::uninit());
pub const FOREIGN: Padded = Padded { 0: 1, 1: 2 };
pub const UNENDED: Named = Named { name: "name".as_ptr().cast(), id: 1 };
pub const WILD: Named = Named { name: 0x1000 as _, id: 1 };
