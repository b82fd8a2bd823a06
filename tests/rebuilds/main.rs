//! The flags that `Kernels` gives its compilers, what it compiles again, and when a toolkit is sought again.
//!
//! Cargo is real, and the GPU compilers are stand-ins, so this takes seconds. With `REAL_COMPILERS=1` the same cases run
//! nvcc and hipcc. This executable is also the build script and the stand-in, so that no case has to compile either.

// `cases!` calls each function as unsafe.
#![allow(unused_unsafe)]

mod caches;
mod changes;
mod failures;
mod flags;
mod kernels;
#[allow(dead_code)] // shared with the dependents
#[path = "../dependents/project.rs"]
mod project;
#[allow(dead_code)] // shared with the invented records
#[path = "../invented/random.rs"]
mod random;
mod script;
mod sequences;
mod stand_in;
mod toolkits;

use caches::{why_no_ccache, why_no_sccache};
use cuda_hip_tests::Need::Probe;

fn main() {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    match arguments.first().map(String::as_str) {
        Some("as-build-script") => return script::run(),
        Some(role @ ("as-nvcc" | "as-hipcc")) => return stand_in::run(role == "as-hipcc", &arguments[1..]),
        _ => {}
    }
    cuda_hip_tests::run_selected(cuda_hip_tests::cases! {
        flags::options_reach_nvcc: [];
        flags::options_reach_hipcc: [];
        flags::device_code_is_linked_with_the_flags: [];
        flags::the_host_compiler_and_its_flags: [];
        flags::jobs_caps_the_compilers: [];
        changes::only_what_changed_is_compiled: [];
        changes::another_build_of_the_package_compiles_nothing: [];
        changes::the_slowest_source_starts_first: [];
        changes::a_header_of_one_pass: [];
        changes::options_files: [];
        changes::headers_that_appear_and_vanish: [];
        changes::a_header_whose_name_is_pasted_together: [];
        changes::a_header_that_is_installed_in_the_system: [];
        changes::an_archive_of_the_device_link: [];
        changes::awkward_names: [];
        changes::an_older_file_moved_into_place: [];
        changes::a_change_during_the_compilation: [];
        changes::a_replaced_compiler: [];
        failures::what_was_finished_is_kept: [];
        failures::an_orphaned_compiler_overwrites_nothing: [];
        failures::a_hidden_cause_is_named: [];
        failures::names_are_not_shared: [];
        caches::the_careless_one: [];
        caches::one_that_fails_is_left_out: [];
        caches::ccache: [Probe(why_no_ccache)];
        caches::sccache: [Probe(why_no_sccache)];
        toolkits::any_link_on_the_way_is_followed: [];
        toolkits::another_release_in_the_same_place: [];
        toolkits::a_wrapper_script_on_the_path: [];
        toolkits::a_link_on_the_path: [];
        toolkits::one_that_is_installed_where_it_wins: [];
        sequences::without_a_cache: [];
        sequences::under_the_careless_cache: [];
        sequences::under_ccache: [Probe(why_no_ccache)];
        sequences::under_sccache: [Probe(why_no_sccache)];
    });
}
