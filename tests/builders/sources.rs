//! `Kernels::bindings`.

use crate::project::*;

/// `body` is the build script's, in which `k` is a builder with `bindings(true)`.
pub fn project(builder: &str, dependencies: &str, body: &str) -> Project {
    let project = Project::new(dependencies, "", "");
    set_build(&project, builder, body);
    project.succeeds(r#"cp "$CHECKOUT"/tests/builders/sources/*.cu* src"#);
    project
}

pub fn set_build(project: &Project, builder: &str, body: &str) {
    project.set_build(&format!("emit_rpath(); let mut k = Kernels::{builder}(); k.bindings(true); {body}"));
}

pub fn with_bindings(name: &str, main: &str) -> String {
    format!(r#"include!(concat!(env!("OUT_DIR"), "/{name}.rs")); fn main() {{ {main} }}"#)
}

const BOTH: &str = r#"k.files(["src/first.cu", "src/second.cu"]).define("EXTRA", "7")
    .instance("sum_f32", "ops::sum<float, 256>").instance("fill_f64", "fill<double>")
    .instance("pick", "pick(float *)").instance("pick_count", "pick(int*,int)")"#;

fn library(builder: &str, dependencies: &str, sys: &str) -> Project {
    let project = project(builder, dependencies, &format!(r#"{BOTH}.compile("both");"#));
    project.succeeds(&format!(
        r#"(cat "$CHECKOUT"/tests/builders/sources/uses.rs; echo 'use {sys} as sys;') > src/main.rs"#
    ));
    project
}

pub fn a_library_of_two_sources() {
    let mut project = library("cuda", &dependency("cuda-runtime-sys", &[]), "cuda_runtime_sys");
    project.set("CUDAARCHS", "80;90a").succeeds("cargo run").with("16 kernels").without("warning");
    project.assert_up_to_date();
    project
        .succeeds(&format!("cat {OUT}/both.items.rs"))
        .with("only these have it: sm_90a.\n    newer(")
        .with("/// One weight for each lane.\n    weights:")
        .with("unnamed_int(out: *mut")
        .without("to bind it")
        .without("twice")
        .without("const LANE");
    set_build(&project, "cuda", &format!(r#"{BOTH}.relocatable_device_code(true).compile("both");"#));
    project.succeeds("cargo run").with("17 kernels").without("warning");
    project.succeeds("RUSTDOCFLAGS=--deny=warnings cargo doc --no-deps --document-private-items");
}

pub fn a_hip_library_of_two_sources() {
    let features = if PLATFORM == "amd" { &["link"] } else { HIP_FEATURES };
    let mut project = library("hip", &dependency("hip-runtime-sys", features), "hip_runtime_sys");
    project.set("CUDAARCHS", "90").set("GPU_TARGETS", "gfx90a:xnack-;gfx1030");
    // AMD's runtime cannot start a launch without a GPU.
    project.succeeds("sed -i /launch_second/d src/main.rs; cargo run").with("16 kernels").without("warning");

    let relocatable = format!(r#"{BOTH}.relocatable_device_code(true).compile("both");"#);
    set_build(&project, "hip", &relocatable);
    project.write(
        "src/main.rs",
        &with_bindings("both", "assert_ne!(first_clear::address(), second_clear::address());"),
    );
    project.succeeds("cargo run").without("warning");
}

const EACH: &str =
    r#"k.files(["src/first.cu", "src/second.cu"]).instance("sum_f32", "ops::sum<float, 256>")"#;

const USES_EACH: &str = r#"
    mod first { include!(concat!(env!("OUT_DIR"), "/first.rs")); }
    mod second { include!(concat!(env!("OUT_DIR"), "/second.rs")); }
    fn main() {
        let _: (first::weights::Type, second::Options) = ([0.0; 4], second::Options { damping: 1.0 });
        assert!([first::sum_f32::NAME, first::step::NAME, first::fwd::step::NAME, first::pick_int_ptr_int::NAME].iter().all(|name| first::KERNELS.contains(name)));
        println!("{} {} {:?}", first::BLOCK, second::BLOCK, second::KERNELS);
    }"#;

pub fn every_kind_of_module() {
    let project = project("cuda", &dependency("cuda-driver-sys", &[]), "");
    project.write("src/main.rs", USES_EACH);
    for (settings, architectures) in [
        ("output(Output::Ptx).architectures(\"90;80\")", r#"["80"]"#),
        ("output(Output::Cubin).device_debug(true)", r#"["80"]"#),
        (
            r#"output(Output::Fatbin).architectures("80;90a").flag("-Xfatbin=-compress-all")"#,
            r#"["80", "90a"]"#,
        ),
        (
            r#"output(Output::Fatbin).architectures("OFF").flag("-arch").flag("sm_86").flag("-std=c++20")"#,
            r#"["86"]"#,
        ),
    ] {
        let body = format!(
            "{EACH}.{settings}; assert_eq!(k.resolved_architectures(), {architectures}); k.compile_each();"
        );
        set_build(&project, "cuda", &body);
        project
            .succeeds("cargo run")
            .with(r#"128 256 ["_Z5clearPi", "_ZN3bwd4stepE5Shape7OptionsPf"]"#)
            .without("`pick");
    }
}

pub fn hip_modules() {
    let body = format!("{EACH}.output(Output::Fatbin).compile_each();");
    let project = project("hip", &dependency("hip-runtime-sys", HIP_FEATURES), &body);
    project.write("src/main.rs", USES_EACH);
    project.succeeds("cargo run").with("128 256 [").with("_ZN3bwd4stepE5Shape7OptionsPf");
}

pub fn what_is_left_out_says_why() {
    let body = r#"k.file("src/k.cu").flag("--extended-lambda").compile("k");"#;
    let project = project("cuda", &dependency("cuda-runtime-sys", &[]), body);
    project.write(
        "src/k.cu",
        r#"struct Left { int x; }; struct Right { int y; }; struct Both : Left, Right {}; struct Outer { Both both; };
        __global__ void take(Outer outer) {}
        template <class F> __global__ void apply(F f) { f(); }
        extern "C" void launch() { apply<<<1, 1>>>([] __device__() {}); }"#,
    );
    project.succeeds("cargo check").with("it needs `Both`, which is left out: it has several base classes");
    project
        .succeeds(&format!("cat {OUT}/k.items.rs"))
        .with("one of its types has no name")
        .without(".instance(");
}

pub fn vendors_templates_cause_no_warning() {
    let project =
        project("cuda", &dependency("cuda-runtime-sys", &[]), r#"k.file("src/k.cu").compile("k");"#);
    project.write(
        "src/k.cu",
        r#"#include <cooperative_groups.h>
        #include <cub/block/block_reduce.cuh>
        #include <cuda/std/array>
        #include <thrust/complex.h>
        struct Large { char bytes[5000]; };
        __managed__ int total;
        __global__ void reduce(const thrust::complex<float> *in, cuda::std::array<int, 3> shape, Large large) {
            __shared__ cub::BlockReduce<int, 32>::TempStorage storage;
            total = cub::BlockReduce<int, 32>(storage).Sum(in->real() + shape[0] + large.bytes[4999]);
            cooperative_groups::this_thread_block().sync();
        }"#,
    );
    let main = r#"let _: total::Type = 0_i32; assert!(KERNELS.contains(&reduce::NAME)); println!("{}", reduce::Arguments::SIZE);"#;
    project.write("src/main.rs", &with_bindings("k", main));
    project.succeeds("CUDAARCHS='80;90' cargo run").with("5020").without("warning");
}

pub fn only_what_changed_is_read() {
    let body = r#"k.files(["src/a.cu", "src/b.cu"]).output(Output::Ptx).compile_each();"#;
    let project = project("cuda", &dependency("cuda-driver-sys", &[]), body);
    project.write("src/a.cu", "#include \"a.h\"\n__global__ void a(real) {}");
    project.write("src/a.h", "typedef float real;");
    project.write("src/b.cu", "__global__ void b(int) {}");
    project.write("src/main.rs", &with_bindings("a", r#"println!("{} bytes", a::Arguments::SIZE);"#));
    let read_after = |change: &str| {
        let list = format!(
            "cd {OUT}/kernels; find . -name reading -newer \"$OLDPWD/mark\" | cut -d/ -f2 | sort | xargs"
        );
        project.succeeds(&format!("touch mark; {change}; cargo run; echo \"read: $({list}).\""))
    };
    read_after("true").with("4 bytes").with("read: a.ptx b.ptx.");
    read_after("echo '// Edited' >> build.rs; touch src/*").with("read: .");
    read_after("sed -i s/float/double/ src/a.h").with("8 bytes").with("read: a.ptx.");
}

pub fn saved_and_held_to_the_code() {
    let dependencies = dependency("cuda-runtime-sys", &[]);
    let mut project = library("cuda", &dependencies, "cuda_runtime_sys");
    let folder = project.at("saved");
    project.set("CUDAARCHS", "80;90").set("CUDA_HIP_SAVE_BINDINGS", &folder).succeeds("cargo check");

    project.depend_on(&without_defaults(&dependencies), &dependency("cuda-hip-build", &[]));
    project
        .set("CUDA_HIP_SAVE_BINDINGS", "")
        .set("CUDA_HIP_BINDINGS", &folder)
        .set("LIBCLANG_PATH", "/nowhere");
    project.succeeds("CUDAARCHS=90 cargo run").with("16 kernels").without("warning");
    project.fails("CUDAARCHS=86 cargo check").with("saved for the architectures 80 90, and not for 86");
    project.fails("NVCC_APPEND_FLAGS=-DREPEATS=long cargo check").with(
        "the kernel `fwd::step` has changed: parameter 2 has 4 bytes for the saved bindings, and 8 in the",
    );
    project.fails("echo '// Edited' >> src/common.cuh; cargo check").with("src/common.cuh has changed since");
}

/// No machine has version 99, which hides whatever this one has.
pub fn why_not_cuda_13_0() -> Option<String> {
    (cuda_driver_sys::CUDA_VERSION != 13000).then(|| "the sample was saved from CUDA 13.0".into())
}

pub fn saved_in_format_3() {
    let body = r#"k.file("src/k.cu").define("BY", "2").instance("fill_int", "fill<int>").compile("library");
        k.output(Output::Fatbin).compile("module");"#;
    let mut project = project("cuda", &dependency("cuda-runtime-sys", &[]), body);
    let main = r#"mod module { include!(concat!(env!("OUT_DIR"), "/module.rs")); }
        let code = String::from_utf8_lossy(include_bytes!(concat!(env!("OUT_DIR"), "/liblibrary.a")));
        assert!(code.contains(hidden::NAME.to_str().unwrap()) && module::KERNELS.contains(&module::hidden::NAME));
        assert!(![hidden::address(), fill_int::address(), weights::address()].contains(&scale::address()));
        println!("{} {:?} {:?}", scale::Arguments::SIZE, module::weights::NAME, module::fill_int::NAME);"#;
    project.write("src/main.rs", &with_bindings("library", main));
    let folder = project.at("saved");
    project.set("SAMPLE", checkout().join("build-support/tests/sys/format-3-released/sources"));
    project
        .set("CUDA_HIP_SAVE_BINDINGS", &folder)
        .succeeds("cp \"$SAMPLE/src/k.cu\" src; cargo check; cp \"$SAMPLE\"/*.bindings saved");
    project.set("CUDA_HIP_SAVE_BINDINGS", "").set("CUDA_HIP_BINDINGS", &folder);
    project.succeeds("cargo run").with(r#"16 "weights" "_Z4fillIiEvPT_S0_""#);
}

pub fn saved_and_no_toolkit() {
    let mut project = library("cuda", &dependency("cuda-runtime-sys", &[]), "cuda_runtime_sys");
    let folder = project.at("saved");
    project.use_cuda_of_version_99();
    project.set("CUDAARCHS", "90").set("CUDA_HIP_SAVE_BINDINGS", &folder);
    project.succeeds("cargo check; rm -r future");
    project.set("CUDA_PATH", "").set("CUDA_HIP_SAVE_BINDINGS", "").set("CUDA_HIP_BINDINGS", &folder);
    project.succeeds("cargo check").with("this can be checked and documented but not linked");
}

pub fn each_failure_is_one_message() {
    let project = project("cuda", &dependency("cuda-runtime-sys", &[]), "");
    let refuses = |calls: &str, phrase: &str| {
        set_build(&project, "cuda", &format!(r#"k.file("src/first.cu"){calls}.compile("k");"#));
        project.fails("cargo check").with(phrase);
    };
    refuses(
        r#".instance("s", "sum<float, 2>")"#,
        "no source has the kernel `sum<float, 2>` for the instance `s`:\n",
    );
    refuses(r#".instance("s", "ops::sum<float>")"#, "Give its namespaces and all its template arguments");
    refuses(r#".instance("s", "twice")"#, "first.cu: it is no kernel");
    refuses(r#".instance("ops::sum<float, 2>", "s")"#, "cannot name an instance");
    refuses(r#".instance("s", "fill<int>").instance("s", "fill<char>")"#, "two instances are named `s`");
    refuses(r#".instance("s", "fill<int>").bindings(false)"#, "needs `bindings(true)`");
    refuses(r#".compile("k"); Bindings::cuda().header("src/common.cuh").write("k"); k"#, "already made k.rs");
    project.succeeds("echo '__global__ void broken(Missing *p) {}' >> src/first.cu");
    refuses(r#".instance("s", "absent")"#, r#"error: identifier "Missing" is undefined"#);
    project.succeeds("echo '#include \"absent.h\"' >> src/first.cu");
    refuses("", "absent.h: No such file");
}
