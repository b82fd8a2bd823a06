use crate::machine::*;
use cuda_hip_toolkit::HipPlatform::{self, Amd, Nvidia};
use cuda_hip_toolkit::locate::{self, Needs};

fn find(machine: &Machine, platform: HipPlatform, variables: &[(&str, &str)]) -> Result<String, String> {
    let search = locate::hip(&machine.environment(variables), platform, &Needs::default());
    machine.report(search).map(|choice| choice.toolkit.version.to_string())
}

#[test]
fn sources_are_tried_in_the_documented_order() {
    let machine = Machine::new(LINUX);
    let places = ["a", "b", "configured", "opt/rocm", "opt/rocm-6.10.0", "opt/rocm-6.9.1", "usr"];
    for (minor, place) in places.iter().enumerate() {
        machine.hip(place, 6, minor as u32);
    }
    machine.script("bin/hipconfig", &format!("printf '{}'", machine.at("configured").display()));
    let variables = [("HIP_PATH", "@/a"), ("ROCM_PATH", "@/b"), ("PATH", "@/bin")];
    for (minor, place) in places.iter().enumerate() {
        assert_eq!(find(&machine, Amd, variables.get(minor..).unwrap_or_default()), Ok(format!("6.{minor}")));
        std::fs::remove_dir_all(machine.at(place).join("include")).unwrap();
    }
    assert_refused(find(&machine, Amd, &[]), &["found no usable HIP", "libamdhip64-dev", "HIP_PATH"]);
}

#[test]
fn the_platform_is_read_as_people_type_it() {
    let machine = Machine::new(LINUX);
    let read = |typed| locate::hip_platform(&machine.environment(&[("HIP_PLATFORM", typed)]));
    for (typed, platform) in
        [("", Amd), ("AMD", Amd), ("hcc", Amd), ("NVIDIA", Nvidia), (" nvidia\n", Nvidia), ("nvcc", Nvidia)]
    {
        assert_eq!(read(typed), Ok(platform));
    }
    assert_refused(read("intel"), &["\"intel\" is neither `amd` nor `nvidia`"]);
}

#[test]
fn what_cannot_work_is_named() {
    let machine = Machine::new(LINUX);
    machine.hip("old", 5, 1);
    machine.hip("mixed", 5, 7);
    machine.write(
        "mixed/include/hip/hip_version.h",
        "#define HIP_VERSION_MAJOR 6\n#define HIP_VERSION_MINOR 0\n",
    );
    assert_refused(find(&machine, Amd, &[("HIP_PATH", "@/old")]), &["5.1 is too old; 5.2"]);
    assert_refused(
        find(&machine, Amd, &[("HIP_PATH", "@/mixed")]),
        &["headers are version 6.0", "libamdhip64.so.5"],
    );
    assert_refused(
        find(&machine, Nvidia, &[("HIP_PATH", "@/mixed")]),
        &["nvidia_detail", "hip-runtime-nvidia"],
    );
}

#[test]
fn amdclang_serves_where_there_is_no_hipcc() {
    let machine = Machine::new(LINUX);
    machine.hip("rocm", 7, 15);
    machine.write("rocm/lib/llvm/bin/amdllvm", "");
    machine.link("rocm/lib/llvm/bin/amdclang++", "rocm/lib/llvm/bin/amdllvm");
    let search =
        locate::hip(&machine.environment(&[("PATH", "@/rocm/lib/llvm/bin")]), Amd, &Needs::default());
    assert_eq!(
        machine.report(search).unwrap().toolkit.compiler,
        Some(machine.at("rocm/lib/llvm/bin/amdclang++"))
    );
}

#[test]
fn hipconfig_does_not_hide_the_link_that_it_was_found_by() {
    let machine = Machine::new(LINUX);
    machine.hip("rocm-6.4", 6, 4);
    machine.script(
        "rocm-6.4/bin/hipconfig",
        &format!("printf '{}'", machine.at("rocm-6.4").canonicalize().unwrap().display()),
    );
    machine.link("rocm", "rocm-6.4");
    let search = locate::hip(&machine.environment(&[("PATH", "@/rocm/bin")]), Amd, &Needs::default());
    assert_eq!(machine.report(search).unwrap().folder, machine.at("rocm"));
}
