//! HIP's handles, callbacks, default streams and modules on a real GPU.

#![allow(unsafe_op_in_unsafe_fn)]

#[cfg(feature = "hip")]
mod hip_cases;
#[cfg(has_hip_compiler)]
mod hip_typed;

fn main() {
    #[cfg(feature = "hip")]
    let cases = hip_cases::all();
    #[cfg(not(feature = "hip"))]
    let cases = vec![cuda_hip_tests::Case::absent("hip_cases", cuda_hip_tests::Need::Hip)];
    cuda_hip_tests::run(cases);
}
