//! Version gates, metadata, link modes, messages and rebuilds.

use crate::project::*;
use cuda_driver_sys::CUDA_VERSION;

pub fn version_gates_and_metadata() {
    let (major, minor) = (CUDA_VERSION / 1000, CUDA_VERSION % 1000 / 10);
    let build = r#"cuda_hip_build::emit_cfgs();
        let include = std::env::var_os("DEP_CUDA_RUNTIME_SYS_INCLUDE").unwrap();
        assert!(std::env::split_paths(&include).any(|dir| dir.join("cuda.h").exists()));
        println!("cargo::rustc-env=VERSION={}", std::env::var("DEP_CUDA_RUNTIME_SYS_VERSION").unwrap());"#;
    let main = format!(
        r#"println!("{{}} {{:?}}", env!("VERSION"), [
            cfg!(cuda_at_least = "11.8"), cfg!(cuda_at_least = "{major}.{minor}"), cfg!(hip_at_least = "5.2"), cfg!(hip_platform = "{PLATFORM}"),
            cfg!(cuda_at_least = "{major}.{}"), cfg!(cuda_at_least = "{}.0"), cfg!(hip_at_least = "20.0")]);"#,
        minor + 1,
        major + 1
    );
    let mut project = Project::without_kernels(
        &(dependency("cuda-runtime-sys", &[]) + &dependency("hip-runtime-sys", HIP_FEATURES)),
        build,
        &main,
    );
    project.set("HIP_PLATFORM", PLATFORM.to_uppercase());
    project
        .succeeds("cargo run")
        .with(&format!("{major}.{minor} [true, true, true, true, false, false, false]"))
        .without("warning");
    project.assert_up_to_date();
    // A gate that could never be true is pointed out.
    project.write("src/main.rs", r#"fn main() { _ = cfg!(cuda_at_least = "12"); }"#);
    project.succeeds("cargo build").with("unexpected `cfg` condition value: `12`");
}

pub fn each_failure_is_one_message() {
    let project = Project::without_kernels(&dependency("cuda-runtime-sys", &[]), "", "");
    project
        .fails("CUDA_PATH=/nowhere cargo check")
        .with("CUDA_PATH: /nowhere: No such file")
        .with("pip install");
    project.fails("LIBCLANG_PATH=/nowhere cargo check").with("cannot load libclang").with("libclang-dev");
    project.write("partial/include/cuda_runtime.h", "");
    project.succeeds(&format!("cp {:?}/cuda.h partial/include", env!("TESTED_CUDA_INCLUDE")));
    project
        .fails("CUDA_PATH=$PWD/partial cargo check")
        .with("crt/host_config.h is missing")
        .with("nvidia-cuda-crt");

    project.write("outside/stray.h", "");
    project.succeeds("echo '#include <stray.h>' >> partial/include/cuda.h");
    project
        .fails("CPATH=$PWD/outside CUDA_PATH=$PWD/partial cargo check")
        .with("outside/stray.h would be read");

    project.depend_on(&dependency("hip-runtime-sys", &[]), "");
    project.fails("HIP_PLATFORM=intel cargo check").with("neither `amd` nor `nvidia`");
    project.fails("HIP_PLATFORM=nvidia cargo check").with("needs the feature `nvidia`");
}

pub fn linked_driver() {
    let main = r#"println!("{}", unsafe { cuda_driver_sys::cuInit(1) });"#;
    let project = Project::without_kernels(
        &dependency("cuda-driver-sys", &["link"]),
        "cuda_hip_build::emit_rpath();",
        main,
    );
    project.succeeds("cargo build; readelf -d \"$built/dependent\"").with("[libcuda.so.1]").without("PATH)");
    project.succeeds("find \"$CARGO_TARGET_DIR\" -name 'libcuda.so*'").without("libcuda.so");
    let fake = concat!(env!("OUT_DIR"), "/fake_driver.so");
    project
        .succeeds(&format!("cp {fake:?} libcuda.so.1; LD_LIBRARY_PATH=. \"$built/dependent\""))
        .with("unknown status (123456)");
}

pub fn a_changed_header_or_link_rebuilds() {
    let mut project = Project::without_kernels(
        &dependency("cuda-driver-sys", &[]),
        "",
        r#"println!("{}", cuda_driver_sys::CUDA_VERSION);"#,
    );
    project.copy_headers_as_version_99("first");
    // Dated long ago, as a package manager leaves them.
    project.succeeds("cp -r first second; sed -i s/99000/99010/ second/include/cuda.h; find second -exec touch -d 2020-01-01 {} +; ln -s first cuda");
    let root = project.at("cuda/");
    project.set("CUDA_PATH", root).succeeds("cargo run").with("99000");
    project.assert_up_to_date();
    project.succeeds("ln -sfn second cuda; cargo run").with("99010");
    project.succeeds("sed -i s/99010/99020/ second/include/cuda.h; touch -d 2020-01-01 second/include/cuda.h; cargo run").with("99020");
}
