use crate::machine::*;
use cuda_hip_generator::contents::Contents;
use cuda_hip_generator::names::NameKind;
use cuda_hip_generator::saved::{self, Configuration, Saved};
use cuda_hip_toolkit::Api;
use cuda_hip_toolkit::{Result, Version};

/// Every later release must open this file as it is.
const FORMAT_1: &str = include_str!("format-1/cuda-driver.bindings");

fn configuration(target: &str, version: u32, features: &[&str]) -> Configuration {
    let (toolkit, features) =
        (Version::new(version / 1000, 0), features.iter().map(|name| name.to_string()).collect());
    Configuration { target: target.into(), toolkit, cuda: String::new(), features, settings: String::new() }
}

fn open(text: &str, target: &str, version: u32, features: &[&str]) -> Result<Contents> {
    let machine = Machine::new(LINUX);
    machine.write("saved/cuda-driver.bindings", text);
    Saved::read(&machine.at("saved"), "cuda-driver")?.contents_for(&configuration(target, version, features))
}

#[test]
fn format_1_opens_and_loses_nothing_when_it_is_saved_again() {
    let contents = open(FORMAT_1, LINUX, 99000, &[]).unwrap();
    assert_eq!(
        (contents.names.kind("cuInit"), contents.names.kind("cuuint64_t")),
        (Some(NameKind::Symbol), Some(NameKind::Type))
    );
    let old = FORMAT_1.split_once("--- rust\n").unwrap().1.trim_end();
    let changed: Vec<_> = contents.rust.lines().zip(old.lines()).filter(|(new, old)| new != old).collect();
    assert_eq!(
        (contents.rust.lines().count(), changed.len()),
        (old.lines().count(), old.matches("function! {").count())
    );
    assert_eq!(
        changed[0].0,
        r#"function! { #[deprecated] extern "C" fn cuInvented(flags: u32, record: *mut Record) -> CUresult = status, "cuInvented" }"#
    );

    let machine = Machine::new(LINUX);
    let file = saved::write(
        &machine.at("new folder"),
        "cuda-driver",
        &configuration(LINUX, 99000, &["gl"]),
        &contents,
    )
    .unwrap();
    let text = std::fs::read_to_string(file).unwrap();
    assert!(text.starts_with("cuda-hip-bindings 4\n"));
    assert_eq!(open(&text, LINUX, 99000, &["gl"]).unwrap(), contents);
}

#[test]
fn what_git_and_editors_do_to_a_file_is_harmless() {
    let expected = open(FORMAT_1, LINUX, 99000, &["gl"]).unwrap();
    for text in [FORMAT_1.replace('\n', "\r\n"), format!("\u{feff}{FORMAT_1}"), FORMAT_1.replace('\n', " \n")]
    {
        assert_eq!(open(&text, LINUX, 99000, &["gl"]).unwrap(), expected);
    }
}

#[test]
fn damage_is_refused_wherever_it_is() {
    for length in (0..FORMAT_1.trim_end().len()).step_by(7) {
        assert_refused(
            open(&FORMAT_1[..length], LINUX, 99000, &[]),
            &["damaged or half-written", "CUDA_HIP_SAVE_BINDINGS"],
        );
    }
    for (original, damage) in [("= 500", "= 501"), ("= 500", "= 500\0"), ("fn cuInit", "fncuInit")] {
        assert_refused(open(&FORMAT_1.replace(original, damage), LINUX, 99000, &[]), &["damaged"]);
    }
}

#[test]
fn bindings_for_another_build_are_refused() {
    assert_refused(
        open(FORMAT_1, ARM, 99000, &[]),
        &["for the target x86_64-unknown-linux-gnu, not aarch64"],
    );
    assert_refused(
        open(FORMAT_1, LINUX, 13000, &[]),
        &["for version 99.0, and the rest of the build for 13.0"],
    );
    assert_refused(open(FORMAT_1, LINUX, 99000, &["gl", "profiler"]), &["without the feature `profiler`"]);
    assert_refused(open(&FORMAT_1.replace("bindings 1", "bindings 5"), LINUX, 99000, &[]), &["format 5"]);
    assert_refused(open(&FORMAT_1.replace("bindings 1", "bindings 01"), LINUX, 99000, &[]), &["format 01"]);
    assert_refused(Saved::read("/nowhere".as_ref(), "nvrtc"), &["/nowhere/nvrtc.bindings", "No such file"]);
}

#[test]
fn a_licence_on_top_is_no_damage_and_outlasts_saving() {
    let (machine, licence) = (Machine::new(LINUX), "// SPDX-License-Identifier: MIT\n\n");
    let contents = open(&format!("{licence}{FORMAT_1}"), LINUX, 99000, &[]).unwrap();
    assert_eq!(contents, open(&format!("\n{FORMAT_1}"), LINUX, 99000, &[]).unwrap());
    machine.write("saved/cuda-driver.bindings", format!("{licence}{FORMAT_1}"));
    let file =
        saved::write(&machine.at("saved"), "cuda-driver", &configuration(LINUX, 99000, &[]), &contents)
            .unwrap();
    assert!(std::fs::read_to_string(file).unwrap().starts_with(&format!("{licence}cuda-hip-bindings 4\n")));
}

#[test]
fn a_file_under_another_name_is_refused() {
    let machine = Machine::new(LINUX);
    let contents = open(FORMAT_1, LINUX, 99000, &[]).unwrap();
    let file = saved::write(&machine.at("new"), "cuda-driver", &configuration(LINUX, 99000, &[]), &contents)
        .unwrap();
    for text in [FORMAT_1.into(), std::fs::read_to_string(file).unwrap()] {
        machine.write("saved/cuda-runtime.bindings", text);
        assert_refused(
            Saved::read(&machine.at("saved"), "cuda-runtime"),
            &["holds the bindings `cuda-driver`, not `cuda-runtime`"],
        );
    }
}

#[test]
fn a_folder_of_one_products_files_serves_that_product_alone() {
    let machine = Machine::new(LINUX);
    let served = || {
        let environment = machine.environment(&[("CUDA_HIP_BINDINGS", "@/saved")]);
        [Api::Cuda, Api::Hip].map(|product| saved::folder_for(product, &environment).unwrap().is_some())
    };
    // A wrong folder is then an error, and no reason to generate.
    assert_eq!(served(), [true, true]);
    machine.write("saved/hip-amd.bindings", "");
    assert_eq!(served(), [false, true]);
    std::fs::rename(machine.at("saved/hip-amd.bindings"), machine.at("saved/cuda-driver.bindings")).unwrap();
    assert_eq!(served(), [true, false]);
}
