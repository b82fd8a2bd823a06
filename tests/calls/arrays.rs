//! Copies that are described by structs, and textures.

use crate::support::*;
use cuda_driver_sys::*;
use cuda_hip_tests::{assert_same, check};
use cuda_runtime_sys::*;
use std::ptr::{null, null_mut};

/// In through the runtime, and a window out through the driver.
pub unsafe fn pitched_copy() {
    const ROW: usize = 16 * size_of::<i32>();
    let (mut device, mut pitch, mut window) = (null_mut(), 0, [0; 6]);
    check!(cudaMallocPitch(&mut device, &mut pitch, ROW, 16));
    check!(cudaMemcpy2D(device, pitch, ramp(0).as_ptr().cast(), ROW, ROW, 16, cudaMemcpyHostToDevice));
    check!(cuMemcpy2D(&CUDA_MEMCPY2D {
        srcMemoryType: CU_MEMORYTYPE_DEVICE,
        srcDevice: device as CUdeviceptr,
        srcPitch: pitch,
        srcXInBytes: 2 * 4,
        srcY: 5,
        dstMemoryType: CU_MEMORYTYPE_HOST,
        dstHost: window.as_mut_ptr().cast(),
        dstPitch: 3 * 4,
        WidthInBytes: 3 * 4,
        Height: 2,
        ..Default::default()
    }));
    assert_same("the window", &window, &[82, 83, 84, 98, 99, 100]);
    check!(cudaFree(device));
}

pub unsafe fn copy_in_three_dimensions() {
    let (mut host, mut device, mut corner) = (ramp(0), cudaPitchedPtr::default(), [0; 8]);
    let whole = make_cudaExtent(8 * 4, 8, 4);
    check!(cudaMalloc3D(&mut device, whole));
    let from_host = make_cudaPitchedPtr(host.as_mut_ptr().cast(), 8 * 4, 8, 8);
    check!(cudaMemcpy3D(&cudaMemcpy3DParms {
        srcPtr: from_host,
        dstPtr: device,
        extent: whole,
        kind: cudaMemcpyHostToDevice,
        ..Default::default()
    }));
    check!(cudaMemcpy3D(&cudaMemcpy3DParms {
        srcPtr: device,
        srcPos: make_cudaPos(4, 3, 2),
        dstPtr: make_cudaPitchedPtr(corner.as_mut_ptr().cast(), 2 * 4, 2, 2),
        extent: make_cudaExtent(2 * 4, 2, 2),
        kind: cudaMemcpyDeviceToHost,
        ..Default::default()
    }));
    assert_same("the corner", &corner, &[153, 154, 161, 162, 217, 218, 225, 226]);
    check!(cudaFree(device.ptr));
}

/// The kernel samples between texels, so the result shows the filter and the address mode.
pub unsafe fn texture_object() {
    let (module, sample) = load(FATBIN, c"sample");
    let (texels, mut array) = ([0.0_f32, 2.0, 4.0, 6.0, 10.0, 20.0, 30.0, 40.0], null_mut());
    check!(cudaMallocArray(&mut array, &cudaChannelFormatDesc::of::<f32>(), 4, 2, cudaArrayDefault));
    check!(cudaMemcpy2DToArray(array, 0, 0, texels.as_ptr().cast(), 16, 16, 2, cudaMemcpyHostToDevice));
    let mut resource = cudaResourceDesc { resType: cudaResourceTypeArray, ..Default::default() };
    resource.res.array.array = array;
    let description = cudaTextureDesc {
        addressMode: [cudaAddressModeClamp; 3],
        filterMode: cudaFilterModeLinear,
        ..Default::default()
    };
    let (mut texture, out) = (0, upload(&[0.0_f32; 8]));
    check!(cudaCreateTextureObject(&mut texture, &resource, &description, null()));
    check!(cuLaunchKernel(
        sample,
        1,
        1,
        1,
        4,
        2,
        1,
        0,
        null_mut(),
        arguments![texture, out].as_mut_ptr(),
        null_mut()
    ));
    verify_and_free(out, &[1.0_f32, 3.0, 5.0, 6.0, 15.0, 25.0, 35.0, 40.0]);
    check!(cudaDestroyTextureObject(texture));
    check!(cudaFreeArray(array));
    check!(cuModuleUnload(module));
}
