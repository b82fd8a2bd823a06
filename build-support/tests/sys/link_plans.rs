use crate::machine::*;
use cuda_hip_toolkit::libraries::{self, Linked};
use cuda_hip_toolkit::locate::{self, Needs};
use cuda_hip_toolkit::{HipPlatform, Target};
use std::path::PathBuf;

fn plan(linked: cuda_hip_toolkit::Result<Linked>) -> (&'static str, PathBuf, bool, &'static [&'static str]) {
    let Linked { name, file, is_static, needs } = linked.unwrap();
    (name.leak(), file, is_static, needs)
}

#[test]
fn linux_takes_the_archive_unless_asked_or_lacking() {
    let (machine, target) = (Machine::new(LINUX), Target(LINUX.into()));
    machine.cuda("opt/cuda", 12040);
    machine.library("opt/cuda/lib/libcudart.so.12.4.127", 62);
    let toolkit = machine.find_cuda(&[]).unwrap().toolkit;
    let shared = ("cudart", machine.at("opt/cuda/lib/libcudart.so.12"), false, &[][..]);
    assert_eq!(plan(libraries::cudart(&toolkit, &target, false)), shared);

    machine.write("opt/cuda/lib/libcudart_static.a", "");
    let archive =
        ("cudart_static", machine.at("opt/cuda/lib/libcudart_static.a"), true, &["dl", "rt", "pthread"][..]);
    assert_eq!(plan(libraries::cudart(&toolkit, &target, false)), archive);
    assert_eq!(plan(libraries::cudart(&toolkit, &target, true)), shared);
}

#[test]
fn nvrtc_is_the_toolkits_own_and_never_another_major() {
    let (machine, target) = (Machine::new(LINUX), Target(LINUX.into()));
    machine.cuda("opt/cuda", 12040);
    machine.library("opt/cuda/lib/libnvrtc.so.11.2", 62);
    let toolkit = machine.find_cuda(&[]).unwrap().toolkit;
    assert_refused(
        libraries::lazy_nvrtc(&toolkit, &target),
        &["headers are version 12.4", "libnvrtc.so.11.2"],
    );

    machine.library("opt/cuda/lib/libnvrtc.so.12", 62);
    machine.library("opt/cuda/lib/libnvrtc-builtins.so.12.4", 62);
    let lazy = libraries::lazy_nvrtc(&toolkit, &target).unwrap();
    assert_eq!(lazy.candidates, [machine.at("opt/cuda/lib/libnvrtc.so.12"), "libnvrtc.so.12".into()]);
    assert_eq!(lazy.companions, [machine.at("opt/cuda/lib/libnvrtc-builtins.so.12.4")]);
}

#[test]
fn windows_cuda() {
    let (machine, target) = (Machine::new(WINDOWS), Target(WINDOWS.into()));
    let root = "Program Files/NVIDIA GPU Computing Toolkit/CUDA/v13.0";
    let at = |path| machine.at(root).join(path);
    machine.cuda_headers(&format!("{root}/include"), 13000);
    for file in [
        "include/crt/host_config.h",
        "lib/x64/cuda.lib",
        "lib/x64/cudart.lib",
        "lib/x64/cudart_static.lib",
        "bin/x64/nvrtc64_130_0.dll",
        "bin/x64/nvrtc-builtins64_130.dll",
    ] {
        machine.write(&format!("{root}/{file}"), "");
    }
    let toolkit = machine.find_cuda(&[("ProgramFiles", "@/Program Files")]).unwrap().toolkit;

    assert_eq!(
        plan(libraries::cudart(&toolkit, &target, false)),
        ("cudart_static", at("lib/x64/cudart_static.lib"), true, &[][..])
    );
    assert_eq!(
        plan(libraries::cudart(&toolkit, &target, true)),
        ("cudart", at("lib/x64/cudart.lib"), false, &[][..])
    );
    assert_eq!(
        plan(libraries::driver_import_library(&toolkit, &target)),
        ("cuda", at("lib/x64/cuda.lib"), false, &[][..])
    );
    assert_eq!(libraries::lazy_driver(&target).candidates, [PathBuf::from("nvcuda.dll")]);
    let nvrtc = libraries::lazy_nvrtc(&toolkit, &target).unwrap();
    assert_eq!(nvrtc.candidates, [at("bin/x64/nvrtc64_130_0.dll"), "nvrtc64_130_0.dll".into()]);
    assert_eq!(nvrtc.companions, [at("bin/x64/nvrtc-builtins64_130.dll")]);
}

#[test]
fn hip_libraries_are_those_of_the_headers_major() {
    for (target, major, runtime, hiprtc) in [
        (LINUX, 5, "libamdhip64.so.5", &["libhiprtc.so.5", "libamdhip64.so.5"][..]),
        (LINUX, 6, "libamdhip64.so.6", &["libhiprtc.so.6"]),
        (WINDOWS, 5, "amdhip64.dll", &["hiprtc0507.dll", "hiprtc0508.dll", "hiprtc0500.dll", "amdhip64.dll"]),
        (WINDOWS, 6, "amdhip64_6.dll", &["hiprtc0607.dll", "hiprtc0615.dll", "hiprtc0604.dll"]),
    ] {
        let machine = Machine::new(target);
        machine.hip("rocm", major, 7);
        std::fs::remove_dir_all(machine.at("rocm/lib")).unwrap();
        let environment = machine.environment(&[("HIP_PATH", "@/rocm")]);
        let toolkit =
            machine.report(locate::hip(&environment, HipPlatform::Amd, &Needs::default())).unwrap().toolkit;
        assert_eq!(libraries::lazy_hip(&toolkit, &environment.target).candidates, [PathBuf::from(runtime)]);
        let mut tried = libraries::lazy_hiprtc(&toolkit, &environment.target).candidates;
        // Windows tries every minor version, of which the list has a few.
        tried.retain(|name| target == LINUX || hiprtc.contains(&name.to_str().unwrap()));
        assert_eq!(tried, hiprtc.iter().map(PathBuf::from).collect::<Vec<_>>());
    }
}

#[test]
fn a_siblings_library_is_the_one_of_its_own_major() {
    let (machine, target) = (Machine::new(LINUX), Target(LINUX.into()));
    machine.cuda("opt/cuda", 13000);
    machine.library("opt/cuda/lib/libcurand.so.10.4.0", 62);
    machine.link("opt/cuda/lib/libcurand.so.10", "opt/cuda/lib/libcurand.so.10.4.0");
    let toolkit = machine.find_cuda(&[]).unwrap().toolkit;
    let found = |name| libraries::under_own_major(&toolkit, &target, name);
    assert_eq!(
        (found("curand"), found("cura")),
        (Ok(Some(machine.at("opt/cuda/lib/libcurand.so.10"))), Ok(None))
    );

    machine.library("opt/cuda/lib/libcurand.so.9", 62);
    assert_refused(found("curand"), &["libcurand.so.10", "libcurand.so.9", "the file name of one"]);
    machine.link("opt/cuda/lib/libcurand.so", "opt/cuda/lib/libcurand.so.10");
    assert_eq!(found("curand"), Ok(Some(machine.at("opt/cuda/lib/libcurand.so.10"))));

    let windows = Target(WINDOWS.into());
    for file in ["cublas64_13.dll", "cublasLt64_13.dll"] {
        machine.write(&format!("elsewhere/bin/x64/{file}"), "");
    }
    let part = locate::library_folder(&machine.at("elsewhere/include"), &toolkit, &windows);
    assert_eq!(
        libraries::under_own_major(&part, &windows, "cublas"),
        Ok(Some(machine.at("elsewhere/bin/x64/cublas64_13.dll")))
    );
}

#[test]
fn an_installer_keeps_some_libraries_under_extras() {
    let machine = Machine::new(LINUX);
    machine.cuda("opt/cuda", 12040);
    machine.write("opt/cuda/extras/CUPTI/include/cupti.h", "");
    machine.library("opt/cuda/extras/CUPTI/lib64/libcupti.so.12", 62);
    let parts = locate::library_folders(&machine.find_cuda(&[]).unwrap().toolkit, &Target(LINUX.into()));
    assert!(parts[0].header("cupti.h").is_some() && parts[0].library("libcupti.so.12").is_some());
}

#[test]
fn wheels_beside_the_toolkit_serve_if_they_are_for_its_release() {
    let machine = Machine::new(LINUX);
    machine.cuda("site/nvidia/cu13", 13000);
    for (folder, record) in [
        ("nvidia/nccl", "nvidia_nccl_cu13"),
        ("nvidia/cublas", "nvidia_cublas_cu12"),
        ("cutensor", "cutensor_cu13"),
        ("nvidia/cu12", "other"),
    ] {
        machine.write(&format!("site/{folder}/include/any.h"), "");
        machine.write(&format!("site/{record}-1.0.dist-info/METADATA"), "");
    }
    let toolkit = machine.find_cuda(&[("CUDA_PATH", "@/site")]).unwrap().toolkit;
    let parts = locate::library_folders(&toolkit, &Target(LINUX.into()));
    let roots = Vec::from_iter(parts.into_iter().filter_map(|part| part.root));
    assert_eq!(roots, ["site/nvidia/nccl", "site/cutensor"].map(|path| machine.at(path)));
}

#[test]
fn cudnns_installer_for_windows_has_folders_for_each_release() {
    let machine = Machine::new(LINUX);
    machine.cuda("cuda", 12090);
    for release in ["12.9", "13.0"] {
        for file in ["include/@/cudnn.h", "lib/@/x64/cudnn.lib", "bin/@/cudnn64_9.dll"] {
            machine.write(&format!("cudnn/{}", file.replace('@', release)), "");
        }
    }
    let (toolkit, target) =
        (machine.find_cuda(&[("CUDA_PATH", "@/cuda")]).unwrap().toolkit, Target(WINDOWS.into()));
    let part = locate::library_folder(&machine.at("cudnn"), &toolkit, &target);
    assert_eq!(part.header("cudnn.h"), Some(machine.at("cudnn/include/12.9/cudnn.h")));
    assert_eq!(part.library("cudnn.lib"), Some(machine.at("cudnn/lib/12.9/x64/cudnn.lib")));
    assert_eq!(
        libraries::under_own_major(&part, &target, "cudnn"),
        Ok(Some(machine.at("cudnn/bin/12.9/cudnn64_9.dll")))
    );
}
