//! Right declarations of real.cu, apart from those in `wrong`.

#![allow(warnings)]

mod deep;
#[path = "generated.rs"]
pub mod sys;
pub mod wrong;

pub use deep::*;
use helpers::{Length, helper};
use std::ffi::c_void;
use std::marker::{PhantomData, PhantomPinned};
use std::sync::atomic::AtomicU32;

mod helpers {
    pub use usize as Length;
    pub fn helper() {}
    trait Private {}
    struct NotForC(Box<dyn Private>);
}

pub const NOTHING: *mut c_void = std::ptr::null_mut();
pub type query = Option<unsafe extern "C" fn(i32) -> i32>;

#[repr(C)]
pub struct Ctx {
    _data: (),
    _marker: PhantomData<(*mut u8, PhantomPinned)>,
}

#[repr(C)]
pub struct Session {
    private: [u8; 0],
}

#[repr(C)]
pub struct Buffer {
    start: *mut c_void,
    length: Length,
}

#[cfg(unix)]
#[repr(C)]
struct Mixed {
    c: i8,
    _padding: [u8; 3],
    n: i32,
}

#[cfg(not(unix))]
#[repr(C)]
pub struct Mixed {
    other: f64,
}

#[cfg_attr(unix, repr(C))]
pub struct After {
    pub first: i32,
    pub second: f32,
}

impl After {
    #[unsafe(no_mangle)]
    extern "C" fn method(&mut self, x: f32) {}
}

#[cfg_attr(unix, unsafe(no_mangle))]
extern "C" fn exported(n: i32) {}

#[repr(C)]
struct Rows {
    m: [f32; 6],
    cube: [[f32; 6]; 2],
}

#[repr(C)]
struct Extent {
    width: i32,
    height: i32,
}

#[repr(i32)]
pub enum Level {
    Low,
    High,
}

unsafe extern "C" {
    fn set_flag(on: bool, others: *const bool, level: Level);
    fn extend(size: Extent, area: Extent);
    fn copy_to(to: *mut c_void, next: *mut *mut c_void, from: u64, tag: *const u8);
    fn fill(height: i32, cols: i32);
    fn open_all(context: *mut Ctx, session: *mut Session);
    safe fn wide(n: u128) -> i128;
    fn count_up(plain: &AtomicU32, atomic: &AtomicU32);
    fn ask(question: query);
    fn defined_later(n: i32) -> i32;
    fn on_both(n: i32) -> i32;
    fn trailing(n: i32) -> f32;
    fn take_mixed(mixed: Mixed);
    fn take_steady(steady: *mut Steady);
    #[link_name = "real_name"]
    fn renamed(n: i32);
    #[cfg(not(test))]
    fn released(n: i32);
}

#[cfg(test)]
#[unsafe(no_mangle)]
extern "C" fn released(mock: f64) {}

pub fn with_bodies() {
    #[repr(C)]
    struct Local {
        n: i32,
    }
    struct Unrelated;
    unsafe extern "C" {
        fn take_local(local: *mut Local);
    }
    #[cfg(any())]
    {
        unsafe extern "C" {
            fn configured_out();
        }
    }
    let _ = || {
        unsafe extern "C" {
            fn nested(n: i32);
        }
    };
}
