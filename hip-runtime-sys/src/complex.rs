//! The types and constructors of `hip_complex.h`, whose other functions are inline arithmetic. They are written by hand so
//! that the constructors are `const` on both platforms. The build script offers the types to siblings.

#![allow(nonstandard_style)]

/// A complex number of two `f32`.
pub type hipFloatComplex = crate::float2;
/// A complex number of two `f64`.
pub type hipDoubleComplex = crate::double2;
/// Another name for [`hipFloatComplex`].
pub type hipComplex = hipFloatComplex;

/// The number with these parts.
#[inline]
pub const fn make_hipFloatComplex(real: f32, imaginary: f32) -> hipFloatComplex {
    crate::make_float2(real, imaginary)
}

/// The number with these parts.
#[inline]
pub const fn make_hipDoubleComplex(real: f64, imaginary: f64) -> hipDoubleComplex {
    crate::make_double2(real, imaginary)
}

pub use make_hipFloatComplex as make_hipComplex;
