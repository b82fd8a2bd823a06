//! `Bindings`, `Check` and `Kernels`, in crates outside the checkout. It needs no GPU, and takes minutes.

// `cases!` calls each function as unsafe.
#![allow(unused_unsafe)]

mod amd;
mod bindings;
mod cache;
mod check;
mod confirmation;
mod disagreements;
mod editing;
mod launches;
mod layout;
mod libraries;
mod loading;
mod options;
#[allow(dead_code)] // shared with the dependents
#[path = "../dependents/project.rs"]
mod project;
mod shipping;
mod sources;
mod staleness;
mod unaided;
mod users_types;

use cuda_hip_tests::Need::{Nvcc, Probe};
use project::why_no_hip_compiler;

fn main() {
    let _turn = project::take_turn();
    cuda_hip_tests::run_selected(cuda_hip_tests::cases! {
        bindings::a_library_lazy_linked_and_missing: [];
        bindings::saved_until_the_header_changes: [];
        bindings::one_builds_on_another: [];
        bindings::one_builds_on_a_crate_whose_name_starts_with_crate: [];
        bindings::own_header_with_kernels: [Nvcc];
        bindings::own_hip_header: [Probe(why_no_hip_compiler)];
        bindings::an_awkward_header: [];
        bindings::an_awkward_hip_header: [Probe(amd::why_not_for_amd)];
        bindings::each_failure_is_one_message: [];
        cache::defines_act_as_the_flag_does: [Nvcc];
        cache::device_code_is_linked_with_the_flags: [Nvcc];
        cache::host_settings_as_people_have_them: [Nvcc];
        cache::hip_modules_are_cached_and_defined: [Probe(why_no_hip_compiler)];
        options::library_with_every_option: [Nvcc];
        options::modules_follow_the_settings: [Nvcc];
        options::shared_library: [Nvcc];
        options::host_compiler: [Nvcc];
        options::failures: [Nvcc];
        options::hip_sources: [Probe(why_no_hip_compiler)];
        check::every_wrong_item_is_named: [Nvcc];
        check::common_looseness_passes_unless_exact: [Nvcc];
        check::rust_as_people_write_it: [Nvcc];
        check::rust_as_people_write_it_for_hip: [Probe(why_no_hip_compiler)];
        check::a_packed_struct_that_the_device_lays_out_otherwise: [Nvcc];
        check::skips_and_failures: [];
        check::hip_source: [Probe(why_no_hip_compiler)];
        check::halves_are_the_vendors: [];
        check::a_crate_whose_name_ends_with_crate: [];
        check::nothing_is_built_without_the_feature: [];
        amd::launches_and_waits_use_one_stream: [Probe(amd::why_not_for_amd)];
        amd::headers_among_a_c_librarys: [Probe(amd::why_not_for_amd)];
        amd::architectures_of_today: [Probe(amd::why_not_hip_7)];
        amd::relocatable_code_is_linked_by_either_offload_driver: [Probe(amd::why_not_hip_7)];
        launches::mistakes_do_not_compile: [Nvcc];
        libraries::all_that_a_program_needs: [];
        libraries::saved_with_inline_functions: [];
        libraries::from_archives: [];
        libraries::each_mistake_is_one_message: [];
        loading::a_copy_that_is_loaded_wins: [];
        loading::a_linked_library_finds_its_neighbours_under_cargo_run: [];
        loading::a_linked_library_is_found_with_a_build_folder_of_its_own: [];
        sources::a_library_of_two_sources: [Nvcc];
        sources::a_hip_library_of_two_sources: [Probe(why_no_hip_compiler)];
        sources::every_kind_of_module: [Nvcc];
        sources::hip_modules: [Probe(why_no_hip_compiler)];
        sources::what_is_left_out_says_why: [Nvcc];
        sources::vendors_templates_cause_no_warning: [Nvcc];
        sources::only_what_changed_is_read: [Nvcc];
        sources::saved_and_held_to_the_code: [Nvcc];
        sources::saved_in_format_3: [Nvcc, Probe(sources::why_not_cuda_13_0)];
        sources::saved_and_no_toolkit: [Nvcc];
        sources::each_failure_is_one_message: [Nvcc];
        confirmation::numbers_from_the_standard_libraries: [Nvcc];
        confirmation::what_nvcc_refutes_is_left_out: [Nvcc];
        confirmation::what_hipcc_refutes_is_left_out: [Probe(amd::why_not_for_amd)];
        confirmation::the_device_has_the_last_word_on_packing: [Nvcc];
        confirmation::a_flag_of_the_host_alone_is_an_error: [Nvcc];
        confirmation::a_macro_that_is_popped: [Nvcc];
        confirmation::a_macro_that_is_popped_on_amd: [Probe(amd::why_not_for_amd)];
        confirmation::names_that_others_have_too: [Nvcc];
        confirmation::two_libraries_never_share_an_instance: [Nvcc];
        confirmation::two_libraries_never_share_an_instance_on_amd: [Probe(amd::why_not_for_amd)];
        confirmation::saved_names_are_this_builds: [Nvcc];
        confirmation::saved_bindings_know_the_packages_files_and_no_others: [Nvcc];
        confirmation::another_libclang_reads_the_source_again: [Nvcc];
        users_types::mapped_types_stand_everywhere: [Nvcc];
        users_types::traits_are_derived_and_padding_is_never_pod: [Nvcc];
        users_types::a_family_is_one_generic_struct: [Nvcc];
        users_types::a_type_that_differs_between_passes_can_be_skipped_or_mapped: [Nvcc];
        unaided::instances_and_overloads: [Nvcc];
        unaided::instances_and_overloads_on_amd: [Probe(amd::why_not_for_amd)];
        unaided::an_instance_goes_with_its_last_launch: [Nvcc];
        unaided::instances_of_classes_with_bases: [Nvcc];
        unaided::a_parameter_that_amd_aligns_otherwise: [Probe(amd::why_not_for_amd)];
        unaided::nothing_vanishes: [Nvcc];
        unaided::nothing_vanishes_on_amd: [Probe(amd::why_not_for_amd)];
        layout::a_module_for_each_source_of_a_folder: [Nvcc];
        layout::each_mistake_in_a_layout_is_one_message: [Nvcc];
        layout::a_library_with_a_main_and_a_file_for_newer_gpus: [Nvcc];
        editing::clippy_compiles_no_kernel_again: [Nvcc];
        editing::clangd_reads_cuda: [Nvcc, Probe(editing::why_no_clangd)];
        editing::clangd_reads_hip: [Probe(why_no_hip_compiler), Probe(editing::why_no_clangd)];
        editing::any_name_serves_a_parameter_of_shared_arguments: [Nvcc];
        shipping::saved_modules_need_no_toolkit: [Nvcc];
        shipping::kernels_in_a_dylib: [Nvcc];
        shipping::the_same_bytes_in_any_folder: [Nvcc];
        shipping::the_same_bytes_in_any_folder_on_amd: [Probe(amd::why_not_for_amd)];
        disagreements::between_passes: [Nvcc];
        disagreements::between_amd_passes: [Probe(amd::why_not_for_amd)];
        disagreements::between_a_header_and_its_source: [Nvcc];
        disagreements::size_needs_one_layout: [Nvcc];
        disagreements::two_crates_never_share_a_kernel: [Nvcc];
        staleness::bindings_that_are_saved_again_are_read_again: [];
        staleness::installing_what_an_error_asks_for_clears_it: [Nvcc];
        staleness::saved_bindings_of_one_product_and_of_a_newer_release: [];
    });
}
