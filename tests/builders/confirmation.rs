//! Each number and type in a source's Rust is the compiler's own, or its item is listed as left out.

use crate::project::*;
use crate::sources::{project, set_build, with_bindings};

const LIBRARY: &str = r#"k.file("src/k.cu").compile("k");"#;
const MODULE: &str = r#"k.file("src/k.cu").output(Output::Fatbin).compile("k");"#;

fn cuda(source: &str, body: &str, main: &str) -> Project {
    filled(project("cuda", &dependency("cuda-runtime-sys", &[]), body), source, main)
}

fn amd(source: &str, body: &str, main: &str) -> Project {
    let source = format!("#include <hip/hip_runtime.h>\n{source}");
    filled(project("hip", &dependency("hip-runtime-sys", &["link"]), body), &source, main)
}

fn filled(project: Project, source: &str, main: &str) -> Project {
    project.write("src/k.cu", source);
    project.write("src/main.rs", &with_bindings("k", main));
    project
}

/// What the module `left_out` says.
fn left_out(project: &Project) -> Outcome {
    project.succeeds(&format!("sed -n '/these bindings lack/,$p' {OUT}/k.items.rs"))
}

pub fn numbers_from_the_standard_libraries() {
    let source = r#"#include <cuda/std/tuple>
        #include <cuda/std/type_traits>
        #include <cstddef>
        #include <utility>
        using Item = cuda::std::tuple<int, double>;
        static_assert(sizeof(Item) > 0);
        enum E { A = 100, B = std::make_index_sequence<7>::size() };
        constexpr size_t FIRST = sizeof(Item), SMEM = 256 * sizeof(Item);
        struct Queue { char slots[4 * sizeof(Item)]; int count; };
        struct Scratch { alignas(std::max_align_t) char b[24]; };
        struct Params { float scale = 1.0f; int window = -1; };
        __global__ void k(Queue *queue, Scratch *scratch, cuda::std::conditional_t<(sizeof(Item) > 8), double, float> *chosen, Params params) {}"#;
    let main =
        "assert_eq!((B.0, FIRST, SMEM, size_of::<Queue>(), size_of::<Scratch>()), (7, 16, 4096, 68, 32));
        let _ = |arguments: k::Arguments| -> *mut f64 { arguments.chosen };
        assert_eq!((Params::default().scale, Params::default().window), (1.0, -1));";
    let project = cuda(source, LIBRARY, main);
    project.succeeds("cargo run").without("warning: dependent");
    set_build(&project, "cuda", MODULE);
    project.succeeds("cargo run").without("warning: dependent");
}

/// Each sort of number comes from `NUMBER`, on which libclang and the compiler disagree.
const DISPUTED: &str = r#"
    constexpr int CONSTANT = NUMBER, SOUND = 5;
    #define MACRO (NUMBER + 1)
    enum Enum { MEMBER = NUMBER };
    struct Size { char bytes[NUMBER]; };
    struct Bits { unsigned first : NUMBER % 16 + 1, second : 1; };
    struct Start { int value = NUMBER; };
    template <int N> struct Choice { typedef float type; };
    template <> struct Choice<FOR_LIBCLANG> { typedef int type; };
    __global__ void size(Size *) {}
    __global__ void bits(Bits *) {}
    __global__ void choice(Choice<NUMBER>::type *) {}
    __global__ void sound(Start start) {}
    __device__ char variable[NUMBER];"#;

fn assert_disputes_are_listed(project: &Project) {
    let main = r#"assert_eq!(SOUND, 5); let _ = sound::Arguments { start: Start { value: 1 } };"#;
    project.write("src/main.rs", &with_bindings("k", main));
    project
        .succeeds("cargo run")
        .with("`choice` is left out of the bindings: the compiler and libclang disagree on");
    let names = ["CONSTANT", "MACRO", "Enum", "Size", "Bits", "choice", "variable"];
    names.iter().fold(left_out(project), |listed, name| listed.with(&format!("`{name}`")));
    project.write("src/main.rs", &with_bindings("k", "Start::default();"));
    project.fails("cargo check").with("named `default` found");
}

