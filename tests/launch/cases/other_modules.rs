//! Modules that are not the one that the Rust was generated for. Only NVIDIA's driver can tell.

use super::old::*;
use super::sys::launch::{Function, Variable};
use crate::support::*;
use cuda_hip_tests::Case;
use cuda_hip_tests::Need::Probe;

pub fn all() -> Vec<Case> {
    crate::cases_of_this_module! { [crate::GPU, Probe(why_the_driver_cannot_tell)] => another_build_is_refused }
}

pub fn why_the_driver_cannot_tell() -> Option<String> {
    let mut version = 0;
    unsafe { cuda_hip_tests::check!(cuda_driver_sys::cuDriverGetVersion(&mut version)) };
    (version < 12040).then(|| "needs a driver for CUDA 12.4".into())
}

unsafe fn another_build_is_refused() {
    refuses_what_changed(super::CHANGED);
    assert_fails(
        Function::<gone::Arguments>::get(loaded(super::CHANGED)),
        "gone",
        "has nothing of that name",
    );
}

pub unsafe fn refuses_what_changed(image: &[u8]) {
    let module = loaded(image);
    assert_fails(
        Function::<wider::Arguments>::get(module),
        "wider",
        "parameter 2 has 16 bytes in the module and 8 in Rust",
    );
    assert_fails(
        Function::<moved::Arguments>::get(module),
        "moved",
        "parameter 2 is at offset 8 in the module and 4 in Rust",
    );
    assert_fails(
        Function::<more::Arguments>::get(module),
        "more",
        "2 parameters in the module and 1 in Rust",
    );
    assert_fails(
        Function::<fewer::Arguments>::get(module),
        "fewer",
        "1 parameters in the module and 2 in Rust",
    );
    assert_fails(Variable::<range::Symbol>::get(module), "range", "it has 16 bytes on the GPU and 8 in Rust");
    // This has the parameters that Rust expects of `fewer`.
    let same = Function::<same::Arguments>::get(module).unwrap();
    assert_fails(
        Function::<fewer::Arguments>::from_raw(same.raw()),
        "fewer",
        "the function is another kernel",
    );
}
