//! A build never goes on with yesterday's toolkit, saved bindings or error.

use crate::project::*;
use crate::sources;

/// It prints its bindings' version. `first` is CUDA 99.0 and `second` 99.1, both dated long ago.
fn with_two_toolkits(features: &[&str]) -> Project {
    let project = Project::new(
        &dependency("cuda-driver-sys", features),
        "",
        r#"println!("{}", cuda_driver_sys::CUDA_VERSION);"#,
    );
    project.copy_headers_as_version_99("first");
    project.succeeds(
        "cp -r first second; sed -i s/99000/99010/ second/include/cuda.h; sed -i s/99000/99010/ second/include/cuda_runtime_api.h
        touch first/lib/libcudart.so.99.0.1 second/lib/libcudart.so.99.1.1; find first second -exec touch -d 2020-01-01 {} +",
    );
    project
}

pub fn bindings_that_are_saved_again_are_read_again() {
    let project = with_two_toolkits(&[]);
    let save = |toolkit| format!("CUDA_PATH=$PWD/{toolkit} CUDA_HIP_SAVE_BINDINGS=$PWD/saved cargo check");
    let read = "CUDA_PATH= CUDA_HIP_BINDINGS=$PWD/saved cargo run --no-default-features";
    project.succeeds(&format!("{}; {read}", save("first"))).with("99000");
    project.succeeds(&format!("{}; {read}", save("second"))).with("99010");

    let project = Project::new(&dependency("cuda-driver-sys", &[]), "", "");
    let twice = "cargo check; cargo check --features cuda-driver-sys/profiler";
    project.succeeds(&format!(
        "export CUDA_HIP_SAVE_BINDINGS=$PWD/saved; {twice}; {twice}; grep -x 'features profiler' saved/*"
    ));
}

pub fn installing_what_an_error_asks_for_clears_it() {
    let mut project = with_two_toolkits(&[]);
    let root = project.at("venv");
    project.set("CUDA_PATH", root).fails("mkdir venv; cargo check").with("names no usable CUDA");
    project.succeeds("mkdir venv/nvidia; mv first venv/nvidia/cu99; cargo run").with("99000");

    project.write("k.cu", "__global__ void k() {}");
    project.set_build(r#"Kernels::cuda().file("k.cu").output(Output::Ptx).compile("k");"#);
    project.fails("cargo check").with("has no nvcc");
    project.write(
        "bin/nvcc",
        &format!(
            "#!/bin/sh\nexec {:?} -I {:?} \"$@\"\n",
            env!("TESTED_CUDA_COMPILER"),
            env!("TESTED_CUDA_INCLUDE")
        ),
    );
    project
        .succeeds("chmod +x bin/nvcc; touch -d 2020-01-01 bin/nvcc; mv bin venv/nvidia/cu99; cargo check")
        .with("mixes releases: cuda.h is 99.0")
        .with("nvcc is 1");
}

pub fn saved_bindings_of_one_product_and_of_a_newer_release() {
    let mut project = with_two_toolkits(&[]);
    project.depend_on(&(dependency("cuda-runtime-sys", &[]) + &dependency("hip-runtime-sys", &[])), "");
    project.write("src/main.rs", "fn main() {}");
    let (saved, first) = (project.at("saved"), project.at("first"));
    project.set("HIP_PLATFORM", "amd").set("CUDA_PATH", first);
    project.succeeds("CUDA_PATH=$PWD/second CUDA_HIP_SAVE_BINDINGS=$PWD/saved cargo check; mkdir aside; mv saved/hip* aside");
    project.set("CUDA_HIP_BINDINGS", saved);
    project.succeeds("cargo check").with("for CUDA 99.1, but the library that is linked is 99.0's");
    project.succeeds("rm saved/*; mv aside/* saved; cargo check").without("warning");
}

pub fn bindings_go_when_they_are_turned_off() {
    let project = sources::project("cuda", &dependency("cuda-runtime-sys", &[]), "");
    let set_build =
        |body: &str| sources::set_build(&project, "cuda", &format!(r#"k.file("src/k.cu"); {body}"#));
    project.write("src/k.cu", "const int N = 1; __global__ void k(int *out) { *out = N; }");
    project.write("src/k.h", "#define N 2");
    project.write("src/main.rs", &sources::with_bindings("k", r#"println!("N is {N}");"#));
    for compile in [r#"compile("k")"#, "output(Output::Ptx).compile_each()"] {
        set_build(&format!("k.{compile};"));
        project.succeeds("cargo run").with("N is 1");
        set_build(&format!("k.bindings(false).{compile};"));
        project.fails("cargo run").with("k.rs");
    }

    // A file of that name stays if this build has written it.
    set_build(r#"Bindings::cuda().header("src/k.h").write("k"); k.bindings(false).compile("k");"#);
    project.succeeds("cargo run").with("N is 2");
    set_build(
        r#"std::fs::write(std::env::var("OUT_DIR").unwrap() + "/k.rs", "const N: i32 = 3;").unwrap();
        k.bindings(false).compile("k");"#,
    );
    project.succeeds("cargo run").with("N is 3");
}
