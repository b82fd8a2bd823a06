//! OpenGL interop with a real context: what one side writes, the other reads back.

use crate::egl::{self, gl};
use crate::support::*;
use cuda_driver_sys::*;
use cuda_hip_tests::{assert_same, check};
use cuda_runtime_sys::*;
use std::ffi::c_void;
use std::ptr::null_mut;

const ARRAY_BUFFER: u32 = 0x8892;
const DYNAMIC_COPY: u32 = 0x88EA;
const TEXTURE_2D: u32 = 0x0DE1;
const R32I: u32 = 0x8235;
const RED_INTEGER: u32 = 0x8D94;
const INT: u32 = 0x1404;
/// A texture of this width and height has `COUNT` elements.
const SIDE: usize = COUNT.isqrt();
const ROW: usize = BYTES / SIDE;

/// OpenGL fills a buffer, `exchange` must read that and write `ramp(500)`, and OpenGL must read that.
unsafe fn with_buffer(exchange: impl FnOnce(u32) -> Vec<i32>) {
    enter_context();
    let (_context, mut buffer, mut seen) = (egl::Context::new().unwrap(), 0_u32, vec![0; COUNT]);
    gl!(glGenBuffers(1 => i32, &mut buffer => *mut u32));
    gl!(glBindBuffer(ARRAY_BUFFER => u32, buffer => u32));
    gl!(glBufferData(ARRAY_BUFFER => u32, BYTES => usize, ramp(7).as_ptr() => *const i32, DYNAMIC_COPY => u32));
    assert_same("OpenGL's buffer, read by CUDA", &exchange(buffer), &ramp(7));
    gl!(glGetBufferSubData(ARRAY_BUFFER => u32, 0 => usize, BYTES => usize, seen.as_mut_ptr() => *mut i32));
    assert_same("CUDA's values, read by OpenGL", &seen, &ramp(500));
}

/// The same, with a texture.
unsafe fn with_texture(exchange: impl FnOnce(u32) -> Vec<i32>) {
    enter_context();
    let (_context, mut texture, mut seen) = (egl::Context::new().unwrap(), 0_u32, vec![0; COUNT]);
    let side = SIDE as i32;
    gl!(glGenTextures(1 => i32, &mut texture => *mut u32));
    gl!(glBindTexture(TEXTURE_2D => u32, texture => u32));
    gl!(glTexStorage2D(TEXTURE_2D => u32, 1 => i32, R32I => u32, side => i32, side => i32));
    gl!(glTexSubImage2D(
        TEXTURE_2D => u32, 0 => i32, 0 => i32, 0 => i32, side => i32, side => i32,
        RED_INTEGER => u32, INT => u32, ramp(7).as_ptr() => *const i32
    ));
    assert_same("OpenGL's texture, read by CUDA", &exchange(texture), &ramp(7));
    gl!(glGetTexImage(TEXTURE_2D => u32, 0 => i32, RED_INTEGER => u32, INT => u32, seen.as_mut_ptr() => *mut i32));
    assert_same("CUDA's values, read by OpenGL", &seen, &ramp(500));
}

/// Runs `copy` while the resource is mapped. It gets memory to read into, and the values to write.
unsafe fn mapped_by_driver(
    mut resource: CUgraphicsResource,
    copy: impl FnOnce(*mut c_void, *const c_void),
) -> Vec<i32> {
    let mut seen = vec![0; COUNT];
    check!(cuGraphicsMapResources(1, &mut resource, null_mut()));
    copy(seen.as_mut_ptr().cast(), ramp(500).as_ptr().cast());
    check!(cuGraphicsUnmapResources(1, &mut resource, null_mut()));
    check!(cuGraphicsUnregisterResource(resource));
    seen
}

