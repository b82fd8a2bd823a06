//! Families D and E: HIP, from one source for both platforms.

#![allow(unsafe_op_in_unsafe_fn)]

#[cfg(feature = "hip")]
mod d_memcpy_atoh;
#[cfg(feature = "hip")]
mod e_memset;

fn main() {
    #[cfg(feature = "hip")]
    let cases = d_memcpy_atoh::cases().into_iter().chain(e_memset::cases()).collect();
    #[cfg(not(feature = "hip"))]
    let cases = ["d_memcpy_atoh", "e_memset"]
        .map(|family| cuda_hip_tests::Case::absent(family, cuda_hip_tests::Need::Hip))
        .into();
    cuda_hip_tests::run(cases);
}
