//! The lazy loader on Windows, against native/fake_driver.c. It writes to System32, so it runs in a Wine prefix only.

#![cfg(windows)]

use cuda_driver_sys::__support::Library;
use cuda_driver_sys::*;
use std::ffi::CString;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

fn built(name: &str) -> PathBuf {
    Path::new(env!("OUT_DIR")).join(name)
}

/// A library is opened once in a process, so each situation gets a new one.
fn report_of_a_program_in(folder: &Path) -> String {
    let program = folder.join("program.exe");
    fs::copy(env::current_exe().unwrap(), &program).unwrap();
    let mut command = Command::new(program);
    command.args(["--ignored", "--nocapture"]).current_dir(folder).env("PATH", folder);
    String::from_utf8_lossy(&command.output().unwrap().stdout).into()
}

#[test]
#[ignore = "another test runs it, and judges what it prints"]
fn report() {
    unsafe { println!("{:?} {:?}", [cuInit(0), cuCtxSynchronize(), cuInit(1)], load_error()) }
}

#[test]
fn the_driver_comes_from_system32_alone() {
    assert!(env::var_os("WINEPREFIX").is_some(), "this would replace a real driver");
    let (installed, folder) = (Path::new(r"C:\windows\system32\nvcuda.dll"), tempfile::tempdir().unwrap());
    fs::remove_file(installed).ok();
    // It is the program's folder, the current one, and all of PATH.
    fs::copy(built("fake_driver.so"), folder.path().join("nvcuda.dll")).unwrap();
    let absent = report_of_a_program_in(folder.path());
    assert!(absent.contains("CUDA_ERROR_NOT_INITIALIZED] Some(\"nvcuda.dll: Module not found"), "{absent}");

    fs::rename(folder.path().join("nvcuda.dll"), installed).unwrap();
    let present = report_of_a_program_in(folder.path());
    fs::remove_file(installed).unwrap();
    assert!(present.contains("[CUDA_SUCCESS, CUDA_ERROR_NOT_FOUND, 123456] None"), "{present}");
}

fn library(candidates: &[PathBuf]) -> Library {
    let name = |path: &PathBuf| &*Box::leak(CString::new(path.to_str().unwrap()).unwrap().into_boxed_c_str());
    Library::new(Vec::from_iter(candidates.iter().map(name)).leak(), &[], false)
}

#[test]
fn a_library_finds_those_beside_it_and_a_loaded_one_wins() {
    let folder = tempfile::Builder::new().prefix("dépendent ").tempdir().unwrap();
    let (importer, elsewhere) =
        (folder.path().join("importer.dll"), PathBuf::from("C:/nowhere/importer.dll"));
    fs::copy(built("importer.dll"), &importer).unwrap();
    assert!(
        library(&[importer.clone(), elsewhere.clone()]).error().is_some(),
        "it opened without its import"
    );
    fs::copy(built("fake_driver.so"), folder.path().join("fake_driver.so")).unwrap();
    assert_eq!(library(&[importer]).error(), None);
    assert_eq!(library(&[elsewhere]).error(), None);
}

#[test]
fn cudart_reports_no_driver() {
    use cuda_runtime_sys::*;

    assert_eq!(unsafe { cudaGetDeviceCount(&mut 0) }, cudaErrorInsufficientDriver);
    assert_eq!(
        unsafe { std::ffi::CStr::from_ptr(cudaGetErrorName(cudaErrorNotReady)) },
        c"cudaErrorNotReady"
    );
}

#[cfg(all(hip_platform = "amd", feature = "extras"))]
#[test]
fn hiprtc_of_another_minor_version_is_found() {
    use hip_runtime_sys::{HIP_VERSION_MAJOR, HIP_VERSION_MINOR, hiprtc};

    let name = format!("hiprtc{HIP_VERSION_MAJOR:02}{:02}.dll", HIP_VERSION_MINOR + 3);
    fs::copy(built("fake_driver.so"), env::current_exe().unwrap().with_file_name(name)).unwrap();
    assert_eq!(hiprtc::load_error(), None);
}
