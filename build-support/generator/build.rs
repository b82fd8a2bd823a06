//! Gives each build of this package's sources a number of its own, for `BUILD_ID`.

fn main() {
    // With no `rerun-if` line, Cargo runs this again whenever a file of the package changes.
    let since_1970 = std::time::UNIX_EPOCH.elapsed().unwrap_or_default();
    println!("cargo::rustc-env=CUDA_HIP_GENERATOR_BUILD={}", since_1970.as_nanos());
}
