//! cuBLAS (`cublas_v2.h`) under its C names, generated from the toolkit that is installed.
//!
//! The library is opened at the first call. Without it functions return [`CUBLAS_STATUS_NOT_INITIALIZED`], and
//! [`load_error`] says why. Streams, complex numbers and halves are those of `cuda-runtime-sys`.

#![no_std]

include!(concat!(env!("OUT_DIR"), "/cublas.rs"));

#[cfg(all(test, feature = "check"))]
mod check {
    include!(concat!(env!("OUT_DIR"), "/check.rs"));
}