/// The two spell a function's name differently, so they count other lengths.
pub fn what_nvcc_refutes_is_left_out() {
    let number = "template <class T> constexpr int spelled() { return sizeof(__PRETTY_FUNCTION__); }
        constexpr int NUMBER = spelled<int>(), FOR_LIBCLANG = sizeof \"int spelled() [T = int]\";";
    let project = cuda(&format!("{number}{DISPUTED}"), LIBRARY, "");
    assert_disputes_are_listed(&project);
}

/// libclang reads preprocessed text, in which several spaces have become one.
pub fn what_hipcc_refutes_is_left_out() {
    let number = "constexpr int NUMBER =     __builtin_COLUMN(), FOR_LIBCLANG = 24;";
    assert_disputes_are_listed(&amd(&format!("{number}{DISPUTED}"), MODULE, ""));
}

pub fn the_device_has_the_last_word_on_packing() {
    let source =
        "#pragma pack(1)\nstruct __align__(4) B { char c; alignas(16) int v; int n; };\n#pragma pack()
        __global__ void k(B *b) {}";
    let project = cuda(source, MODULE, "let _ = |b: B| b.n;");
    project.fails("cargo check").with("no field `n`");
    left_out(&project).with("`B`: the compiler and libclang disagree on");
}

pub fn a_flag_of_the_host_alone_is_an_error() {
    let source = "enum Mode { ON }; struct P { Mode mode; char c; }; __global__ void k(P p) {}";
    let project =
        cuda(source, &format!(r#"k.flag("-Xcompiler=-fshort-enums"); {LIBRARY}"#), "let _ = |p: P| p.c;");
    project
        .fails("cargo check")
        .with("no one Rust type fits `k`")
        .with("differs between the host and the device");
    project.write("src/k.cu", &source.replace("P p", "P *p"));
    project
        .fails("cargo check")
        .with("for `P`, its size differs between the host and the device")
        .with("no field `c`");
    // On the device both pointers have one type, and nvcc would spell the second for the host as it did the first.
    let same_on_the_device =
        "enum Mode { ON }; __global__ void a(char (*p)[4]) {} __global__ void b(char (*p)[sizeof(Mode)]) {}
        __global__ void c(char (*p)[4]) {}";
    project.write("src/k.cu", &same_on_the_device.replace("__global__", "extern \"C\" __global__"));
    project.fails("cargo check").with("no one Rust type fits `b`");
}

const POPPED: &str =
    "#define N 1\n#pragma push_macro(\"N\")\n#undef N\n#define N 2\n#pragma pop_macro(\"N\")\n";

pub fn a_macro_that_is_popped() {
    cuda(POPPED, MODULE, "assert_eq!(N, 1);").succeeds("cargo run");
}

pub fn a_macro_that_is_popped_on_amd() {
    amd(POPPED, MODULE, "assert_eq!(N, 1);").succeeds("cargo run");
}

pub fn names_that_others_have_too() {
    let source = "namespace { __constant__ float gamma; __global__ void norm(float *p) { *p = 1; } }
        template <class T> __global__ void fill(T *p) {}
        struct Shape { int n; };
        __global__ void take(Shape shape) {}
        #define T 256
        #define n 3";
    let main = r#"unsafe extern "C" { #[link_name = "gamma"] fn of_libm(x: f64) -> f64; }
        assert_ne!(gamma::address(), of_libm as *const _);
        assert_ne!(norm::address(), fill_int::address());
        assert_eq!((T, Shape { n: 1 }.n), (256, 1));"#;
    cuda(source, &format!(r#"k.instance("fill_int", "fill<int>"); {LIBRARY}"#), main).succeeds("cargo run");
}

/// Both libraries have a `fill<int>`, a launcher of it, and a variable, all from templates.
fn assert_instances_are_apart(project: &Project, builder: &str) {
    let source = r#"#ifdef __HIP__
        #include <hip/hip_runtime.h>
        #endif
        template <class T> __global__ void fill(T *p) { *p = VALUE; }
        template <class T> __attribute__((noinline)) const void *launched() { return (const void *)fill<T>; }
        extern "C" const void *OWN() { return launched<int>(); }"#;
    project.write("src/k.cu", source);
    project.write(
        "src/main.rs",
        r#"mod one { include!(concat!(env!("OUT_DIR"), "/one.rs")); }
        mod two { include!(concat!(env!("OUT_DIR"), "/two.rs")); }
        fn main() {
            let addresses = [one::fill_int::address(), two::fill_int::address()];
            assert_ne!(addresses[0], addresses[1]);
            assert_eq!(unsafe { [one::one(), two::two()] }, addresses);
        }"#,
    );
    // Two libraries of relocatable code do not link under HIP 5.2's clang.
    for is_relocatable in [(false, false), (true, builder == "cuda")] {
        let body = format!(
            r#"for (name, value, is_relocatable) in [("one", "1", {:?}), ("two", "2", {:?})] {{
                k.clone().file("src/k.cu").define("OWN", name).define("VALUE", value).instance("fill_int", "fill<int>")
                    .relocatable_device_code(is_relocatable).compile(name);
            }}"#,
            is_relocatable.0, is_relocatable.1
        );
        set_build(project, builder, &body);
        project.succeeds("cargo run");
    }
}

pub fn two_libraries_never_share_an_instance() {
    assert_instances_are_apart(&cuda("", "", ""), "cuda");
}

pub fn two_libraries_never_share_an_instance_on_amd() {
    assert_instances_are_apart(&amd("", "", ""), "hip");
}

pub fn saved_names_are_this_builds() {
    let body = r#"k.files(["src/k.cu", "src/l.cu"]).relocatable_device_code(true).output(Output::Fatbin).flag("--no-compress").compile("k");"#;
    let source = "static __device__ int count; static __global__ void clear(int *p) { *p = ++count; }
        __global__ void OWN(void **p) { *p = (void *)clear; }";
    let main = r#"let names = [k_clear::NAME, l_clear::NAME, k_count::NAME, l_count::NAME].map(|name| name.to_bytes_with_nul());
        assert_eq!(std::collections::BTreeSet::from(names).len(), 4);
        let code = include_bytes!(concat!(env!("OUT_DIR"), "/k.fatbin"));
        assert!(names.iter().all(|name| code.windows(name.len()).any(|bytes| bytes == *name)));"#;
    let project = cuda(&source.replace("OWN", "in_k"), body, main);
    project.write("src/l.cu", &source.replace("OWN", "in_l"));
    project.succeeds("CUDA_HIP_SAVE_BINDINGS=$PWD/saved cargo run");
    project.succeeds(
        "mkdir moved; mv Cargo.* build.rs src saved moved; cd moved; CUDA_HIP_BINDINGS=$PWD/saved cargo run",
    );
}

pub fn saved_bindings_know_the_packages_files_and_no_others() {
    let body = format!(r#"k.include("inc").define("VALUE", "1"); {MODULE}"#);
    let project = cuda("#include <real.h>\n__global__ void k(real *p) {}", &body, "");
    project.write("inc/real.h", "typedef float real;");
    // In many packages the target folder is inside the package's own.
    let save = "ln -s \"$CARGO_TARGET_DIR\" target; CARGO_TARGET_DIR=$PWD/target CUDA_HIP_SAVE_BINDINGS=$PWD/saved cargo check";
    project.succeeds(&format!("{save}; rm target; export CUDA_HIP_BINDINGS=$PWD/saved; cargo check"));
    project
        .fails("sed -i s/float/int/ inc/real.h; CUDA_HIP_BINDINGS=$PWD/saved cargo check")
        .with("inc/real.h has changed since");
}

pub fn another_libclang_reads_the_source_again() {
    let mut project = cuda("__global__ void k(int *p) {}", MODULE, "");
    let folder = project.at("clang");
    project.succeeds(&format!("cargo check; mkdir clang; cp \"$(sed -n 's/^cargo::rerun-if-changed=//p' {OUT}/../output | grep libclang)\" clang/libclang.so"));
    project.set("LIBCLANG_PATH", folder).succeeds("cargo check");
    let reads_after = |change: &str| {
        project.succeeds(&format!(
            "touch mark; {change}; cargo check; echo \"read $(find {OUT} -name reading -newer mark | wc -l)\""
        ))
    };
    reads_after("touch build.rs").with("read 0");
    reads_after("echo patched >> clang/libclang.so").with("read 1");
}
