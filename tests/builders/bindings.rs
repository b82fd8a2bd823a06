//! `Bindings`, for a library and for one's own kernels.

use crate::project::*;

const WITH_CHECK: &str = r#"#[cfg(test)] mod check { include!(concat!(env!("OUT_DIR"), "/check.rs")); }"#;

/// A crate beside an installed library, `vendor`, whose header has one of each construct.
fn with_a_library(calls: &str, main: &str) -> Project {
    let project = Project::new("", "", "");
    project.depend_on(&dependency("cuda-runtime-sys", &[]), &dependency("cuda-hip-build", &["check"]));
    project.succeeds(&format!(
        r#"mkdir -p 'my vendor/include' 'my vendor/lib'; cd 'my vendor'; cp "$CHECKOUT/tests/generator/constructs.h" .
        c++ -w -shared -fPIC -I . -I {include:?} -I {include:?}/../../cuda_nvcc/include -Wl,-soname,libvendor.so.7 "$CHECKOUT/tests/builders/constructs.cpp" -o lib/libvendor.so.7
        (echo '#include <cuda_runtime.h>'; grep -v __global__ constructs.h; echo 'extern "C" __attribute__((ms_abi)) int microsoft(int, int);') > include/vendor.h"#,
        include = env!("TESTED_CUDA_INCLUDE")
    ));
    project.set_build(&format!(
        r#"let vendor = {VENDOR}{calls}.write("vendor"); Check::generated(&vendor, "crate").write("check");"#
    ));
    project.write("src/main.rs", &format!(r#"include!(concat!(env!("OUT_DIR"), "/vendor.rs")); {WITH_CHECK} fn main() {{ unsafe {{ {main} }} }}"#));
    project
}

const VENDOR: &str = r#"Bindings::cuda().header("vendor.h").folder("my vendor").library("vendor").status("Status", "STATUS_NO_LIBRARY", "STATUS_NO_FUNCTION")"#;

const CALLS: &str = r#"extern "C" fn callback(level: i32, _: *mut std::ffi::c_void) { print!("level {level}, ") }
    let _: cuda_runtime_sys::float4 = Params::default().scale;
    let mut bits = Bits::default();
    bits.set_high(9);
    println!("{} {} {} {}", start(&mut NO_HANDLE.clone(), Some(callback)), sum(2, 1.5, 2.5), renamed(), grow(1));
    println!("{} {} {} {:?}", mangled(&Packed { tag: 0, value: 5 }), microsoft(9, 2), bits.high(), weights().as_ref());
    println!("{:?}", load_error());"#;

pub fn a_library_lazy_linked_and_missing() {
    let project = with_a_library(r#".link(std::env::var("LINK").is_ok())"#, CALLS);
    let answers = "level 3, STATUS_OK (0) 4 2 2\n5 7 9 Some([0.5, 1.5])\nNone";
    project.succeeds("cargo build; \"$built/dependent\"").with(answers).without("warning");
    project.assert_up_to_date();
    project.succeeds("cargo test -- --nocapture").with("0 mismatches, 0 missing");
    // Opened by its name alone, once the toolkit's file is gone; and then not at all.
    project.succeeds("mv 'my vendor/lib' moved; LD_LIBRARY_PATH=moved \"$built/dependent\"").with(answers);
    project
        .succeeds("\"$built/dependent\"; mv moved 'my vendor/lib'")
        .with("STATUS_NO_LIBRARY (1) -1 -1 -1\n0 -1 9 None")
        .with("libvendor.so.7: cannot open");
    project
        .succeeds("touch build.rs; LINK=1 cargo build; \"$built/dependent\"; readelf -d \"$built/dependent\"")
        .with(answers)
        .with("[libvendor.so.7]");

    project.succeeds("sed -i 's/println!(\"{:?}\", load_error())/#[allow(deprecated)] println!(\"{:?}\", old())/' src/main.rs; touch build.rs");
    project.succeeds("cargo run").with("\n-1\n");
}

pub fn saved_until_the_header_changes() {
    let mut project = with_a_library("", "println!(\"{} {OWN}\", grow(1))");
    project.write("src/own.h", "#define OWN 5\n");
    project.succeeds(r#"echo 'include!(concat!(env!("OUT_DIR"), "/own.rs"));' >> src/main.rs"#);
    let build = format!(r#"{VENDOR}.write("vendor"); Bindings::cuda().header("src/own.h").write("own");"#);
    project.set_build(&build);
    project
        .succeeds("CUDA_HIP_SAVE_BINDINGS=$PWD/saved cargo run; ls saved")
        .with("2 5")
        .with("dependent.vendor.bindings");

    let folder = project.at("saved");
    project.depend_on(
        &without_defaults(&dependency("cuda-runtime-sys", &[])),
        &dependency("cuda-hip-build", &[]),
    );
    project.set("CUDA_HIP_BINDINGS", folder).set("LIBCLANG_PATH", "/nowhere");
    project
        .succeeds("rm -r 'my vendor/include'; sed -i 's/$/\\r/' src/own.h; cargo run")
        .with("2 5")
        .without("warning");
    project.assert_up_to_date();
    project.fails("echo '#define OWN 6' > src/own.h; cargo build").with("src/own.h has changed since");
    project.set_build(&build.replace(".write(\"vendor", ".define(\"NEW\", None).write(\"vendor"));
    project.fails("cargo build").with("the build script now asks for header vendor.h; define NEW=1");
}

pub fn one_builds_on_another() {
    let project = with_a_library("", "");
    project.write("my vendor/include/second.h", "#include <stdio.h>\n#include <cuda.h>\n#include <cuda_fp16.h>\n#include <vendor.h>\nextern \"C\" Status second(Handle, Params, __half *, CUcontext, FILE *);");
    project.set_build(&format!(
            r#"{VENDOR}.write("vendor");
            let second = Bindings::cuda().header("second.h").folder("my vendor/include").builds_on("crate::vendor", "vendor").write("second");
            Check::generated(&second, "crate").write("check");"#
        ),
    );
    project.write(
        "src/main.rs",
        &format!(
            r#"mod vendor {{ include!(concat!(env!("OUT_DIR"), "/vendor.rs")); }} include!(concat!(env!("OUT_DIR"), "/second.rs")); {WITH_CHECK}
            const _: unsafe extern "C" fn(vendor::Handle, vendor::Params, *mut cuda_runtime_sys::__half, cuda_driver_sys::CUcontext, *mut std::ffi::c_void) -> vendor::Status = second;
            fn main() {{}}"#
        ),
    );
    project.depend_on(
        &(dependency("cuda-runtime-sys", &[]) + &dependency("cuda-driver-sys", &[])),
        &dependency("cuda-hip-build", &["check"]),
    );
    project.succeeds("cargo test -- --nocapture").with("0 mismatches, 0 missing").with(" 1 functions");
}

pub fn one_builds_on_a_crate_whose_name_starts_with_crate() {
    let (sys, build) = (dependency("cuda-driver-sys", &[]), dependency("cuda-hip-build", &[]));
    let main = r#"include!(concat!(env!("OUT_DIR"), "/second.rs"));
        const _: unsafe extern "C" fn(crater_sys::Point) = draw;
        fn main() {}"#;
    let project = Project::new("", "", "");
    project.depend_on(&format!("{sys}crater-sys.path = \"crater\"\n"), &build);
    project.write("src/main.rs", main);
    project.write("src/second.h", "#include \"../crater/first.h\"\nextern \"C\" void draw(Point at);");
    project.set_build(
        r#"Bindings::cuda().header("src/second.h").builds_on("crater_sys", "first").write("second");"#,
    );
    let package = "[package]\nname = \"crater-sys\"\nedition = \"2024\"\nlinks = \"crater\"";
    project.write(
        "crater/Cargo.toml",
        &format!("{package}\n[dependencies]\n{sys}[build-dependencies]\n{build}"),
    );
    project.write("crater/first.h", "struct Point { int x, y; };");
    project.write(
        "crater/build.rs",
        r#"fn main() { cuda_hip_build::Bindings::cuda().header("first.h").write("first"); }"#,
    );
    project.write("crater/src/lib.rs", r#"include!(concat!(env!("OUT_DIR"), "/first.rs"));"#);
    project.succeeds("cargo check");
}

/// The header of the GPU tests, with a device function that is defined in it.
fn with_kernels(builder: &str, dependencies: &str, main: &str) -> Project {
    let project = Project::new("", "", "");
    project.depend_on(dependencies, &dependency("cuda-hip-build", &["check"]));
    project.succeeds("cp \"$CHECKOUT\"/tests/native/typed.* src; echo 'inline __device__ int lane() { return threadIdx.x; }' >> src/typed.h");
    project.set_build(&format!(
            r#"emit_rpath(); Kernels::{builder}().file("src/typed.cu").compile("typed");
            Check::generated(&Bindings::{builder}().header("src/typed.h").write("typed"), "crate").write("check");"#
        ),
    );
    project.write(
        "src/main.rs",
        &format!(r#"include!(concat!(env!("OUT_DIR"), "/typed.rs")); {WITH_CHECK} fn main() {{ {main} }}"#),
    );
    project
}

const USES_KERNELS: &str = r#"let mut arguments = affine::Arguments { values: std::ptr::null_mut(), by: Affine::default(), last: 1u8 };
    assert!(affine::address() != mangled_affine::address());
    println!("{} {} {:?} {LANES}", arguments.pointers().len(), affine::Arguments::SIZE, mangled_affine::NAME);"#;
const KERNEL_FACTS: &str = "3 65 \"_ZN5typed14mangled_affineEPf6Affineh\" 4";

pub fn own_header_with_kernels() {
    let project = with_kernels("cuda", &dependency("cuda-runtime-sys", &[]), USES_KERNELS);
    project
        .succeeds("cargo run")
        .with(KERNEL_FACTS)
        .with("`lane` is left out of the bindings: only device code can call it");
    project.assert_up_to_date();
    project.succeeds("cargo test -- --nocapture").with("0 mismatches").with("2 functions");
    project
        .fails("sed -i 's/uint8_t last/float last/' src/typed.*; cargo build")
        .with("expected `f32`, found `u8`");
    project.fails("sed -i 's/last: 1u8//' src/main.rs; cargo build").with("missing field `last`");
}

pub fn own_hip_header() {
    let project = with_kernels(
        "hip",
        &dependency("hip-runtime-sys", &[HIP_FEATURES, &["link"]].concat()),
        USES_KERNELS,
    );
    project.succeeds("cargo run").with(KERNEL_FACTS);
    project.succeeds("cargo test -- --nocapture").with("0 mismatches").with("2 functions");
}

fn awkward(builder: &str, dependencies: &str, sys: &str) {
    let project = Project::new("", "", "");
    project.depend_on(dependencies, &(dependency("cuda-hip-build", &["check"]) + "cc = \"1\"\n"));
    project.succeeds(&format!(
        r#"cp "$CHECKOUT"/tests/builders/awkward/awkward.* src
        (cat "$CHECKOUT"/tests/builders/awkward/uses.rs; echo 'use {sys} as sys;') > src/main.rs"#
    ));
    let platform = if builder == "hip" { r#".define("__HIP_PLATFORM_AMD__", None)"# } else { "" };
    project.set_build(&format!(
        r#"emit_cfgs(); let folders = Toolkit::{builder}().unwrap().include_dirs;
        cc::Build::new().cpp(true).includes(folders){platform}.warnings(false).file("src/awkward.cpp").compile("awkward");
        Check::generated(&Bindings::{builder}().header("src/awkward.h").write("awkward"), "crate").write("check");"#
    ));
    let outcome = project.succeeds("cargo run");
    ["VERSION", "WITH_ZERO", "POINTS_TO_ZERO", "Wide", "after"]
        .iter()
        .fold(outcome, |outcome, name| outcome.with(&format!("`{name}` is left out of the bindings")));
    project.succeeds("cargo test -- --nocapture").with("0 mismatches, 0 missing");
}

pub fn an_awkward_header() {
    awkward("cuda", &dependency("cuda-runtime-sys", &[]), "cuda_runtime_sys");
}

pub fn an_awkward_hip_header() {
    awkward("hip", &dependency("hip-runtime-sys", &[]), "hip_runtime_sys");
}

pub fn each_failure_is_one_message() {
    let project = with_a_library("", "");
    let refuses = |from: &str, to: &str, phrase: &str| {
        project.set_build(&format!("{}.write(\"vendor\");", VENDOR.replace(from, to)));
        project.fails("cargo check").with(phrase);
    };
    refuses("vendor.h", "absent.h", "absent.h is neither a file of this package nor in");
    refuses("my vendor", "nowhere", "cannot use the folder nowhere");
    refuses(r#"library("vendor")"#, r#"library("vendour")"#, "found no library `vendour`");
    refuses(r#"("Status""#, r#"("Stats""#, "the status `Stats` is no enum of the header");
    refuses("STATUS_NO_LIBRARY", "STATUS_OK", "`STATUS_OK` is success");
    refuses(
        ".folder",
        r#".builds_on("other_sys", "other").folder"#,
        "found no bindings that were written as `other`",
    );
    refuses("cuda()", "hip()", "add hip-runtime-sys");
    project.succeeds("cp 'my vendor/lib/libvendor.so.7' 'my vendor/lib/libvendor.so.8'");
    refuses("cuda", "cuda", "give `library` the file name of one");
}
