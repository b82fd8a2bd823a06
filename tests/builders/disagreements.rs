//! Rust that would not fit a compiled kernel must not build.

use crate::project::*;
use crate::sources::{project, set_build, with_bindings};

const NEWER: &str = "__CUDA_ARCH__ >= 900";

pub fn between_passes() {
    let mut project =
        project("cuda", &dependency("cuda-runtime-sys", &[]), r#"k.file("src/k.cu").compile("k");"#);
    project.set("CUDAARCHS", "80;90");
    let write = |condition: &str, [when, otherwise]: [&str; 2], rest: &str| {
        let source =
            format!("#include <cuda_bf16.h>\n#if {condition}\n{when};\n#else\n{otherwise};\n#endif\n{rest}");
        project.write("src/k.cu", &source);
    };
    let (by_value, by_pointer) =
        ("extern \"C\" __global__ void k(T p) {}", "extern \"C\" __global__ void k(T *p) {}");
    for (condition, definitions, rest, phrase) in [
        (
            NEWER,
            ["typedef double T", "typedef float T"],
            by_value,
            "`k`: the parameter `p` is `f32` for the host, and `f64` for sm_90",
        ),
        (
            "defined(__CUDA_ARCH__)",
            ["typedef int T", "typedef float T"],
            by_value,
            "is `f32` for the host, and `i32` for sm_80",
        ),
        (
            NEWER,
            ["typedef __nv_bfloat16 T", "typedef __half T"],
            by_pointer,
            "the target of the parameter `p` is `__half` for the host",
        ),
        (
            NEWER,
            ["struct T { int a, b; }", "struct T { int b, a; }"],
            by_value,
            "is `b` at byte 0 for the host, and `a` at byte 0 for sm_90",
        ),
        (
            NEWER,
            ["struct T { T *next; int a; }", "struct T { T *next; unsigned a; }"],
            by_pointer,
            "the field `a` of the target of",
        ),
        (
            NEWER,
            ["struct alignas(8) T { int a, b; }", "struct T { int a, b; }"],
            by_value,
            "aligned to 4, for the host",
        ),
        (NEWER, ["struct T { int a : 3; }", "struct T { int a : 4; }"], by_value, "`a` of 4 signed bits"),
        (
            NEWER,
            ["enum T { A, B }", "enum T { B, A }"],
            by_value,
            "is `B = 0` for the host, and `A = 0` for sm_90",
        ),
        (
            NEWER,
            ["typedef int T", "typedef float T"],
            "__constant__ T table[2];",
            "`table`: an element is `f32` for the host",
        ),
    ] {
        write(condition, definitions, rest);
        project.fails("cargo check").with("k.cu: no one Rust type fits").with(phrase);
    }

    // What no kernel uses may differ, and a module for one architecture has that one's types.
    write(NEWER, ["constexpr int N = 2; typedef double T", "constexpr int N = 1; typedef float T"], by_value);
    set_build(
        &project,
        "cuda",
        r#"k.file("src/k.cu").output(Output::Cubin).architectures("90").compile("k");"#,
    );
    project
        .write("src/main.rs", &with_bindings("k", "assert_eq!(N, 2); let _ = k::Arguments { p: 1.5_f64 };"));
    project.succeeds("cargo run");
    write(NEWER, ["constexpr int N = 2", "constexpr int N = 1"], "__global__ void k(int *p) { *p = N; }");
    set_build(&project, "cuda", r#"k.file("src/k.cu").compile("k");"#);
    project.fails("cargo check").with("cannot find value `N`").without("warning: dependent");

    // nvcc aligns this member on the device alone. Behind a pointer the struct has no fields.
    let packed = "#pragma pack(1)\nstruct T { char a; alignas(8) int b; };\n#pragma pack()\n";
    project.write("src/k.cu", &format!("{packed}{by_pointer}"));
    project.write("src/main.rs", &with_bindings("k", "let _ = |p: &T| p.b;"));
    project.fails("cargo check").with("no field `b`");
    // With an attribute of its own, only the compiler can tell.
    project.write("src/k.cu", &format!("{}{by_value}", packed.replace("struct", "struct alignas(2)")));
    project.fails("cargo check").with("`k` is left out").with("disagree on its size");
}

pub fn between_amd_passes() {
    let body = r#"k.file("src/k.cu").architectures("gfx90a;gfx1030").output(Output::Fatbin).compile("k");"#;
    let project = project("hip", &dependency("hip-runtime-sys", &[]), body);
    let source = "#include <hip/hip_runtime.h>\nstruct Lanes { int each[__AMDGCN_WAVEFRONT_SIZE]; };\n__global__ void k(Lanes *p) {}";
    project.write("src/k.cu", source);
    project.fails("cargo check").with("is an array of 32 for gfx1030, and an array of 64 for gfx90a");
}

pub fn between_a_header_and_its_source() {
    let project = project("cuda", &dependency("cuda-runtime-sys", &[]), "");
    let header = "#ifndef COUNT\n#define COUNT 1\n#endif\n#ifndef REAL\n#define REAL float\n#endif\n#ifdef __CUDACC__\n#define DEVICE(x) x\n#else\n\
                  #define DEVICE(x)\n#endif\n#ifndef ALIGN\n#define ALIGN\n#endif\nstruct DEVICE(ALIGN) P { REAL values[COUNT]; int last; };\n\
                  extern \"C\" __global__ void k(char first, P p);\n__global__ void tile(int rows, int columns);\n";
    project.write("src/k.h", header);
    let source = "#include \"k.h\"\n__global__ void k(char first, P p) {}\n";
    project.write("src/k.cu", source);
    let (compile, bind) = (r#"Kernels::cuda().file("src/k.cu")"#, r#"Bindings::cuda().header("src/k.h")"#);
    let refused = |settings: &str, command: &str, phrase: &str| {
        let (compile, bind) =
            (format!(r#"{compile}{settings}.compile("k");"#), format!(r#"{bind}.write("k");"#));
        for body in [compile.clone() + &bind, bind + &compile] {
            project.set_build(&body);
            project
                .fails(command)
                .with("in the bindings `k` is not the one that was compiled from")
                .with(phrase);
        }
    };
    let check = "cargo check";
    refused(
        r#".define("COUNT", "2")"#,
        check,
        "is an array of 1 for the header, and an array of 2 for the host",
    );
    refused(
        ".output(Output::Ptx)",
        "CXXFLAGS=-DREAL=int cargo check",
        "is `f32` for the header, and `i32` for sm_80",
    );
    refused(r#".define("ALIGN", "alignas(8)")"#, check, "aligned to 4, for the header");
    for (definition, phrase) in [
        (
            "extern \"C\" __global__ void k(char first) {}",
            "the number of parameters is 2 for the header, and 1",
        ),
        (
            "__global__ void tile(int rows, float columns) {}",
            "the parameter `columns` is `i32` for the header",
        ),
        (
            "__global__ void tile(int columns, int rows) {}",
            "parameter 1 is `rows` for the header, and `columns`",
        ),
    ] {
        project.write("src/k.cu", definition);
        refused(".output(Output::Cubin)", check, phrase);
    }

    // Two ways of one kernel, each with its own bindings.
    project.write("src/k.cu", source);
    project.set_build(&format!(
        r#"for n in ["1", "2"] {{ {compile}.define("COUNT", n).output(Output::Ptx).compile(n); {bind}.define("COUNT", n).write(n); }}"#
    ));
    project.succeeds(check).without("not compared");
}

pub fn size_needs_one_layout() {
    let project =
        project("cuda", &dependency("cuda-runtime-sys", &[]), r#"k.file("src/k.cu").compile("k");"#);
    project
        .write("src/k.cu", "struct alignas(32) Wide { int a; };\n__global__ void k(int first, Wide wide) {}");
    let arguments = "k::Arguments { first: 1, wide: Wide::default() }";
    project
        .write("src/main.rs", &with_bindings("k", &format!("assert_eq!({arguments}.pointers().len(), 2);")));
    project.succeeds("CUDAARCHS='80;90' cargo run");
    project.write("src/main.rs", &with_bindings("k", "let _ = k::Arguments::SIZE;"));
    project.fails("cargo check").with("this kernel's arguments cannot be passed as one `extra` buffer");
}

pub fn two_crates_never_share_a_kernel() {
    let own = dependency("cuda-runtime-sys", &[]);
    let build = r#"Kernels::cuda().file("src/k.cu").compile(&std::env::var("CARGO_PKG_NAME").unwrap());"#;
    let project = Project::new(&own, "", "");
    project.set_build(build);
    project.succeeds("mkdir -p other/src; cp build.rs other; sed 's/\"dependent\"/\"other\"/; /workspace/d' Cargo.toml > other/Cargo.toml");
    project.depend_on(&(own + "other.path = \"other\"\n"), &dependency("cuda-hip-build", &[]));
    let declaration = "unsafe extern \"C\" { pub fn scale(); }";
    project.write("other/src/lib.rs", &format!("use cuda_runtime_sys as _; {declaration}"));
    project.write(
        "src/main.rs",
        &format!("{declaration} fn main() {{ dbg!(scale as *const (), other::scale as *const ()); }}"),
    );
    for source in ["extern \"C\" __global__ void scale() {}", "extern \"C\" void scale() {}"] {
        project.write("src/k.cu", source);
        project.write("other/src/k.cu", source);
        project
            .fails("cargo build 2>&1 | grep -E '(duplicate symbol|multiple definition of).{1,3}scale'; false")
            .with("scale");
    }

    // Static kernels are each crate's own.
    project.succeeds("echo 'static __global__ void scale() {}' | tee src/k.cu other/src/k.cu");
    project.succeeds(r#"sed -i 's/.compile(.*));/.bindings(true).compile("k");/' build.rs other/build.rs"#);
    project.write("other/src/lib.rs", r#"include!(concat!(env!("OUT_DIR"), "/k.rs"));"#);
    project
        .write("src/main.rs", &with_bindings("k", "assert_ne!(scale::address(), other::scale::address());"));
    project.succeeds("cargo run");
}
