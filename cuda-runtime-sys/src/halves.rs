// The classes of cuda_fp16.h, cuda_bf16.h and the 8-, 6- and 4-bit headers. Only C++ sees them, and these bindings are
// read as C, so they are listed by hand. build.rs offers their names to siblings, and the ABI check proves it.
bit_patterns! {
    __half { __x: u16 }
    __half2(4) { x: __half, y: __half }
    __nv_bfloat16 { __x: u16 }
    __nv_bfloat162(4) { x: __nv_bfloat16, y: __nv_bfloat16 }
    __nv_fp8_e4m3 { __x: u8 }
    __nv_fp8x2_e4m3 { __x: u16 }
    __nv_fp8x4_e4m3 { __x: u32 }
    __nv_fp8_e5m2 { __x: u8 }
    __nv_fp8x2_e5m2 { __x: u16 }
    __nv_fp8x4_e5m2 { __x: u32 }
    __nv_fp8_e8m0 { __x: u8 }
    __nv_fp8x2_e8m0 { __x: u16 }
    __nv_fp8x4_e8m0 { __x: u32 }
    __nv_fp6_e2m3 { __x: u8 }
    __nv_fp6x2_e2m3 { __x: u16 }
    __nv_fp6x4_e2m3 { __x: u32 }
    __nv_fp6_e3m2 { __x: u8 }
    __nv_fp6x2_e3m2 { __x: u16 }
    __nv_fp6x4_e3m2 { __x: u32 }
    __nv_fp4_e2m1 { __x: u8 }
    __nv_fp4x2_e2m1 { __x: u8 }
    __nv_fp4x4_e2m1 { __x: u16 }
}
