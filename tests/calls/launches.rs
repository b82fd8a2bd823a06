//! Each form of module, and each way of passing a kernel its arguments.

use crate::support::*;
use cuda_driver_sys::*;
use cuda_hip_tests::check;
use cuda_runtime_sys::*;
use std::ffi::c_void;
use std::ptr::null_mut;

pub unsafe fn module_from_ptx() {
    add_with(PTX);
}

pub unsafe fn module_from_cubin() {
    add_with(CUBIN);
}

pub unsafe fn module_from_fatbin() {
    add_with(FATBIN);
}

pub unsafe fn kernel_that_launches_a_kernel() {
    for image in NESTED {
        let ((module, parent), values, count) = (load(image, c"parent"), upload(&ramp(0)), COUNT as i32);
        check!(cuLaunchKernel(
            parent,
            1,
            1,
            1,
            1,
            1,
            1,
            0,
            null_mut(),
            arguments![values, count].as_mut_ptr(),
            null_mut()
        ));
        verify_and_free(values, &ramp(1));
        check!(cuModuleUnload(module));
    }
}

pub unsafe fn arguments_in_the_extra_buffer() {
    #[repr(C)]
    struct Arguments(*mut c_void, i32, i32);

    let (module, add) = load(FATBIN, c"add");
    let (mut buffer, mut size) = (Arguments(upload(&ramp(0)), COUNT as i32, 5), size_of::<Arguments>());
    let mut extra = [
        CU_LAUNCH_PARAM_BUFFER_POINTER,
        (&raw mut buffer).cast(),
        CU_LAUNCH_PARAM_BUFFER_SIZE,
        (&raw mut size).cast(),
        CU_LAUNCH_PARAM_END,
    ];
    check!(cuLaunchKernel(add, 4, 1, 1, 64, 1, 1, 0, null_mut(), null_mut(), extra.as_mut_ptr()));
    verify_and_free(buffer.0, &ramp(5));
    check!(cuModuleUnload(module));
}

pub unsafe fn attributes_of_launch_kernel_ex() {
    let (module, cluster_rank) = load(FATBIN, c"cluster_rank");
    let ranks = upload(&[-1; 8]);
    // Two, so that the distance between them matters.
    let mut attributes = [CUlaunchAttribute::default(); 2];
    attributes[0].id = CU_LAUNCH_ATTRIBUTE_PRIORITY;
    attributes[1].id = CU_LAUNCH_ATTRIBUTE_CLUSTER_DIMENSION;
    attributes[1].value.clusterDim.x = 4;
    attributes[1].value.clusterDim.y = 1;
    attributes[1].value.clusterDim.z = 1;
    let configuration = CUlaunchConfig {
        gridDimX: 8,
        gridDimY: 1,
        gridDimZ: 1,
        blockDimX: 1,
        blockDimY: 1,
        blockDimZ: 1,
        attrs: attributes.as_mut_ptr(),
        numAttrs: 2,
        ..Default::default()
    };
    check!(cuLaunchKernelEx(&configuration, cluster_rank, arguments![ranks].as_mut_ptr(), null_mut()));
    verify_and_free(ranks, &[0, 1, 2, 3, 0, 1, 2, 3]);
    check!(cuModuleUnload(module));
}

pub unsafe fn struct_of_vectors_by_value() {
    #[repr(C)]
    struct Mixed(i8, float4, i16, double2);

    let (module, unpack) = load(FATBIN, c"unpack");
    let (before, mixed) = (1_i8, Mixed(2, make_float4(3.5, 4.5, 5.5, 6.5), 7, make_double2(8.25, 9.25)));
    let out = upload(&[0.0_f64; 9]);
    check!(cuLaunchKernel(
        unpack,
        1,
        1,
        1,
        1,
        1,
        1,
        0,
        null_mut(),
        arguments![before, mixed, out].as_mut_ptr(),
        null_mut()
    ));
    verify_and_free(out, &[1.0_f64, 2.0, 3.5, 4.5, 5.5, 6.5, 7.0, 8.25, 9.25]);
    check!(cuModuleUnload(module));
}

#[cfg(cuda_at_least = "12.0")]
pub unsafe fn tensor_map_by_value() {
    let (module, load_tile) = load(FATBIN, c"load_tile");
    let (matrix, out, mut map) = (upload(&ramp(0)), upload(&[0; 64]), CUtensorMap::default());
    check!(cuTensorMapEncodeTiled(
        &mut map,
        CU_TENSOR_MAP_DATA_TYPE_INT32,
        2,
        matrix,
        [16, 16].as_ptr(),
        [16 * 4].as_ptr(),
        [8, 8].as_ptr(),
        [1, 1].as_ptr(),
        CU_TENSOR_MAP_INTERLEAVE_NONE,
        CU_TENSOR_MAP_SWIZZLE_NONE,
        CU_TENSOR_MAP_L2_PROMOTION_NONE,
        CU_TENSOR_MAP_FLOAT_OOB_FILL_NONE,
    ));
    let (x, y) = (4, 3);
    check!(cuLaunchKernel(
        load_tile,
        1,
        1,
        1,
        1,
        1,
        1,
        0,
        null_mut(),
        arguments![x, map, y, out].as_mut_ptr(),
        null_mut()
    ));
    let tile: Vec<i32> = (0..64).map(|i| (y + i / 8) * 16 + x + i % 8).collect();
    verify_and_free(out, &tile);
    check!(cudaFree(matrix));
    check!(cuModuleUnload(module));
}

pub unsafe fn function_from_get_proc_address() {
    macro_rules! find {
        ($function:path, $flags:expr) => {{
            let (name, mut address, flags) = (c"cuMemsetD32".as_ptr(), null_mut(), $flags.0.into());
            #[cfg(cuda_at_least = "12.0")]
            check!($function(name, &mut address, 11080, flags, null_mut()));
            #[cfg(not(cuda_at_least = "12.0"))]
            check!($function(name, &mut address, 11080, flags));
            address
        }};
    }

    enter_context();
    let legacy = find!(cuGetProcAddress, CU_GET_PROC_ADDRESS_DEFAULT);
    let per_thread = find!(cuda_driver_sys::per_thread::cuGetProcAddress, CU_GET_PROC_ADDRESS_DEFAULT);
    assert_ne!(legacy, per_thread);
    assert_eq!(per_thread, find!(cuGetProcAddress, CU_GET_PROC_ADDRESS_PER_THREAD_DEFAULT_STREAM));

    let memset: unsafe extern "C" fn(CUdeviceptr, u32, usize) -> CUresult = std::mem::transmute(legacy);
    let values = upload(&ramp(0));
    check!(memset(values as CUdeviceptr, 42, COUNT));
    verify_and_free(values, &[42; COUNT]);
}
