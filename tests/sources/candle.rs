//! The kernels of candle-kernels, whose sources are unchanged and have no header.

use crate::support::*;
use cuda_driver_sys::launch::{Function, Launch};
use cuda_driver_sys::*;
use cuda_hip_tests::check;
use half::{bf16, f16};
use kernels::{affine, binary, cast, fill};
use std::fmt::Debug;
use std::ptr::null;

mod kernels {
    include!(concat!(env!("OUT_DIR"), "/candle.rs"));
}

/// `KERNELS` is made from the compiled code, and has a kernel's name as a literal only if it has no `Arguments`.
pub fn every_kernel_has_its_types() {
    let rust = include_str!(concat!(env!("OUT_DIR"), "/candle.items.rs"));
    let list = rust.split_once("pub const KERNELS").unwrap().1.split_once("];").unwrap().0;
    assert_eq!(list.matches("::NAME,").count(), kernels::KERNELS.len(), "{list}");
    assert!(cfg!(has_kernel = "affine_bf16") && kernels::KERNELS.contains(&affine::Arguments::<bf16>::NAME));
    println!("\nTYPED candle-kernels: {} kernels", kernels::KERNELS.len());
}

/// Runs the kernel that `arguments` is for, given the addresses of `input` and of the output.
unsafe fn expect<K: Kernel, A, B: Copy + Debug + Default + PartialEq>(
    code: &[u8],
    input: [A; 2],
    expected: [B; 2],
    arguments: impl FnOnce(*const A, *mut B) -> K,
) {
    let ((module, _), from, to) = (load(code, K::NAME), upload(&input), upload(&[B::default(); 2]));
    Function::get(module).unwrap().run(&Launch::new(1, 32), arguments(from.cast(), to.cast())).unwrap();
    verify_and_free(to, &expected);
    check!(cuda_runtime_sys::cudaFree(from));
    check!(cuModuleUnload(module));
}

unsafe fn with_one_type<T: Copy + Debug + Default + PartialEq>(number: fn(u8) -> T)
where
    affine::Arguments<T>: Kernel,
    binary::badd::Arguments<T>: Kernel,
    cast::Arguments<T, f32>: Kernel,
    fill::Arguments<T>: Kernel,
{
    let ([one, two, three, four, five, seven], numel, num_dims, info) =
        ([1, 2, 3, 4, 5, 7].map(number), 2, 1, null());
    expect(affine::CODE, [one, two], [five, seven], |inp, out| affine::Arguments {
        numel,
        num_dims,
        info,
        inp,
        out,
        mul: two,
        add: three,
    });
    expect(binary::CODE, [one, two], [two, four], |lhs, out| binary::badd::Arguments {
        numel,
        num_dims,
        dims_and_strides: info,
        lhs,
        rhs: lhs,
        out,
    });
    expect(cast::CODE, [one, two], [1.0_f32, 2.0], |inp, out| cast::Arguments {
        numel,
        num_dims,
        info,
        inp,
        out,
    });
    expect(fill::CODE, [one, two], [seven, seven], |_, buf| fill::Arguments { buf, value: seven, numel });
}

pub unsafe fn one_function_launches_every_type() {
    with_one_type(u8::from);
    with_one_type(u32::from);
    with_one_type(i64::from);
    with_one_type(f32::from);
    with_one_type(f64::from);
    with_one_type(f16::from);
    with_one_type(bf16::from);
}
