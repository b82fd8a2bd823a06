//! A private module, whose types the test must copy.

mod steady;

pub use crate::real::deep::steady::Steady;

#[repr(C)]
struct Span {
    start: crate::real::helpers::Length,
}
