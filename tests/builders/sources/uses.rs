//! Compiles only if the bindings of the two sources have these names and types.

include!(concat!(env!("OUT_DIR"), "/both.rs"));

fn takes<K: sys::Kernel<Parameters = P>, P>() -> usize {
    assert!(KERNELS.contains(&K::NAME), "{:?}", K::NAME);
    K::address() as usize
}

fn main() {
    let mut addresses = vec![
        takes::<scale_f32::Arguments, (*mut f32, f32)>(),
        takes::<scale_f16::Arguments, (*mut sys::__half, sys::__half)>(),
        takes::<scale_u8::Arguments, (*mut u8, u8)>(),
        takes::<fwd::step::Arguments, (Shape, first_Options)>(),
        takes::<bwd::step::Arguments, (Shape, second_Options, *mut f32)>(),
        takes::<first_clear::Arguments, (*mut i32,)>(),
        takes::<second_clear::Arguments, (*mut i32,)>(),
        takes::<hidden::Arguments, (bool, sys::__half2, *mut i32)>(),
        takes::<pick::Arguments, (*mut f32,)>(),
        takes::<pick_count::Arguments, (*mut i32, i32)>(),
        takes::<sqrt::Arguments, (View_float,)>(),
        takes::<blend::Arguments, (blend_, *mut f32)>(),
        takes::<sum_f32::Arguments, (View_const_float, *mut f32)>(),
        takes::<fill_f64::Arguments, (View_double, f64)>(),
        takes::<newer::Arguments, (*mut f32,)>(),
        takes::<nothing::Arguments, ()>(),
    ];
    let variables = [weights::address(), counter::address(), last_shape::address(), tuning::gain::address()];
    addresses.extend(variables.map(|address| address as usize));
    addresses.sort();
    assert!(addresses[0] != 0 && addresses.windows(2).all(|pair| pair[0] != pair[1]), "{addresses:x?}");

    let _: (weights::Type, counter::Type, gain::Type) = ([0.0_f32; 4], 0_u32, 0.0_f64);
    let _: last_shape::Type = Shape { mode: Mode::Multiply, ..Shape::default() };
    let _: unsafe extern "C" fn(*const Shape, *mut i32, stream_t) = launch_first;
    assert_eq!((weights::NAME, scale_f32::NAME), (c"weights", c"scale_f32"));
    assert_eq!((first_BLOCK, second_BLOCK, WARP, TILE, EPSILON, EXTRA), (128, 256, 32, 16, 0.5, 7));
    // With no GPU the launch fails, and the launcher still returns.
    assert_eq!(unsafe { launch_second(std::ptr::null_mut()) }, 256);
    println!("{} kernels", KERNELS.len());
}
