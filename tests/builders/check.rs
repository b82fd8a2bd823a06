//! `Check`, on hand-written declarations.

use crate::project::*;

/// `builder` is `cuda` or `hip`.
pub fn project(builder: &str, dependencies: &str, calls: &str) -> Project {
    let project = Project::new("", "", "");
    project.depend_on(dependencies, &dependency("cuda-hip-build", &["check"]));
    project.succeeds("cp -r \"$CHECKOUT\"/tests/builders/check/* src");
    project.write(
        "src/main.rs",
        r#"mod right; mod wrong; type Count = i32; fn main() {}
        #[cfg(test)] mod check { include!(concat!(env!("OUT_DIR"), "/ffi_check.rs")); }"#,
    );
    set_calls(&project, builder, calls);
    project
}

pub fn set_calls(project: &Project, builder: &str, calls: &str) {
    project.write(
        "build.rs",
        &format!("fn main() {{ cuda_hip_build::Check::{builder}(){calls}.write(\"ffi_check\"); }}"),
    );
}

const RIGHT: &str = r#".header("src/kernels.cu").rust("src/right.rs", "crate::right")"#;
const WRONG: &str = r#".header("src/kernels.cu").rust("src/wrong.rs", "crate::wrong")"#;

/// The test fails by a panic, which `Project::fails` forbids.
pub fn faults(project: &Project) -> Outcome {
    project.succeeds("! cargo test").with("Rust and C++ disagree")
}

pub fn every_wrong_item_is_named() {
    let project = project("cuda", &dependency("cuda-runtime-sys", &[]), WRONG);
    let expected = include_str!("check/faults.txt").lines();
    expected.fold(faults(&project), Outcome::with).with("26 mismatches").without("not_in_rust");
}

pub fn common_looseness_passes_unless_exact() {
    let project = project("cuda", &dependency("cuda-driver-sys", &[]), RIGHT);
    project.succeeds("cargo test -- --nocapture").with("0 mismatches").with("3 functions").without("warning");
    project.succeeds("cargo build").without("warning");
    project.assert_up_to_date();
    project.succeeds("sed -i 's/float factor, int count/double factor, int count/; s/values, factor);/values, 1.f);/' src/kernels.cu");
    faults(&project).with("launch_scale, parameter 2: f32 in Rust, double in C++");

    set_calls(&project, "cuda", &format!("{RIGHT}.exact(true)"));
    faults(&project)
        .with("loose, parameter 1: *mut c_void in Rust, const float* in C++")
        .with("loose, parameter 2: usize in Rust, Context* in C++")
        .with("loose, parameter 3: i32 in Rust, unsigned int in C++")
        .with("Loose.name: *mut ");
}

