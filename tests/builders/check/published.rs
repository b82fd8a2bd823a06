//! Right declarations of published.cu. The test makes each wrong neighbour by changing one place.

#![allow(warnings)]

use field::{Extension, Felt};
use std::ffi::c_char;
use std::marker::PhantomData;
use std::mem::ManuallyDrop;

type Digest = [Felt; 8];

#[repr(C)]
pub struct geo_Tile<T, const N: usize> {
    cells: [T; N],
}

#[repr(C)]
pub struct View<'a, T: Copy> {
    pub data: *mut T,
    pub len: i32,
    _lifetime: PhantomData<&'a T>,
}

#[repr(C)]
struct Node<T>
where
    T: Copy + 'static,
{
    next: *mut Node<T>,
    view: View<'static, T>,
}

#[repr(C)]
pub struct Tagged<T> {
    pub value: T,
    pub tag: c_char,
    pub spare: c_char,
}

#[repr(C)]
pub struct Shifty<T> {
    pub first: T,
    pub second: T,
}

#[repr(C)]
pub struct Holder {
    pub cells: View<'static, Felt>,
}

#[repr(C)]
pub struct Restricted {
    pub x: *const f32,
    pub y: *mut f32,
}

#[repr(C)]
pub struct Forward {
    pub _address: u8,
}

#[repr(C)]
pub struct Base {
    pub id: i32,
}

#[repr(C)]
pub struct geo_Other {
    pub weight: f64,
}

#[repr(C)]
pub struct Derived {
    pub _base: Base,
    pub _base_1: geo_Other,
    pub own: c_char,
}

#[repr(C)]
pub struct Inner {
    pub x: f32,
}

#[repr(C)]
pub union Either {
    pub inner: ManuallyDrop<Inner>,
    pub __bindgen_anon_1: ManuallyDrop<Either__bindgen_ty_1>,
}

#[repr(C)]
pub struct Either__bindgen_ty_1 {
    pub low: i16,
    pub high: i16,
}

#[repr(C)]
pub struct measure {
    pub bytes: i32,
}

#[repr(C)]
pub struct Secret {
    pub key: i64,
    pub count: i32,
    pub flag: c_char,
    pub callback: Option<unsafe extern "C" fn(i32)>,
}

#[repr(transparent)]
pub struct Level(pub u32);

#[repr(C, align(4))]
pub struct Bits {
    pub _bitfield_1: [u8; 1],
}

impl Bits {
    pub fn set_level(&mut self, level: Level) {
        self._bitfield_1[0] = unsafe { std::mem::transmute::<_, u32>(level) } as u8 & 3;
    }
}

pub const NONE: *const usize = std::ptr::null();
pub const GREETING: &[u8; 6] = b"hello\0";

#[cfg(unix)]
pub use self::First as Second;
#[cfg(not(unix))]
pub use self::Second as First;
#[cfg(unix)]
pub use std::ffi::c_int as First;
#[cfg(not(unix))]
pub use std::ffi::c_int as Second;

unsafe extern "C" {
    fn fold(input: *const Felt, by: Extension<Felt>, out: *mut Extension<Felt>, root: *mut Digest);
    fn grow(values: *mut Felt, first: Felt);
    fn look<'a>(view: View<'a, f32>, list: *const Node<f64>, tile: *mut geo_Tile<i16, 3>);
    fn tag(tagged: *mut Tagged<i32>);
    fn measure(result: *mut measure, forward: *mut Forward) -> i32;
    fn consume(base: *mut Base);
    fn abs(number: i32) -> i32;
    fn sqrt(number: f64) -> f64;
    fn memchr(bytes: *const std::ffi::c_void, byte: i32, len: usize) -> *mut std::ffi::c_void;
    fn strstr(text: *const c_char, part: *const c_char) -> *mut c_char;
    fn strchr(text: *const c_char, character: i32) -> *mut c_char;
}
