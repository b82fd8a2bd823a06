// What every trial program starts with. It is compiled by the test, with the bindings beside it.

#![allow(warnings)]

mod bindings {
    pub use cuda_hip_support::field_types::*;
    use cuda_hip_support::{
        accessors, bit_fields, enumeration, layout, linked_function as function, union_debug, zeroed_default,
    };
    include!("bindings.rs");
}

/// A pointer to a field. Method lookup tries `Wrapped` first, so the wrapper of a misaligned field is taken off.
macro_rules! field {
    ($record:expr, $name:ident) => {
        (&raw mut (*$record).$name).unwrapped()
    };
}

trait Wrapped<T> {
    fn unwrapped(self) -> *mut T;
}

impl<T: Copy> Wrapped<T> for *mut bindings::__Unaligned<T> {
    fn unwrapped(self) -> *mut T {
        self.cast()
    }
}

trait Plain<T> {
    fn unwrapped(self) -> *mut T;
}

impl<T> Plain<T> for &*mut T {
    fn unwrapped(self) -> *mut T {
        *self
    }
}

trait Pipe: Sized {
    fn pipe(self, test: impl FnOnce(Self) -> bool) -> bool {
        test(self)
    }
}

impl<T> Pipe for T {}

fn element<T, const LENGTH: usize>(array: *mut [T; LENGTH], index: usize) -> *mut T {
    assert!(index < LENGTH);
    array.cast::<T>().wrapping_add(index)
}

/// The name is out before the verdict, so that a crash shows where it was.
fn require(name: &str, holds: impl FnOnce() -> bool) {
    print!("{name} ");
    std::io::Write::flush(&mut std::io::stdout()).unwrap();
    println!("{}", if holds() { "right" } else { "wrong" });
}
