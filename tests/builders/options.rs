//! `Kernels`, through the real compilers.

use crate::project::*;

fn project(dependencies: &str, build: &str, main: &str) -> Project {
    let project = Project::new(dependencies, &format!("use cuda_hip_build::*; {build}"), main);
    project.write("empty.cu", "extern \"C\" __global__ void empty(int *p) { *p = 1; }");
    project
}

pub fn library_with_every_option() {
    let build = r#"emit_rpath();
        Kernels::cuda().files(["a/kernel.cu", "b/kernel.cu"]).include("my headers").define("TEXT", "\"a, $b `c` 'd'\"").define("ON", None)
            .flag("-DFLAG=2").per_thread_default_stream(true).relocatable_device_code(true).compile("both");"#;
    let main = r#"unsafe extern "C" { fn text() -> *const std::ffi::c_char; fn number() -> i32; fn copy_function() -> *const (); }
        let per_thread = cuda_runtime_sys::per_thread::cudaMemcpy as *const ();
        unsafe { println!("{:?} {} one cudart: {}", std::ffi::CStr::from_ptr(text()), number(), copy_function() == per_thread) }"#;
    let project = project(&dependency("cuda-runtime-sys", &[]), build, main);
    project.write("my headers/number.h", "#define NUMBER 100\n");
    project.write("b/kernel.cu", "__device__ int elsewhere() { return 1; }");
    project.write(
        "a/kernel.cu",
        r#"#include <number.h>
        __device__ int elsewhere();
        __global__ void kernel(int *p) { *p = elsewhere(); }
        extern "C" const char *text() { return TEXT; }
        extern "C" int number() { return NUMBER + 10 * ON + FLAG; }
        extern "C" void *copy_function() { return (void *)cudaMemcpy; }"#,
    );
    let build_and_run = "cargo build; \"$built/dependent\"";
    project.succeeds(build_and_run).with(r#""a, $b `c` \'d\'" 112 one cudart: true"#).without("warning");
    project.assert_up_to_date();
    project.write("my headers/number.h", "#define NUMBER 200\n");
    project.succeeds(build_and_run).with(" 212 ");

    project.depend_on(&dependency("cuda-runtime-sys", &["shared"]), &dependency("cuda-hip-build", &[]));
    project.succeeds(build_and_run).with("one cudart: true");
    project.succeeds("readelf -d \"$built/dependent\"").with("[libcudart.so.").without("stubs");
}

pub fn modules_follow_the_settings() {
    let build = r#"println!("cargo::rerun-if-env-changed=DEBUG_DEVICE");
        let mut kernels = Kernels::cuda();
        kernels.file("empty.cu").device_debug(std::env::var("DEBUG_DEVICE").is_ok());
        kernels.output(Output::Ptx).compile("empty");
        let cubin = kernels.output(Output::Cubin).architectures("90").try_compile("empty").unwrap();
        assert!(std::fs::read(cubin).unwrap().starts_with(b"\x7fELF"));"#;
    let project = project(
        &dependency("cuda-driver-sys", &[]),
        build,
        r#"static PTX: &[u8] = include!(concat!(env!("OUT_DIR"), "/empty.ptx.rs"));
        assert_eq!((PTX.as_ptr().addr() % 16, PTX.last()), (0, Some(&0)));
        print!("{}", std::ffi::CStr::from_bytes_until_nul(PTX).unwrap().to_str().unwrap());"#,
    );
    project.succeeds("CARGO_PROFILE_DEV_DEBUG=true cargo run").with(".target sm_80\n").with(".loc");
    project.succeeds("CARGO_PROFILE_DEV_DEBUG=false cargo run").with(".target sm_80\n").without(".loc");
    project.succeeds("CUDAARCHS='9.0a' cargo run").with(".target sm_90a\n");
    project.succeeds("DEBUG_DEVICE=1 cargo run").with(".target sm_80, debug");
    project.fails("CUDAARCHS='80;21' cargo build").with("`21`").with("80, 86");
}

pub fn shared_library() {
    let project = project(
        &dependency("cuda-runtime-sys", &[]),
        r#"Kernels::cuda().file("launch.cu").compile("launch");"#,
        "",
    );
    project.write(
        "launch.cu",
        "__global__ void kernel() {}\nextern \"C\" int launch() { kernel<<<1, 1>>>(); return 42; }",
    );
    // It never names the runtime crate, which rustc then leaves out.
    project.write("src/lib.rs", r#"unsafe extern "C" { safe fn launch() -> i32; } #[unsafe(no_mangle)] extern "C" fn entry() -> i32 { launch() }"#);
    project.write("user.c", "int entry(void); int main(void) { return entry() != 42; }");
    project.succeeds(
        "cargo rustc --lib --crate-type cdylib; cc user.c \"$built/libdependent.so\" -o user; ./user",
    );
}

pub fn host_compiler() {
    let project = project(
        &dependency("cuda-runtime-sys", &[]),
        r#"Kernels::cuda().file("empty.cu").compile("empty");"#,
        "",
    );
    for name in ["first", "second"] {
        project.write(
            &format!("{name}/g++"),
            &format!("#!/bin/sh\necho {name} >> '{}'\nexec c++ \"$@\"\n", project.at("log").display()),
        );
    }
    project
        .succeeds("chmod +x */g++; NVCC_CCBIN=$PWD/second/g++ cargo build; cat log; rm log")
        .with("second\n");
    project
        .succeeds("CUDAHOSTCXX=$PWD/first/g++ NVCC_CCBIN=$PWD/second/g++ cargo build -q; cat log")
        .with("first\n")
        .without("second\n");
}

pub fn failures() {
    let project = project(&dependency("cuda-runtime-sys", &[]), "", "");
    project.write("faulty.cu", "__global__ void kernel() { first_mistake = 1;\n second_mistake = 2; }");
    let refuses = |calls: &str, phrase: &str| {
        project.write("build.rs", &format!("use cuda_hip_build::*; fn main() {{ Kernels::{calls}; }}"));
        project.fails("cargo build").with(phrase)
    };
    refuses(r#"cuda().file("faulty.cu").compile("x")"#, "faulty.cu:1: error")
        .with("first_mistake")
        .with("second_mistake");
    refuses(r#"cuda().file("absent.cu").compile("x")"#, "cannot read ").with("/absent.cu: No such file");
    refuses(r#"cuda().compile("x")"#, "no source file");
    refuses(r#"cuda().file("empty.cu").compile("../x")"#, "cannot name kernels");
    refuses(r#"cuda().file("empty.cu").include("$(id)").compile("x")"#, "would misread the '$'");
    refuses(r#"cuda().file("empty.cu").define("A", "1\n#error").compile("x")"#, "is no definition");
    refuses(
        r#"cuda().files(["empty.cu", "faulty.cu"]).output(Output::Ptx).compile("x")"#,
        "from one source file",
    );
    refuses(r#"hip().file("empty.cu").compile("x")"#, "add hip-runtime-sys");
    project.depend_on(&dependency("cuda-driver-sys", &[]), &dependency("cuda-hip-build", &[]));
    refuses(r#"cuda().file("empty.cu").compile("x")"#, "add cuda-runtime-sys");
}

pub fn hip_sources() {
    let build = r#"emit_rpath();
        let module = Kernels::hip().file("kernel.hip").define("ALONE", None).output(Output::Fatbin).compile("module");
        assert!(std::fs::metadata(module).unwrap().len() > 500);
        Kernels::hip().file("kernel.hip").define("ALONE", None).define("number", "alone").compile("alone");
        Kernels::hip().files(["kernel.hip", "other.hip"]).relocatable_device_code(true).compile("both");"#;
    let main = r#"unsafe extern "C" { safe fn number() -> usize; safe fn alone() -> usize; }
        println!("alignments {} {} {}", number(), alone(), align_of::<hip_runtime_sys::float4>());"#;
    let project = project(&dependency("hip-runtime-sys", &[HIP_FEATURES, &["link"]].concat()), build, main);
    project.write("other.hip", "#include <hip/hip_runtime.h>\n__device__ int elsewhere() { return 1; }");
    project.write(
        "kernel.hip",
        r#"#include <hip/hip_runtime.h>
        #ifdef ALONE
        static __device__ int elsewhere() { return 2; }
        #else
        __device__ int elsewhere();
        #endif
        template <int line> __global__ void kernel(int *p) { static_assert(alignof(float4) == 16, ""); *p = elsewhere(); }
        extern "C" size_t number() { if (getenv("NEVER_SET")) kernel<sizeof __func__><<<1, 1>>>(nullptr); return alignof(float4); }"#,
    );
    project.succeeds("cargo run").with("alignments 16 16 16");
    project.assert_up_to_date();
    if PLATFORM == "amd" {
        project.depend_on(&dependency("hip-runtime-sys", &[]), &dependency("cuda-hip-build", &[]));
        project.fails("cargo build").with("needs the feature `link`");
    }
}
