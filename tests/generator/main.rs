//! The generator on small invented headers, against the Rust that they should give. All but one need no toolkit.
//!
//! After a deliberate change, run with `UPDATE_EXPECTED=1` and read the difference.

// libclang is the build machine's, which a program for another cannot load.
#![cfg(not(is_cross_build))]

use cuda_hip_build::Bindings;
use cuda_hip_generator::import::toolkit_header;
use cuda_hip_generator::input::{Inline, ToolkitHeader, Toolkits};
use cuda_hip_toolkit::{HipPlatform, Target, Toolkit, Version};
use std::fs;
use std::path::{Path, PathBuf};

const LINUX: &str = "x86_64-unknown-linux-gnu";

fn here(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("generator").join(name)
}

fn generate(bindings: &Bindings, target: &str) -> cuda_hip_build::Result<String> {
    bindings.items_for(target, &here("toolkit"), tempfile::tempdir().unwrap().path())
}

#[track_caller]
fn assert_gives(header: &str, target: &str, expected: &str) {
    let rust = generate(Bindings::cuda().header(here(header)), target).unwrap();
    if std::env::var_os("UPDATE_EXPECTED").is_some() {
        fs::write(here(expected), &rust).unwrap();
        panic!("{expected} was written, not compared");
    }
    assert_eq!(rust, fs::read_to_string(here(expected)).unwrap(), "\n{rust}");
}

#[test]
fn each_construct_comes_out_right() {
    assert_gives("constructs.h", LINUX, "constructs.txt");
}

#[test]
fn what_rust_cannot_have_is_listed_with_its_reason() {
    assert_gives("omissions.h", LINUX, "omissions.txt");
}

#[test]
fn linux_gets_its_widths_and_conventions() {
    assert_gives("targets.h", LINUX, "targets-linux.txt");
}

#[test]
fn aarch64_gets_its_widths_and_conventions() {
    assert_gives("targets.h", "aarch64-unknown-linux-gnu", "targets-aarch64.txt");
}

#[test]
fn windows_gets_its_widths_and_conventions() {
    assert_gives("targets.h", "x86_64-pc-windows-msvc", "targets-windows.txt");
}

#[test]
fn a_wrong_status_is_refused() {
    let refusal = |of_type, no_library| {
        generate(
            Bindings::cuda().header(here("constructs.h")).status(of_type, no_library, "STATUS_NO_FUNCTION"),
            LINUX,
        )
        .unwrap_err()
        .to_string()
    };
    assert_eq!(
        refusal("Stats", "STATUS_NO_LIBRARY"),
        "the status `Stats` is no enum of the header. Its functions return: Shape, Status"
    );
    assert_eq!(
        refusal("Status", "STATUS_OK"),
        "`STATUS_OK` is success, so it cannot stand for a missing library or function"
    );
    assert_eq!(
        refusal("Status", "TINY"),
        "`TINY` is no value of `Status`, which has STATUS_NO_LIBRARY, STATUS_NO_FUNCTION"
    );
}

#[test]
fn a_header_that_is_missing_broken_or_empty_is_refused() {
    let dir = tempfile::tempdir().unwrap();
    let refusal = |text: Option<&str>| {
        let header = dir.path().join("my header.h");
        text.into_iter().for_each(|text| fs::write(&header, text).unwrap());
        generate(Bindings::cuda().header(header), LINUX).unwrap_err().to_string()
    };
    assert!(refusal(None).contains("my header.h is neither a file of this package nor in"));
    assert!(
        refusal(Some("int f(Unknown);\n")).contains("my header.h:1:7: error: unknown type name 'Unknown'")
    );
    assert!(
        refusal(Some("#define GUARD\ninline void f() {}\n")).contains("declares nothing that Rust can have")
    );
}

/// The two importers are each other's test. These are the installed toolkits' headers, as the three crates read them.
#[test]
fn libclang_alone_gives_the_model_that_bindgen_does() {
    let hip = option_env!("TESTED_HIP_INCLUDES").filter(|_| cfg!(hip_platform = "amd"));
    let cuda = ["cuda-driver.h", "cuda-runtime.h"].map(|header| (header, env!("TESTED_CUDA_INCLUDES")));
    for (header, folders) in cuda.into_iter().chain(hip.map(|folders| ("hip.h", folders))) {
        let mut main = Toolkit::absent(Version::new(0, 0));
        main.include_dirs.extend(std::env::split_paths(folders));
        let toolkits = Toolkits { main, platform: Some(HipPlatform::Amd), cuda_under_hip: None };
        let input = ToolkitHeader {
            inline: Inline::Constructors,
            ..ToolkitHeader::new(here("../../wrapper").join(header), toolkits)
        };
        let scratch = tempfile::tempdir().unwrap();
        let context = input.context(&Target(env!("TARGET").into()), scratch.path().into());
        let [lowered, translated] =
            [toolkit_header::import_without_bindgen, toolkit_header::import].map(|import| {
                Vec::from_iter(
                    import(&input, &context).unwrap().items.values().map(|item| format!("{item:?}")),
                )
            });
        assert!(lowered.len() > 500 && lowered.len() == translated.len(), "{header}");
        lowered.iter().zip(&translated).for_each(|(lowered, translated)| assert_eq!(lowered, translated));
    }
}
