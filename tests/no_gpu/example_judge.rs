//! The scripts pass an example for its result or for the absence of a GPU, and for nothing else.

use std::process::Command;

/// Whether an example of this name passes if it prints this and exits with this status.
fn passes(name: &str, printed: &str, status: u8, required: &str) -> bool {
    let script =
        format!(r#"source "$1"; {name}() {{ echo "$PRINTED"; return {status}; }}; run_example {name}"#);
    let mut bash = Command::new("bash");
    bash.args(["-euc", &script, "bash", concat!(env!("CARGO_MANIFEST_DIR"), "/../scripts/lib/examples.sh")]);
    bash.env("PRINTED", printed).env("GPU_TESTS_REQUIRE", required).output().unwrap().status.success()
}

const NO_DRIVER: &str = "cannot use an NVIDIA GPU: cudaErrorInsufficientDriver (35)";

#[test]
fn only_the_right_result_passes() {
    assert!(passes("vector_sum", "[11.0, 22.0, 33.0]", 0, "cuda"));
    assert!(!passes("vector_sum", "[1.0, 2.0, 3.0]", 0, ""));
    assert!(!passes("vector_sum", "[11.0, 22.0, 33.0]", 1, ""));
}

#[test]
fn absence_passes_unless_that_gpu_is_required() {
    assert!(passes("vector_sum", NO_DRIVER, 1, ""));
    assert!(passes("vector_sum", NO_DRIVER, 1, "hip"));
    assert!(!passes("vector_sum", NO_DRIVER, 1, "hip, CUDA"));
    assert!(!passes("vector_sum_hip", "cannot use a GPU through HIP: hipErrorNoDevice (100)", 1, "hip"));
}

#[test]
fn no_other_failure_passes() {
    for cause in [
        "cudaErrorIllegalAddress (700)",
        "sum.cuh(2): error: expected a \";\"",
        "NVRTC_ERROR_COMPILATION (6)",
    ] {
        assert!(!passes("vector_sum_nvrtc", &format!("cannot use an NVIDIA GPU: {cause}"), 1, ""), "{cause}");
    }
}
