//! The kernels and variables of own.cu.

use crate::launch;
use crate::support::*;
use cuda_driver_sys::*;
use cuda_hip_tests::check;
use cuda_runtime_sys::*;
use std::ffi::CStr;
use std::ptr::null_mut;

mod library {
    include!(concat!(env!("OUT_DIR"), "/library.rs"));
}

mod fatbin {
    include!(concat!(env!("OUT_DIR"), "/fatbin.rs"));
    pub static IMAGE: &[u8] = include!(concat!(env!("OUT_DIR"), "/fatbin.fatbin.rs"));
}

/// Relocatable code has other names for what is static.
mod linked {
    include!(concat!(env!("OUT_DIR"), "/linked.rs"));
    pub static IMAGE: &[u8] = include!(concat!(env!("OUT_DIR"), "/linked.fatbin.rs"));
}

const WEIGHTS: library::weights::Type = [0.5, 2.0, 3.0, -1.0];

unsafe fn launch_by_address<K: Kernel>(threads: u32, mut arguments: K) {
    arguments.with_pointers(|pointers| {
        check!(cudaLaunchKernel(K::address(), 1.into(), threads.into(), pointers.as_mut_ptr(), 0, null_mut()))
    });
}

pub unsafe fn an_instance_from_a_library() {
    let (numbers, total) = (upload(&[1_i64 << 40, 0, 20, 0, 300, 0, 4000]), upload(&[0_i64]));
    let view = library::View_const_long_long { data: numbers.cast(), stride: 2 };
    launch_by_address(1, library::sum_i64::Arguments::from((7, view, total.cast())));
    verify_and_free(total, &[(1_i64 << 40) + 4327]);
    check!(cudaFree(numbers));
}

pub unsafe fn an_instance_from_a_module() {
    let (module, sum) = load(fatbin::IMAGE, fatbin::sum_f32::NAME);
    let (numbers, total) = (upload(&[1.5_f32, 20.0, 300.0, 4000.0]), upload(&[0.0_f32]));
    let in_ = fatbin::View_const_float { data: numbers.cast(), stride: 1 };
    launch(sum, 1, fatbin::sum_f32::Arguments { skew: 7, in_, out: total.cast() });
    verify_and_free(total, &[4328.5_f32]);
    check!(cudaFree(numbers));
    check!(cuModuleUnload(module));
}

pub unsafe fn a_struct_with_bases() {
    let out = upload(&[0; 3]);
    let ramp =
        library::Ramp { out: out.cast(), count: 2, shift: 300, last: 9, step: 20, ..Default::default() };
    launch_by_address(1, library::fill_ramp::Arguments { first: 1, ramp });
    verify_and_free(out, &[301, 321, 9]);
}

pub unsafe fn variables_of_a_library() {
    use library::{calls, launch_weigh, weigh, weights};

    let (values, size) = (upload(&[2.0_f32; 4]), size_of::<weights::Type>());
    check!(cudaMemcpyToSymbol(weights::address(), WEIGHTS.as_ptr().cast(), size, 0, cudaMemcpyHostToDevice));
    launch_by_address(4, weigh::Arguments { values: values.cast() });
    check!(launch_weigh(values.cast()));
    verify_and_free(values, &[0.5_f32, 8.0, 18.0, 2.0]);
    let mut count: calls::Type = 0;
    check!(cudaMemcpyFromSymbol((&raw mut count).cast(), calls::address(), 4, 0, cudaMemcpyDeviceToHost));
    assert_eq!(count, 8);
}

pub unsafe fn variables_of_a_module() {
    for (image, [kernel, weights, calls], managed) in [
        (fatbin::IMAGE, [fatbin::weigh::NAME, fatbin::weights::NAME, fatbin::calls::NAME], None),
        (
            linked::IMAGE,
            [linked::weigh::NAME, linked::weights::NAME, linked::calls::NAME],
            Some(linked::answer::NAME),
        ),
    ] {
        let (module, weigh) = load(image, kernel);
        let address_of = |name: &CStr| {
            let mut address = 0;
            check!(cuModuleGetGlobal(&mut address, null_mut(), module, name.as_ptr()));
            address
        };
        check!(cuMemcpyHtoD(
            address_of(weights),
            WEIGHTS.as_ptr().cast(),
            size_of::<fatbin::weights::Type>()
        ));
        let values = upload(&[2.0_f32; 4]);
        launch(weigh, 4, fatbin::weigh::Arguments { values: values.cast() });
        verify_and_free(values, &[1.0_f32, 4.0, 6.0, -2.0]);
        verify(address_of(calls) as _, &[4]);
        managed.into_iter().for_each(|answer| verify(address_of(answer) as _, &[42]));
        check!(cuModuleUnload(module));
    }
}

pub unsafe fn a_tensor_map() {
    let (module, load_tile) = load(fatbin::IMAGE, fatbin::load_tile::NAME);
    let (matrix, mut map) = (upload(&ramp(100)), CUtensorMap::default());
    let (sizes, row_bytes, tile, steps) = ([4, COUNT as u64 / 4], [16], [4, 1], [1, 1]);
    check!(cuTensorMapEncodeTiled(
        &mut map,
        CU_TENSOR_MAP_DATA_TYPE_INT32,
        2,
        matrix,
        sizes.as_ptr(),
        row_bytes.as_ptr(),
        tile.as_ptr(),
        steps.as_ptr(),
        CU_TENSOR_MAP_INTERLEAVE_NONE,
        CU_TENSOR_MAP_SWIZZLE_NONE,
        CU_TENSOR_MAP_L2_PROMOTION_NONE,
        CU_TENSOR_MAP_FLOAT_OOB_FILL_NONE
    ));
    let (first, second) = (upload(&[0; 4]), upload(&[0; 4]));
    launch(load_tile, 1, fatbin::load_tile::Arguments { row: 3, map, out: first.cast() });
    launch_by_address(1, library::load_tile::Arguments { row: 5, map, out: second.cast() });
    verify_and_free(first, &[112, 113, 114, 115]);
    verify_and_free(second, &[120, 121, 122, 123]);
    check!(cudaFree(matrix));
    check!(cuModuleUnload(module));
}
