use crate::machine::*;
use cuda_hip_build::sys::saved::{self, Saved};
use cuda_hip_build::sys::{Api, Bindings, Kind, Target};
use cuda_hip_build::{Result, Toolkit};

/// Every later release must open this file as it is.
const FORMAT_1: &str = include_str!("format-1/cuda-driver.bindings");

fn toolkit(machine: &Machine, version: u32) -> Toolkit {
    machine.cuda("opt/cuda", version);
    machine.find_cuda(&[]).unwrap().toolkit
}

fn open(text: &str, target: &str, version: u32, features: &[&'static str]) -> Result<Bindings> {
    let machine = Machine::new(LINUX);
    machine.write("saved/cuda-driver.bindings", text);
    let toolkit = toolkit(&machine, version);
    let api = Api { features: features.into(), ..Api::new("cuda-driver", &toolkit, "CUresult") };
    Saved::read(&machine.at("saved"), "cuda-driver")?.into_bindings(&api, &Target(target.into()))
}

#[test]
fn format_1_opens_and_is_what_this_release_writes() {
    let bindings = open(FORMAT_1, LINUX, 99000, &[]).unwrap();
    assert_eq!(bindings.names.kind("cuInit"), Some(Kind::Symbol));
    assert!(bindings.rust.contains("fn cuInit"));

    let machine = Machine::new(LINUX);
    let toolkit = toolkit(&machine, 99000);
    let api = Api { features: vec!["gl"], ..Api::new("cuda-driver", &toolkit, "CUresult") };
    let file = saved::write(&machine.at("new folder"), &api, &Target(LINUX.into()), &bindings).unwrap();
    assert_eq!(std::fs::read_to_string(file).unwrap(), FORMAT_1);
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
    assert_refused(open(&FORMAT_1.replace("bindings 1", "bindings 2"), LINUX, 99000, &[]), &["format 2"]);
    assert_refused(Saved::read("/nowhere".as_ref(), "nvrtc"), &["/nowhere/nvrtc.bindings", "No such file"]);
}
