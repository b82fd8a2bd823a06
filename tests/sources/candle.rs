//! The kernels of candle-kernels, whose sources are unchanged and have no header.

use crate::launch;
use crate::support::*;
use cuda_driver_sys::*;
use cuda_hip_tests::check;
use cuda_runtime_sys::{__half, __nv_bfloat16};
use std::ffi::CStr;
use std::ptr::null;

macro_rules! modules {
    ($($name:ident)*) => {
        $(mod $name {
            include!(concat!(env!("OUT_DIR"), "/", stringify!($name), ".rs"));
            pub static PTX: &[u8] = include!(concat!(env!("OUT_DIR"), "/", stringify!($name), ".ptx.rs"));
        })*

        /// Each one's PTX, its list of kernels, and the text of its bindings.
        fn modules() -> Vec<(&'static [u8], &'static [&'static CStr], &'static str)> {
            vec![$(($name::PTX, $name::KERNELS, include_str!(concat!(env!("OUT_DIR"), "/", stringify!($name), ".items.rs")))),*]
        }
    };
}

modules!(affine binary cast conv fill indexing quantized reduce sort ternary unary);

pub fn every_kernel_has_its_types() {
    let mut count = 0;
    for (ptx, kernels, bindings) in modules() {
        assert_eq!(String::from_utf8_lossy(ptx).matches(".entry ").count(), kernels.len());
        for kernel in kernels {
            assert!(bindings.contains(&format!(") = c{kernel:?}")), "{kernel:?} has no `Arguments`");
        }
        count += kernels.len();
    }
    println!("\nTYPED candle-kernels: {count} kernels");
}

/// Runs the kernel that `arguments` is for, given the addresses of `input` and of the output.
unsafe fn expect<K: Kernel, T: Copy + Default>(
    ptx: &[u8],
    input: [T; 2],
    expected: [T; 2],
    arguments: impl FnOnce(*const T, *mut T) -> K::Parameters,
) {
    let ((module, function), from, to) = (load(ptx, K::NAME), upload(&input), upload(&[T::default(); 2]));
    launch(function, 32, K::from(arguments(from.cast(), to.cast())));
    // The half-precision types have no `==`, and none of these types has padding.
    verify_and_free(to, std::slice::from_raw_parts(expected.as_ptr().cast::<u8>(), size_of_val(&expected)));
    check!(cuda_runtime_sys::cudaFree(from));
    check!(cuModuleUnload(module));
}

/// `numbers` are 1, 2, 3 and 4, and then 5 and 7, in the kernels' type.
unsafe fn with_one_type<T, Affine, Add, Fill>([one, two, three, four, five, seven]: [T; 6])
where
    T: Copy + Default,
    Affine: Kernel<Parameters = (usize, usize, *const usize, *const T, *mut T, T, T)>,
    Add: Kernel<Parameters = (usize, usize, *const usize, *const T, *const T, *mut T)>,
    Fill: Kernel<Parameters = (*mut T, T, usize)>,
{
    expect::<Affine, T>(affine::PTX, [one, two], [five, seven], |from, to| {
        (2, 1, null(), from, to, two, three)
    });
    expect::<Add, T>(binary::PTX, [one, two], [two, four], |from, to| (2, 1, null(), from, from, to));
    expect::<Fill, T>(fill::PTX, [one, two], [seven, seven], |_, to| (to, seven, 2));
}

pub unsafe fn one_function_launches_every_type() {
    macro_rules! run {
        ($affine:ident $add:ident $fill:ident, $numbers:expr) => {
            with_one_type::<_, affine::$affine::Arguments, binary::$add::Arguments, fill::$fill::Arguments>(
                $numbers,
            )
        };
    }
    let numbers = [1_u8, 2, 3, 4, 5, 7];
    run!(affine_u8 badd_u8 fill_u8, numbers);
    run!(affine_u32 badd_u32 fill_u32, numbers.map(u32::from));
    run!(affine_i64 badd_i64 fill_i64, numbers.map(i64::from));
    run!(affine_f32 badd_f32 fill_f32, numbers.map(f32::from));
    run!(affine_f64 badd_f64 fill_f64, numbers.map(f64::from));
    run!(affine_f16 badd_f16 fill_f16, [0x3c00, 0x4000, 0x4200, 0x4400, 0x4500, 0x4700].map(|__x| __half { __x }));
    let bfloat = |number| __nv_bfloat16 { __x: (f32::from(number).to_bits() >> 16) as u16 };
    run!(affine_bf16 badd_bf16 fill_bf16, numbers.map(bfloat));
}
