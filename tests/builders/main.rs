//! `Bindings`, `Check` and the kernels' cache, in crates outside the checkout. It needs no GPU, and takes minutes.

// `cases!` calls each function as unsafe.
#![allow(unused_unsafe)]

mod bindings;
mod check;
#[allow(dead_code)] // shared with the dependents
#[path = "../dependents/project.rs"]
mod project;

use cuda_hip_tests::Need::{Nvcc, Probe};
use project::why_no_hip_compiler;

fn main() {
    let _turn = project::take_turn();
    cuda_hip_tests::run(cuda_hip_tests::cases! {
        bindings::a_library_lazy_linked_and_missing: [];
        bindings::saved_until_the_header_changes: [];
        bindings::one_builds_on_another: [];
        bindings::own_header_with_kernels: [Nvcc];
        bindings::own_hip_header: [Probe(why_no_hip_compiler)];
        bindings::each_failure_is_one_message: [];
        check::every_wrong_item_is_named: [Nvcc];
        check::common_looseness_passes_unless_exact: [Nvcc];
        check::skips_and_failures: [];
        check::hip_source: [Probe(why_no_hip_compiler)];
        check::halves_are_the_vendors: [];
        check::nothing_is_built_without_the_feature: [];
    });
}
