//! Each way of getting the crates ends in a program that runs the `dim3` scenario and calls all three.

// `cases!` calls each function as unsafe.
#![allow(unused_unsafe)]

#[allow(dead_code)] // shared with the dependents
#[path = "../dependents/project.rs"]
mod project;

use project::*;

fn main() {
    let _turn = take_turn();
    cuda_hip_tests::run_selected(cuda_hip_tests::cases! {
        from_git_and_vendored: [];
        from_packages: [];
        from_a_checkout_without_symlinks: [];
    });
}

const CRATES: [&str; 3] = ["cuda-driver-sys", "cuda-runtime-sys", "hip-runtime-sys"];

const BUILD_SUPPORT: [&str; 4] =
    ["cuda-hip-support", "cuda-hip-toolkit", "cuda-hip-generator", "cuda-hip-build"];

/// `source` says where a crate comes from, given its name and folder.
fn scenario(source: impl Fn(&str, &str) -> String) -> Project {
    let build = r#"cuda_hip_build::emit_rpath();
        cc::Build::new().cpp(true).includes(cuda_hip_build::Toolkit::cuda().unwrap().include_dirs).file("interop.cpp").compile("interop");"#;
    let main = r#"use cuda_runtime_sys::*;
        unsafe extern "C" { safe fn interop_grow(size: dim3) -> dim3; }
        println!("{:?}", interop_grow(dim3::new(1, 2, 3)));
        unsafe { println!("{} {} {}", cuda_driver_sys::cuInit(0), cudaGetDeviceCount(&mut 0), hip_runtime_sys::hipInit(0)) }"#;
    let mut project = Project::new("", build, main);
    let line = |name, folder| format!("{name} = {{ {} }}\n", source(name, folder));
    project.depend_on(
        &CRATES.map(|name| line(name, name)).concat(),
        &(line("cuda-hip-build", "build-support") + "cc = \"1\"\n"),
    );
    project.set("HIP_PLATFORM", "amd").succeeds("cp \"$CHECKOUT/tests/native/interop.cpp\" .");
    project
}

const GREW: &str = "dim3 { x: 2, y: 3, z: 4 }";

/// A repository with the checkout's files as they are now.
fn repository() -> Project {
    let holder = Project::new("", "", "");
    holder.succeeds(
        "git init -q repository; cd repository; git --work-tree=\"$CHECKOUT\" add -A
        git -c user.name=test -c user.email=test@example.invalid -c commit.gpgsign=false commit -qm test",
    );
    holder
}

fn from_git_and_vendored() {
    let holder = repository();
    let url = format!("file://{}", holder.at("repository").display()).replace(' ', "%20");
    let project = scenario(|_, _| format!("git = {url:?}"));
    project.succeeds("cargo run").with(GREW);
    project.succeeds(
        "mkdir .cargo; cargo vendor --respect-source-config > sources; mv sources .cargo/config.toml",
    );
    drop(holder);
    project.succeeds("cargo run --offline -v").with("vendor/cuda-driver-sys").with(GREW);
}

fn from_packages() {
    let project = scenario(|_, _| "version = \"0.4\"".into());
    let patch = |name| format!("{name}.path = \"{name}-{}\"\n", env!("CARGO_PKG_VERSION"));
    project.write(
        "patch",
        &format!("[patch.crates-io]\n{}{}", CRATES.map(patch).concat(), BUILD_SUPPORT.map(patch).concat()),
    );
    project.succeeds(&format!(
        "cargo package --manifest-path \"$CHECKOUT/Cargo.toml\" --no-verify --allow-dirty --target-dir packaged -p {} -p {}
        for crate in packaged/package/*.crate; do tar xf \"$crate\"; done
        cat patch >> Cargo.toml; ls cuda-driver-sys-*/LICENSE-MIT",
        BUILD_SUPPORT.join(" -p "),
        CRATES.join(" -p ")
    ));
    project.succeeds("cargo run").with(GREW);
}

fn from_a_checkout_without_symlinks() {
    let holder = repository();
    holder.succeeds(
        "git -c core.symlinks=false clone -q repository clone; test -f clone/cuda-driver-sys/wrapper",
    );
    scenario(|_, folder| format!("path = {:?}", holder.at("clone").join(folder)))
        .succeeds("cargo run")
        .with(GREW);
}
