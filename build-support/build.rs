//! Gives each build of this package's sources a number of its own, so that `Check` keeps no answer that other code has worked out.

fn main() {
    println!("cargo::rerun-if-changed=src/check\ncargo::rerun-if-changed=embed/check");
    let since_1970 = std::time::UNIX_EPOCH.elapsed().unwrap_or_default();
    println!("cargo::rustc-env=CUDA_HIP_BUILDERS_BUILD={}", since_1970.as_nanos());
}
