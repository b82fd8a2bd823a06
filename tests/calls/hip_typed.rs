//! Generated kernel arguments, through HIP.

use cuda_hip_tests::typed::{EXPECTED, INPUT};
use cuda_hip_tests::{affine_arguments, assert_same, check};
use hip_runtime_sys::*;
use std::ffi::c_void;
use std::ptr::null_mut;

include!(concat!(env!("OUT_DIR"), "/hip_typed.rs"));

/// Gives `launch` device memory that holds the input, and checks what it leaves there.
unsafe fn expect_of(launch: impl FnOnce(*mut c_void)) {
    let (mut values, mut result) = (null_mut(), [0.0_f32; 4]);
    check!(hipMalloc(&mut values, size_of_val(&INPUT)));
    check!(hipMemcpy(values, INPUT.as_ptr().cast(), size_of_val(&INPUT), hipMemcpyHostToDevice));
    launch(values);
    check!(hipMemcpy(result.as_mut_ptr().cast(), values, size_of_val(&INPUT), hipMemcpyDeviceToHost));
    assert_same("device memory", &result, &EXPECTED);
    check!(hipFree(values));
}

pub unsafe fn from_a_module() {
    static IMAGE: &[u8] = include!(concat!(env!("OUT_DIR"), "/hip_typed.fatbin.rs"));
    expect_of(|values| {
        let (mut module, mut kernel) = (null_mut(), null_mut());
        check!(hipModuleLoadData(&mut module, IMAGE.as_ptr().cast()));
        check!(hipModuleGetFunction(&mut kernel, module, mangled_affine::NAME.as_ptr()));
        let (mut arguments, mut size) =
            (affine_arguments!(mangled_affine, values), mangled_affine::Arguments::SIZE);
        let mut extra = [
            HIP_LAUNCH_PARAM_BUFFER_POINTER,
            (&raw mut arguments).cast(),
            HIP_LAUNCH_PARAM_BUFFER_SIZE,
            (&raw mut size).cast(),
            HIP_LAUNCH_PARAM_END,
        ];
        check!(hipModuleLaunchKernel(
            kernel,
            1,
            1,
            1,
            LANES as u32,
            1,
            1,
            0,
            null_mut(),
            null_mut(),
            extra.as_mut_ptr()
        ));
        check!(hipDeviceSynchronize());
        check!(hipModuleUnload(module));
    });
}

/// On AMD a library of kernels would keep these tests from starting without ROCm.
#[cfg(hip_platform = "nvidia")]
pub unsafe fn by_address() {
    expect_of(|values| {
        let (mut arguments, block) = (affine_arguments!(affine, values), dim3::from(LANES as u32));
        check!(hipLaunchKernel(
            affine::address(),
            1.into(),
            block,
            arguments.pointers().as_mut_ptr(),
            0,
            null_mut()
        ));
    });
}