unsafe fn mapped_by_runtime(
    mut resource: cudaGraphicsResource_t,
    copy: impl FnOnce(*mut c_void, *const c_void),
) -> Vec<i32> {
    let mut seen = vec![0; COUNT];
    check!(cudaGraphicsMapResources(1, &mut resource, null_mut()));
    copy(seen.as_mut_ptr().cast(), ramp(500).as_ptr().cast());
    check!(cudaGraphicsUnmapResources(1, &mut resource, null_mut()));
    check!(cudaGraphicsUnregisterResource(resource));
    seen
}

pub unsafe fn buffer_by_the_driver() {
    with_buffer(|buffer| {
        let (mut resource, mut memory, mut size) = (null_mut(), 0, 0);
        check!(cuGraphicsGLRegisterBuffer(&mut resource, buffer, CU_GRAPHICS_REGISTER_FLAGS_NONE.into()));
        mapped_by_driver(resource, |seen, values| {
            check!(cuGraphicsResourceGetMappedPointer(&mut memory, &mut size, resource));
            assert_eq!(size, BYTES);
            check!(cuMemcpyDtoH(seen, memory, BYTES));
            check!(cuMemcpyHtoD(memory, values, BYTES));
        })
    });
}

pub unsafe fn buffer_by_the_runtime() {
    with_buffer(|buffer| {
        let (mut resource, mut memory, mut size) = (null_mut(), null_mut(), 0);
        check!(cudaGraphicsGLRegisterBuffer(&mut resource, buffer, cudaGraphicsRegisterFlagsNone.into()));
        mapped_by_runtime(resource, |seen, values| {
            check!(cudaGraphicsResourceGetMappedPointer(&mut memory, &mut size, resource));
            assert_eq!(size, BYTES);
            check!(cudaMemcpy(seen, memory, BYTES, cudaMemcpyDeviceToHost));
            check!(cudaMemcpy(memory, values, BYTES, cudaMemcpyHostToDevice));
        })
    });
}

pub unsafe fn texture_by_the_driver() {
    with_texture(|texture| {
        let (mut resource, mut array) = (null_mut(), null_mut());
        check!(cuGraphicsGLRegisterImage(
            &mut resource,
            texture,
            TEXTURE_2D,
            CU_GRAPHICS_REGISTER_FLAGS_NONE.into()
        ));
        mapped_by_driver(resource, |seen, values| {
            check!(cuGraphicsSubResourceGetMappedArray(&mut array, resource, 0, 0));
            let whole = CUDA_MEMCPY2D {
                WidthInBytes: ROW,
                Height: SIDE,
                srcPitch: ROW,
                dstPitch: ROW,
                ..Default::default()
            };
            let (host, device) = (CU_MEMORYTYPE_HOST, CU_MEMORYTYPE_ARRAY);
            check!(cuMemcpy2D(&CUDA_MEMCPY2D {
                srcMemoryType: device,
                srcArray: array,
                dstMemoryType: host,
                dstHost: seen,
                ..whole
            }));
            check!(cuMemcpy2D(&CUDA_MEMCPY2D {
                srcMemoryType: host,
                srcHost: values,
                dstMemoryType: device,
                dstArray: array,
                ..whole
            }));
        })
    });
}

pub unsafe fn texture_by_the_runtime() {
    with_texture(|texture| {
        let (mut resource, mut array) = (null_mut(), null_mut());
        check!(cudaGraphicsGLRegisterImage(
            &mut resource,
            texture,
            TEXTURE_2D,
            cudaGraphicsRegisterFlagsNone.into()
        ));
        mapped_by_runtime(resource, |seen, values| {
            check!(cudaGraphicsSubResourceGetMappedArray(&mut array, resource, 0, 0));
            check!(cudaMemcpy2DFromArray(seen, ROW, array, 0, 0, ROW, SIDE, cudaMemcpyDeviceToHost));
            check!(cudaMemcpy2DToArray(array, 0, 0, values, ROW, ROW, SIDE, cudaMemcpyHostToDevice));
        })
    });
}
