//! A library that has no code for this GPU. A module that has none already fails to load.

use super::for_turing::elsewhere;
use super::sys::launch::Launch;
use crate::support::assert_fails;
use cuda_hip_tests::Need::Probe;
use cuda_hip_tests::{Case, check};
use cuda_runtime_sys::*;

pub fn all() -> Vec<Case> {
    crate::cases_of_this_module! { [crate::GPU, Probe(why_the_code_would_run)] => both_architectures_are_named }
}

fn compute_capability() -> [i32; 2] {
    [cudaDevAttrComputeCapabilityMajor, cudaDevAttrComputeCapabilityMinor].map(|attribute| {
        let mut value = 0;
        unsafe { check!(cudaDeviceGetAttribute(&mut value, attribute, 0)) };
        value
    })
}

fn why_the_code_would_run() -> Option<String> {
    (compute_capability() == [7, 5]).then(|| "needs a GPU that cannot run code for sm_75".into())
}

unsafe fn both_architectures_are_named() {
    let [major, minor] = compute_capability();
    let cause =
        format!("this GPU, which has compute capability {major}.{minor}; the build has the architectures 75");
    assert_fails(Launch::new(1, 1).run(elsewhere::Arguments {}), "elsewhere", &cause);
    _ = cudaGetLastError();
}
