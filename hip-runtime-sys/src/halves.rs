// AMD's classes of hip_fp16.h and the bfloat16 headers. Only C++ sees them, and these bindings are read as C, so they
// are listed by hand. The build script offers their names to siblings.
bit_patterns! {
    __half { __x: u16 }
    __half2(4) { x: __half, y: __half }
    __hip_bfloat16 { __x: u16 }
    __hip_bfloat162(4) { x: __hip_bfloat16, y: __hip_bfloat16 }
    hip_bfloat16 { data: u16 }
}
