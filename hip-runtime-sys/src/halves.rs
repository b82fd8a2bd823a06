// AMD's classes of hip_fp16.h and the bfloat16 headers. Only C++ sees them, and these bindings are read as C, so they
// are listed by hand. The build script offers each line's first word to siblings.
cuda_hip_support::bit_patterns! {
    __half(2) { __x: u16 }
    __half2(4) { x: __half, y: __half }
    __hip_bfloat16(2) { __x: u16 }
    __hip_bfloat162(4) { x: __hip_bfloat16, y: __hip_bfloat16 }
    hip_bfloat16(2) { data: u16 }
}
