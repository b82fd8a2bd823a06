//! The values that each API's cases give the kernels of native/typed.h.

pub const INPUT: [f32; 4] = [1.0, 2.0, 3.0, 4.0];
/// Of the arguments below.
pub const EXPECTED: [f32; 4] = [-1.5, -31.5, -81.5, -151.5];

/// The generated `Arguments` of a kernel. The generated names and `make_float4` must be in scope.
#[macro_export]
macro_rules! affine_arguments {
    ($kernel:ident, $values:expr) => {{
        // 1.5 in half precision.
        let by = Affine {
            sign: Sign::Minus,
            scale: make_float4(10.0, 20.0, 30.0, 40.0),
            offset: __half { __x: 0x3e00 },
        };
        $kernel::Arguments { values: $values.cast(), by, last: 7 }
    }};
}
