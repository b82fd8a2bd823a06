//! A crate that leaves its author's machine: saved modules, Rust's `dylib`, and builds that give the same bytes anywhere.

use crate::project::*;
use crate::sources::{project, set_build, with_bindings};

const MODULES: &str = r#"k.define("N", "2").output(Output::Fatbin).clone().folder("kernels").compile_each_into("k");
    k.bindings(false).file("kernels/a.cu").output(Output::Ptx).compile("plain");"#;

const PRINTS_MODULES: &str = r#"static PLAIN: &[u8] = include!(concat!(env!("OUT_DIR"), "/plain.ptx.rs"));
    assert!(a::CODE.len() > 1000 && String::from_utf8_lossy(PLAIN).contains(".entry"));
    println!("{:?} {:?} {PLAIN:?}", a::CODE, a::Arguments::SIZE);"#;

pub fn saved_modules_need_no_toolkit() {
    let mut project = project("cuda", &dependency("cuda-driver-sys", &[]), MODULES);
    project.write("kernels/a.cu", "#include \"a.h\"\nstatic __global__ void a(real *out) { *out = N; } void *use() { return (void *)a; }");
    project.write("kernels/a.h", "typedef float real;");
    project.write("src/main.rs", &with_bindings("k", PRINTS_MODULES));
    let folder = project.at("saved");
    project.use_cuda_of_version_99();
    project.set("CUDAARCHS", "80;90").set("CUDA_HIP_SAVE_BINDINGS", &folder);
    project.succeeds("cargo run > with-toolkit; rm -r future; cargo clean -p dependent; sed -i 's/$/\\r/' saved/dependent.*");
    project.set("CUDA_PATH", "").set("CUDA_HIP_SAVE_BINDINGS", "").set("CUDA_HIP_BINDINGS", &folder);
    for architectures in ["", "sm_90, 8.0"] {
        project
            .set("CUDAARCHS", architectures)
            .succeeds("cargo run | cmp - with-toolkit")
            .without("warning: dependent");
    }
    project
        .fails("CUDAARCHS=75 cargo check")
        .with("the module k.a.fatbin was not saved for the architectures 75");
    project
        .fails("sed -i s/float/int/ kernels/a.h; cargo check")
        .with("k.a.fatbin.bindings: kernels/a.h has changed");
    project.succeeds("sed -i s/int/float/ kernels/a.h; cargo check");
    for (change, named) in [
        (r#"k.flag("-I/elsewhere");"#, "flag -I/elsewhere"),
        (r#"k.architectures("90");"#, "architectures 90"),
        (r#"k.include("src");"#, "include src"),
        ("k.device_debug(true);", "device_debug"),
        (r#"k.for_files("a.cu", |it| { it.at_least("90"); });"#, "at_least 90"),
    ] {
        set_build(&project, "cuda", &format!("{change} {MODULES}"));
        project.fails("cargo check").with("k.a.fatbin.bindings: it was saved for").with(named);
    }
}

const USES_THE_DYLIB: &str = r#"use {cuda_runtime_sys::launch::*, dependent::*};
    fn main() {
        assert!(!gain::address().is_null() && unsafe { launcher(2) } == 3);
        let outcome = unsafe { Launch::new(1, 1).run(scale::Arguments { by: 2.0 }) };
        println!("launched: {outcome:?}");
    }"#;

pub fn kernels_in_a_dylib() {
    let project = project("cuda", "", r#"k.file("src/k.cu").compile("k");"#);
    project.write(
        "src/k.cu",
        r#"__device__ float gain; __global__ void scale(float by) { gain *= by; } extern "C" int launcher(int n) { return n + 1; }"#,
    );
    project.write("src/lib.rs", r#"include!(concat!(env!("OUT_DIR"), "/k.rs"));"#);
    project.write("user/src/main.rs", USES_THE_DYLIB);
    let dependencies = dependency("cuda-runtime-sys", &[]) + "dependent.path = \"..\"";
    project.write(
        "user/Cargo.toml",
        &format!(
            "[package]\nname = \"user\"\nedition = \"2024\"\n[workspace]\n[dependencies]\n{dependencies}"
        ),
    );
    project.succeeds("rm src/main.rs; cp Cargo.lock user");
    let as_dylib = |features| {
        let library = "[lib]\ncrate-type = [\"dylib\"]\n";
        project.depend_on(
            &(dependency("cuda-runtime-sys", features) + library),
            &dependency("cuda-hip-build", &[]),
        )
    };
    as_dylib(&[]);
    project.fails("cargo build").with("this crate is a Rust `dylib`").with("the feature `shared`");
    as_dylib(&["shared"]);
    for level in [0, 2] {
        project
            .succeeds(&format!("cd user; cargo run --config profile.dev.package.dependent.opt-level={level}"))
            .with("launched: ");
    }
    project
        .succeeds(r#"nm "$built/user" "$built"/deps/libdependent*.so"#)
        .with(" U cudaGetFuncBySymbol")
        .without(" t cudaMalloc\n");
}

const PRIVATE: &str = r#"#include <cassert>
    #ifdef __HIP__
    #include <hip/hip_runtime.h>
    #endif
    namespace { __device__ int hidden; __global__ void local(int n) { hidden += n; } }
    template <class T> __global__ void fill(T *out) { *out = N; }
    extern "C" void LAUNCH(int n) { assert(n); local<<<1, 1>>>(n); fill<<<1, 1>>>(&n); }"#;

fn same_bytes_in_two_folders(builder: &str, dependencies: &str) {
    let body = r#"k.file("src/k.cu").define("N", "1").compile("plain");
        k.clone().define("LAUNCH", "other").relocatable_device_code(true).compile("linked");
        k.output(Output::Fatbin).compile("module");"#;
    let sums = |subfolder: &str| {
        let project = project(builder, dependencies, body);
        project.write("src/k.cu", PRIVATE);
        let build = format!(
            r#"mkdir {subfolder}; mv Cargo.* build.rs src {subfolder}; cd {subfolder}
            CC_SHELL_ESCAPED_FLAGS=1 CXXFLAGS="'-ffile-prefix-map=$PWD=.'" cargo build --quiet
            cd {OUT}; cksum lib*.a *.fatbin plain.rs"#
        );
        project.succeeds(&build).with("liblinked.a").printed().to_owned()
    };
    assert_eq!(sums("a"), sums("another"));
}

pub fn the_same_bytes_in_any_folder() {
    same_bytes_in_two_folders("cuda", &dependency("cuda-runtime-sys", &[]));
}

pub fn the_same_bytes_in_any_folder_on_amd() {
    same_bytes_in_two_folders("hip", &dependency("hip-runtime-sys", &["link"]));
}
