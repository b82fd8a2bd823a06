//! One mistake in each item.

#[repr(C)]
pub struct Span {
    pub start: *mut u8,
}

#[repr(C)]
pub struct Varying {
    pub value: f32,
}

pub const Mode_Exact: u32 = 2;

#[repr(C)]
pub struct Tag {
    _address: u8,
}

#[repr(C, align(8))]
pub struct Gap {
    a: f32,
    _padding: [u8; 4],
    b: f32,
}

#[repr(C)]
pub struct Holder {
    tag: Tag,
    x: f32,
}

#[repr(C, align(4))]
pub struct Bits {
    _bitfield_1: [u8; 4],
}

impl Bits {
    pub fn dx(&self) -> i32 {
        (self._bitfield_1[0] & 15).into()
    }

    pub fn set_dx(&mut self, value: i32) {
        self._bitfield_1[0] |= value as u8 & 15;
    }
}

#[repr(C)]
pub struct Aligned {
    c: i8,
    n: i32,
}

#[repr(C)]
pub struct Whole {
    n: [i32; 4],
}

#[repr(C)]
pub struct Tight {
    c: i8,
    n: i32,
}

#[repr(C)]
pub struct Matrix {
    m: [[f32; 3]; 2],
}

#[repr(C)]
pub struct Points {
    each: [[f32; 4]; 3],
}

#[repr(C)]
pub struct Flags {
    on: bool,
}

#[repr(C)]
pub struct Shape {
    height: i32,
    width: i32,
}

#[unsafe(no_mangle)]
extern "C" fn told_flag(on: bool) {}

unsafe extern "C" {
    fn get_flag(on: *mut bool);
    fn flag() -> bool;
    fn get_level() -> super::Level;
    fn resize(size: Shape);
    fn reshape(area: Shape);
    fn copy(p: *mut f32, n: usize);
    fn gather(at: *const u8);
    fn tile(cols: i32, rows: i32);
    fn only_inline(n: i32) -> i32;
    fn on_device(n: i32) -> i32;
    static weights: [f32; 4];
    fn take_tag(tag: Tag, n: i32);
    fn take_gap(gap: Gap);
    fn take_holder(holder: Holder);
}

#[cfg(not(test))]
pub mod released {
    #[repr(C)]
    pub struct Local {
        pub n: f32,
    }
}

#[cfg_attr(unix, unsafe(export_name = "fill"))]
extern "C" fn exported_fill(rows: f32, cols: i32) {}

impl Span {
    #[unsafe(no_mangle)]
    extern "C" fn ask(question: f32) {}
}

const _: () = {
    unsafe extern "C" {
        fn nested(n: f32);
    }
};

macro_rules! declare {
    ($($any:tt)*) => {};
}

fn body() {
    declare!(
        extern "C" {}
    );
}
