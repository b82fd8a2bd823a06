//! What a kernel's author meets all day: clippy beside a build, many kernels, and an editor.

use crate::project::*;
use crate::sources::{project, set_build, with_bindings};
use std::process::Command;

pub fn clippy_compiles_no_kernel_again() {
    let body = r#"let generated = std::env::var("OUT_DIR").unwrap() + "/made.cu";
        std::fs::write(&generated, "extern \"C\" __global__ void made(short) {}").unwrap();
        k.files(["src/k.cu", &generated]).define("N", "4").relocatable_device_code(true).compile("k");"#;
    let mut project = project("cuda", &dependency("cuda-runtime-sys", &[]), body);
    project.write("src/k.cu", "struct P { int v[N]; }; template <class T> __global__ void k(T, P) {} void go() { k<<<1, 1>>>(1, {}); }");
    project.write(
        "src/main.rs",
        &with_bindings("k", "assert_eq!(k_int::Arguments::SIZE + made::Arguments::SIZE, 22);"),
    );
    project.write("logger", "#!/bin/sh\necho compiled >> log\nexec \"$@\"\n");
    let logger = project.at("logger");
    project.set("CMAKE_CUDA_COMPILER_LAUNCHER", logger);
    project
        .succeeds("chmod +x logger; cargo run; rm log; cargo clippy -v; test ! -e log")
        .with("build-script-build");
    // What one build has compiled serves the other, and neither keeps the old code.
    project.succeeds("sed -i 's/int v/long v/' src/k.cu; sed -i s/22/42/ src/main.rs; cargo clippy; rm log; cargo run; test ! -e log");
}

const CLANGD: &str = "clangd-22";

pub fn why_no_clangd() -> Option<String> {
    Command::new(CLANGD).arg("--version").output().err().map(|_| format!("needs {CLANGD}"))
}

const RIGHT: &str = r#"#include <vector>
    #include "own.h"
    static_assert(__cplusplus > 201703L && FROM_FLAG == 2 && sizeof(TEXT) == 4, "");
    __global__ void k(__half *values) {
        __shared__ float sums[BLOCK];
        sums[threadIdx.x] = sinf(values[0]);
        __syncthreads();
        atomicAdd(sums, 1.0f);
    }
    void go() { k<<<std::vector<int>(2).size(), BLOCK>>>(nullptr); }"#;

fn clangd_reads_it(builder: &str, dependencies: &str, includes: &str) {
    let body = r#"k.bindings(false).file("src/k.cu").include("my headers").define("TEXT", "\"a b\"").flag("-std=c++20")
        .for_files("k.cu", |it| { it.flag("-DFROM_FLAG=2"); }).output(Output::Fatbin).compile("k");"#;
    let mut project = project(builder, dependencies, body);
    project.write("my headers/own.h", "constexpr int BLOCK = 32;");
    project.write("src/k.cu", &format!("{includes}\n{RIGHT}"));
    project.write(
        "compile_commands.json",
        r#"[{"directory": "/", "command": "cc -c b.c", "file": "b.c", "output": "b.o"}]"#,
    );
    let database = project.at("compile_commands.json");
    project.set("CUDA_HIP_COMPILE_COMMANDS", database);
    project.succeeds("cargo check; cargo check; cat compile_commands.json").with("cc -c b.c");
    project.succeeds("cargo check -v").without("Running");
    let check = format!("{CLANGD} --check=src/k.cu --check-locations=false");
    project.succeeds(&check).with("Compile command from CDB").with("All checks completed, 0 errors");
    // A source that does not compile has its entry too.
    project
        .fails("rm compile_commands.json; echo 'int wrong = absent;' >> src/k.cu; cargo check")
        .with("src/k.cu:1");
    project.fails(&check).with("'absent'").with("All checks completed, 1 errors");

    set_build(&project, builder, body);
    project
        .fails("echo 'notes' > compile_commands.json; cargo check")
        .with("CUDA_HIP_COMPILE_COMMANDS: cannot update");
    project.succeeds("grep -x notes compile_commands.json");
}

pub fn clangd_reads_cuda() {
    let includes =
        "#include <cuda_fp16.h>\n#include <cooperative_groups.h>\n#include <cub/block/block_reduce.cuh>";
    clangd_reads_it("cuda", &dependency("cuda-driver-sys", &[]), includes);
}

pub fn clangd_reads_hip() {
    let includes = "#include <hip/hip_runtime.h>\n#include <hip/hip_fp16.h>";
    clangd_reads_it("hip", &dependency("hip-runtime-sys", HIP_FEATURES), includes);
}

pub fn any_name_serves_a_parameter_of_shared_arguments() {
    let project =
        project("cuda", &dependency("cuda-runtime-sys", &[]), r#"k.file("src/k.cu").compile("k");"#);
    let names =
        "int usize, int str, int Arguments, int None, int FnOnce, int R, int launch, int core, int NAME";
    project.write(
        "src/k.cu",
        &format!(
            "__global__ void one({names}) {{}} __global__ void twin({names}) {{}} __global__ void none() {{}}"
        ),
    );
    let main = r#"use cuda_runtime_sys::Kernel;
        let mut arguments = one::Arguments::from((1, 2, 3, 4, 5, 6, 7, 8, 9));
        assert_eq!((arguments.usize_, arguments.launch, arguments.pointers().len(), one::Arguments::SIZE), (1, 7, 9, 36));
        assert!(one::Arguments::address() == one::address() && twin::Arguments::address() != one::address());
        assert_eq!((twin::Arguments::NAME, format!("{:?}", none::Arguments {})), (twin::NAME, "Arguments".into()));"#;
    project.write("src/main.rs", &with_bindings("k", main));
    project.succeeds("cargo run").without("warning");
    project.write(
        "src/main.rs",
        &with_bindings("k", "let _ = |one: one::Arguments| -> twin::Arguments { one };"),
    );
    project.fails("cargo check").with("mismatched types");
}
