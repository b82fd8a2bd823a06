//! What a dependent crate meets, tested by building such crates. It needs no GPU.

// `cases!` calls each function as unsafe.
#![allow(unused_unsafe)]

#[allow(dead_code)] // shared with the builders
mod project;
mod saved;
mod settings;

fn main() {
    let _turn = project::take_turn();
    cuda_hip_tests::run(cuda_hip_tests::cases! {
        settings::version_gates_and_metadata: [];
        settings::each_failure_is_one_message: [];
        settings::linked_driver: [];
        settings::a_changed_header_or_link_rebuilds: [];
        saved::with_a_toolkit_and_no_libclang: [];
        saved::with_no_toolkit: [];
        saved::format_1_compiles: [];
        saved::the_released_commits_files_compile: [];
        saved::a_released_file_of_a_dependents_header_compiles: [];
    });
}
