//! Builds from saved bindings.

use crate::project::*;

const USES_ALL_THREE: &str = r#"unsafe {
    println!("{} {} {}", cuda_driver_sys::cuInit(0), cuda_runtime_sys::cudaGetDeviceCount(&mut 0), hip_runtime_sys::hipInit(0));
    println!("{}", cuda_driver_sys::CUDA_VERSION);
}"#;

fn all_three(driver_features: &[&str], hip_features: &[&str]) -> String {
    dependency("cuda-driver-sys", driver_features)
        + &dependency("cuda-runtime-sys", &[])
        + &dependency("hip-runtime-sys", hip_features)
}

pub fn with_a_toolkit_and_no_libclang() {
    let hip_features = [HIP_FEATURES, &["hiprtc"]].concat();
    let dependencies = all_three(&["nvrtc", "gl"], &hip_features);
    let build = r#"cuda_hip_build::emit_rpath(); println!("cargo::rerun-if-changed=build.rs");"#;
    let mut project = Project::without_kernels(&dependencies, build, USES_ALL_THREE);
    let folder = project.at("saved bindings");
    project.set("CUDA_HIP_SAVE_BINDINGS", &folder).succeeds("cargo run > generated.txt");
    // Cargo takes the new files for a change, once.
    project.succeeds("cargo build");
    project.assert_up_to_date();
    project.succeeds("rm -r 'saved bindings'; cargo build; ls 'saved bindings'").with("nvrtc.bindings");

    project.depend_on(&without_defaults(&dependencies), &dependency("cuda-hip-build", &[]));
    project.set("CUDA_HIP_SAVE_BINDINGS", "").set("LIBCLANG_PATH", "/nowhere");
    project.fails("cargo build").with("the feature `bindgen` is off and CUDA_HIP_BINDINGS is not set");
    project.set("CUDA_HIP_BINDINGS", &folder).succeeds("cargo run | cmp - generated.txt").without("warning");
    project.assert_up_to_date();
    project.succeeds("cargo tree").without("bindgen");

    project.succeeds("truncate -s 9000 saved*/cuda-runtime.bindings");
    project.fails("cargo build").with("cuda-runtime.bindings: it is damaged or half-written");
    project.depend_on(&without_defaults(&dependency("cuda-driver-sys", &["profiler"])), "");
    project.fails("rm build.rs; cargo build").with("saved without the feature `profiler`");
}

/// No machine has version 99, which hides whatever this one has.
pub fn with_no_toolkit() {
    let dependencies = all_three(&[], &[]);
    let mut project = Project::without_kernels(&dependencies, "", USES_ALL_THREE);
    project.copy_headers_as_version_99("future");
    project.set("HIP_PLATFORM", "amd");
    project.succeeds("CUDA_PATH=$PWD/future HIP_PATH=$PWD/future CUDA_HIP_SAVE_BINDINGS=$PWD/saved cargo check; rm -r future");

    project.depend_on(&without_defaults(&dependencies), &dependency("cuda-hip-build", &[]));
    let folder = project.at("saved");
    project.set("CUDA_HIP_BINDINGS", folder).set("HIP_PATH", "");
    project.fails("cargo check").with("the bindings in CUDA_HIP_BINDINGS are for major version 99");
    project.set("CUDA_PATH", "");
    project.write(
        "build.rs",
        r#"use cuda_hip_build::*;
        fn main() { emit_cfgs(); for output in [Output::Library, Output::Ptx] { Kernels::cuda().file("k.cu").output(output).compile("k"); } }"#,
    );
    project
        .write("src/bin/module.rs", r#"fn main() { _ = include!(concat!(env!("OUT_DIR"), "/k.ptx.rs")); }"#);
    project.succeeds("cargo check; DOCS_RS=1 cargo doc --no-deps -p dependent -p cuda-driver-sys -p cuda-runtime-sys -p hip-runtime-sys");
    project.fails("cargo build").with("saved_bindings_need_a_CUDA_99_toolkit_to_link");

    project.depend_on(
        &without_defaults(&(dependency("cuda-driver-sys", &[]) + &dependency("hip-runtime-sys", &[]))),
        "",
    );
    project.write(
        "src/main.rs",
        r#"fn main() { println!("{} {:?}", cuda_driver_sys::CUDA_VERSION, hip_runtime_sys::load_error()) }"#,
    );
    project
        .succeeds("rm -r build.rs src/bin; cargo run")
        .with("99000 Some(\"libamdhip64.so.99")
        .without("warning");
}

pub fn format_1_compiles() {
    let main = r#"use cuda_driver_sys::*; println!("{} {}", unsafe { Record::default().id() }, CUDA_ERROR_NOT_FOUND); _ = unsafe { cuStart(0) };"#;
    let mut project = Project::new(&without_defaults(&dependency("cuda-driver-sys", &[])), "", main);
    project
        .set("CUDA_PATH", "")
        .set("CUDA_HIP_BINDINGS", checkout().join("build-support/tests/sys/format-1"));
    project.succeeds("cargo run").with("0 CUDA_ERROR_NOT_FOUND (500)");
}

/// Every name of the sample is used as a program written for that release would.
pub fn the_released_commits_files_compile() {
    let main = r#"use cuda_driver_sys::*;
        let _: [unsafe extern "C" fn(CUstream, Option<unsafe extern "C" fn(*mut Record)>) -> CUresult; 2] = [cuWait, per_thread::cuWait];
        let _: (cuuint64_t, Flags, unsafe extern "C" fn() -> *const std::ffi::c_char) = (0u64, CU_GET_PROC_ADDRESS_LEGACY_STREAM, cuText);
        unsafe { println!("{} {:?} {CUDA_VERSION} {}", Record::default().weight(), CU_STREAM_LEGACY, cuStart(0).name().is_some()) }"#;
    let mut project = Project::new(&without_defaults(&dependency("cuda-driver-sys", &[])), "", main);
    for format in ["format-1-released", "format-2-released", "format-3-released"] {
        project
            .set("CUDA_PATH", "")
            .set("CUDA_HIP_BINDINGS", checkout().join("build-support/tests/sys").join(format));
        project.succeeds("cargo run").with("0 0x1 99000");
    }
}

pub fn a_released_file_of_a_dependents_header_compiles() {
    let main = r#"let mut params = Params { factor: 1.5, ..Default::default() };
        params.set_flags(5);
        let _ = || unsafe { launch_scale(cuda_driver_sys::CU_STREAM_LEGACY, Mode::Fast).result() };
        let mut arguments = scale::Arguments { values: std::ptr::null_mut(), params };
        println!("{BLOCK} {} {} {:?} {}", Mode::Exact.0, params.flags(), scale::NAME, arguments.pointers().len());"#;
    let mut project = Project::new(&without_defaults(&dependency("cuda-driver-sys", &[])), "", "");
    project.write(
        "src/main.rs",
        &format!(r#"include!(concat!(env!("OUT_DIR"), "/own.rs")); fn main() {{ {main} }}"#),
    );
    project.set_build(r#"Bindings::cuda().header("src/own.h").write("own");"#);
    for format in ["format-2-released", "format-3-released"] {
        project
            .set("CUDA_PATH", "")
            .set("CUDA_HIP_BINDINGS", checkout().join("build-support/tests/sys").join(format));
        project.succeeds("cp \"$CUDA_HIP_BINDINGS/src/own.h\" src; cargo run").with("128 7 5 \"scale\" 2");
    }
}
