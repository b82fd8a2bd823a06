//! What a dependent crate meets, tested by building such crates. It needs no GPU.

// `cases!` calls each function as unsafe.
#![allow(unused_unsafe)]

mod check;
mod installation;
mod kernels;
mod project;
mod saved;
mod settings;

use cuda_hip_tests::Need::{Nvcc, Probe};
use std::fs::File;
use std::os::fd::AsRawFd;

fn why_no_hip_compiler() -> Option<String> {
    let compiler =
        if cfg!(hip_platform = "amd") { env!("TESTED_HIP_COMPILER") } else { env!("TESTED_CUDA_COMPILER") };
    compiler.is_empty().then(|| "needs hipcc on AMD, or nvcc on NVIDIA".into())
}

fn main() {
    // The cases share a target folder, and nextest runs each in a process of its own.
    let turn = File::create(concat!(env!("CARGO_TARGET_TMPDIR"), "/dependents.lock")).unwrap();
    // SAFETY: the descriptor is open.
    assert_eq!(unsafe { libc::flock(turn.as_raw_fd(), libc::LOCK_EX) }, 0);

    cuda_hip_tests::run(cuda_hip_tests::cases! {
        settings::version_gates_and_metadata: [];
        settings::each_failure_is_one_message: [];
        kernels::library_with_every_option: [Nvcc];
        kernels::modules_follow_the_settings: [Nvcc];
        kernels::shared_library: [Nvcc];
        kernels::host_compiler: [Nvcc];
        kernels::failures: [Nvcc];
        kernels::hip_sources: [Probe(why_no_hip_compiler)];
        check::every_wrong_item_is_named: [Nvcc];
        check::common_looseness_passes_unless_exact: [Nvcc];
        check::skips_and_failures: [];
        check::hip_source: [Probe(why_no_hip_compiler)];
        check::nothing_is_built_without_the_feature: [];
        settings::linked_driver: [];
        settings::a_changed_header_or_link_rebuilds: [];
        saved::with_a_toolkit_and_no_libclang: [];
        saved::with_no_toolkit: [];
        saved::format_1_compiles: [];
        installation::from_git_and_vendored: [];
        installation::from_packages: [];
        installation::from_a_checkout_without_symlinks: [];
    });
}
