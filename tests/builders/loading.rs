//! Which copy of a library a program ends up with.

use crate::project::*;

/// `rocm` has a libamdhip64 that gets its status from a library beside it, as ROCm's do.
fn with_fake_rocm(features: &[&str], main: &str) -> Project {
    let mut project = Project::new(&dependency("hip-runtime-sys", features), "", main);
    project.copy_headers_as_version_99("rocm");
    project.write("hip.c", "int status(void); int hipInit(unsigned flags) { return status(); }");
    project.write("status.c", "int status(void) { return STATUS; }");
    project.succeeds(
        "mkdir -p other/lib
        build() {
            cc -shared -fPIC -DSTATUS=$2 status.c -o $1/lib/libstatus$2.so
            cc -shared -fPIC hip.c -L$1/lib -lstatus$2 -Wl,-rpath,'$ORIGIN',-soname,libamdhip64.so.99 -o $1/lib/$3
        }
        build rocm 1001 libamdhip64.so.99; build other 1002 libamdhip64.so",
    );
    let root = project.at("rocm");
    project.set("HIP_PLATFORM", "amd").set("HIP_PATH", root);
    project
}

const PRINT_STATUS: &str = r#"println!("{}", unsafe { hip_runtime_sys::hipInit(0) });"#;

pub fn a_copy_that_is_loaded_wins() {
    let load = r#"unsafe extern "C" { fn dlopen(file: *const std::ffi::c_char, flags: i32) -> usize; }
        if std::env::args().len() > 1 { assert_ne!(unsafe { dlopen(c"other/lib/libamdhip64.so".as_ptr(), 2) }, 0) }"#;
    let project = with_fake_rocm(&[], &format!("{load} {PRINT_STATUS}"));
    project.succeeds("cargo run").with("(1001)");
    project.succeeds("cargo run -- with-another").with("(1002)");
}

pub fn a_linked_library_finds_its_neighbours_under_cargo_run() {
    let project = with_fake_rocm(&["link"], PRINT_STATUS);
    project.succeeds("cargo run").with("(1001)");
    // GNU's linker also opens what a library imports.
    project.succeeds("cargo rustc -- -Clink-arg=-fuse-ld=bfd");
}

pub fn a_linked_library_is_found_with_a_build_folder_of_its_own() {
    let project = with_fake_rocm(&["link"], PRINT_STATUS);
    let target = project.at("target");
    project
        .succeeds(&format!("CARGO_BUILD_BUILD_DIR=$CARGO_TARGET_DIR CARGO_TARGET_DIR={target:?} cargo run"))
        .with("(1001)");
}