/// `real.cu` with `real/`, whose modules are followed. Each line of `real/faults.txt` is a fault of `real/wrong.rs`.
fn as_people_write_it(builder: &str, dependencies: &str) {
    let calls = r#".header("src/real.cu").rust("src/real/mod.rs", "crate::real")"#;
    let mut project = project(builder, dependencies, &format!(r#"{calls}.skip("wrong", "it comes next")"#));
    project.set("CUDAARCHS", "80;90").set("GPU_TARGETS", "gfx908;gfx90a");
    project
        .succeeds("sed -i 's/mod right; mod wrong;/mod real;/' src/main.rs; cargo test -- --nocapture")
        .with("0 mismatches")
        .with(" 20 functions");
    set_calls(&project, builder, calls);
    let expected = include_str!("check/real/faults.txt").lines();
    let count = format!("\n{} mismatches", expected.clone().count());
    expected.fold(faults(&project), Outcome::with).with(&count);
}

pub fn rust_as_people_write_it() {
    as_people_write_it("cuda", &dependency("cuda-runtime-sys", &[]));
}

pub fn rust_as_people_write_it_for_hip() {
    as_people_write_it("hip", &dependency("hip-runtime-sys", HIP_FEATURES));
}

/// Every pass has the same text here, but nvcc keeps the member's alignment on the device alone.
pub fn a_packed_struct_that_the_device_lays_out_otherwise() {
    let project = project("cuda", &dependency("cuda-runtime-sys", &[]), RIGHT);
    project.write("src/kernels.cu", "#pragma pack(1)\nstruct B { char c; alignas(16) int v; int n; };");
    project.write("src/right.rs", "#[repr(C, packed)] pub struct B { c: i8, v: i32, n: i32 }");
    faults(&project).with("B.n: a GPU sees another layout than the host does");
}

pub fn skips_and_failures() {
    let project = project("cuda", &dependency("cuda-runtime-sys", &[]), "");
    project.write("src/plain.h", "extern \"C\" float plain(float4 *vectors, cudaStream_t stream);");
    project.write(
        "src/right.rs",
        r#"use cuda_runtime_sys::*; macro_rules! opaque { () => {} } opaque!();
        unsafe extern "C" { pub fn plain(vectors: *mut float4, stream: cudaStream_t) -> f32; pub fn cudaMalloc(at: *mut usize, size: u64) -> i32; }"#,
    );
    let plain = r#".header("src/plain.h").rust("src/right.rs", "crate::right")"#;
    set_calls(&project, "cuda", plain);
    faults(&project).with("opaque!: cannot be checked").with("1 mismatches");
    set_calls(&project, "cuda", &format!(r#"{plain}.skip("opaque!", "it declares nothing")"#));
    project.succeeds("cargo test -- --nocapture").with("1 left out (it declares nothing)");
    project.succeeds("sed -i s/float4/int4/ src/right.rs");
    faults(&project).with("plain, parameter 1: *mut int4 in Rust, float4* in C++");

    let refuses = |calls: &str, phrase: &str| {
        set_calls(&project, "cuda", calls);
        project.fails("cargo check").with(phrase);
    };
    refuses(&format!(r#"{plain}.skip("opaque!", " ")"#), "give a reason");
    refuses(&format!(r#"{plain}.skip("misspelt", "why")"#), "no item of that name");
    refuses(&plain.replace("plain.h", "absent.h"), "src/absent.h is neither a file of this package nor in");
    set_calls(&project, "cuda", &format!(r#"{plain}.skip("opaque!", "none").skip("pla*", "by a prefix")"#));
    project.succeeds("cargo test -- --nocapture").with("1 left out (by a prefix)");
    project.write("src/broken.rs", "struct Fine;\n\nstruct Broken { a: }");
    refuses(&plain.replace("right.rs", "broken.rs"), "src/broken.rs:3:");
    project.write("src/plain.h", "int broken = mistake;");
    refuses(plain, "mistake");
}

pub fn hip_source() {
    let project = project("hip", &dependency("hip-runtime-sys", HIP_FEATURES), RIGHT);
    project.succeeds("cargo test -- --nocapture").with("0 mismatches").with("3 functions");
    set_calls(&project, "hip", WRONG);
    faults(&project)
        .with("launch_scale, parameter 2: f64 in Rust, float in C++")
        .with("Params.scale, offset: 4 in Rust, 16 in C++");
}

pub fn a_crate_whose_name_ends_with_crate() {
    let dependencies = dependency("cuda-runtime-sys", &[]) + "my_crate.path = \"other\"\n";
    let project =
        project("cuda", &dependencies, r#".header("src/own.h").rust("src/right.rs", "crate::right")"#);
    project.write("other/Cargo.toml", "[package]\nname = \"my_crate\"\nedition = \"2024\"");
    project.write("other/src/lib.rs", "#[repr(C)] pub struct Params { pub scale: f32 }");
    project.write(
        "src/own.h",
        "struct Params { float scale; }; extern \"C\" void run(const Params *params, int count);",
    );
    let declaration = "#![allow(dead_code)]\nunsafe extern \"C\" { pub fn run(params: *const my_crate::Params, count: crate::Count); }";
    project.write("src/right.rs", declaration);
    project.succeeds("cargo test -- --nocapture").with("0 mismatches").with("1 functions");
    project.write("other/src/lib.rs", "#[repr(C)] pub struct Params { pub scale: f64 }");
    faults(&project).with("run, parameter 1");
}

pub fn nothing_is_built_without_the_feature() {
    let project = Project::new(&dependency("cuda-runtime-sys", &[]), "", "");
    project
        .succeeds("cargo tree --edges features")
        .with("cuda-hip-build feature \"kernels\"")
        .without("span-locations")
        .without("\"check\"");
}

/// The list in cuda-runtime-sys is kept by hand.
pub fn halves_are_the_vendors() {
    use cuda_hip_generator::bit_patterns;
    let project = project("cuda", &dependency("cuda-runtime-sys", &[]), "");
    let list: &[&str] = include!("../../cuda-runtime-sys/src/halves.rs");
    let is_in_toolkit = |name: &&str| {
        cfg!(cuda_at_least = "12.8") || !["fp6", "fp4", "e8m0"].iter().any(|newer| name.contains(newer))
    };
    let names: Vec<_> = list.iter().copied().filter(is_in_toolkit).collect();
    let aliases: String =
        names.iter().map(|name| format!("pub type {name} = cuda_runtime_sys::{name};\n")).collect();
    project.write("src/right.rs", &format!("#![allow(warnings)]\n{aliases}"));
    let newest = if cfg!(cuda_at_least = "12.8") { "cuda_fp4.h" } else { "cuda_fp8.h" };
    set_calls(
        &project,
        "cuda",
        &format!(r#".header("{newest}").rust("src/right.rs", "crate::right").exact(true)"#),
    );
    project
        .succeeds("cargo test -- --nocapture")
        .with(&format!("0 mismatches, 0 missing against C++: {} types", names.len()));
}
