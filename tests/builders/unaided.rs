//! Every kernel, constant and variable of a source is bound with no help from the build script, or is listed.

use crate::project::*;
use crate::sources::{project, set_build, with_bindings};

const LIBRARY: &str = r#"k.file("src/k.cu").compile("k");"#;
const MODULE: &str = r#"k.file("src/k.cu").output(Output::Fatbin).compile("k");"#;

fn filled(project: Project, source: &str, main: &str) -> Project {
    project.write("src/k.cu", source);
    project.write("src/main.rs", &with_bindings("k", main));
    project
}

fn cuda(source: &str, body: &str, main: &str) -> Project {
    filled(project("cuda", &dependency("cuda-runtime-sys", &[]), body), source, main)
}

fn amd(source: &str, body: &str, main: &str) -> Project {
    let source = format!("#include <hip/hip_runtime.h>\n{source}");
    filled(project("hip", &dependency("hip-runtime-sys", &["link"]), body), &source, main)
}

fn items(project: &Project) -> Outcome {
    project.succeeds(&format!("cat {OUT}/k.items.rs"))
}

const INSTANCES: &str = "
    enum Mode { SLOW, FAST };
    namespace ops { template <class T, unsigned N> __global__ void sum(T *values) {} }
    template <class T> static __global__ void hidden(T value) {}
    template <Mode M, bool B, int N> __global__ void tuned() {}
    template <class T> __global__ void fill(T *values) {}
    template <class T> __global__ void fill(T *values, int len) {}
    template <class F> __global__ void call(F f) {}
    template __global__ void ops::sum<int, 4>(int *);
    template <class T> void start(T *p) { ops::sum<T, 256><<<1, 1>>>(p); fill<<<1, 1>>>(p); fill<<<1, 1>>>(p, 1); }
    void all(float *p) {
        start(p);
        hidden<<<1, 1>>>(1.0);
        tuned<FAST, true, -2><<<1, 1>>>();
    }
    __global__ void clear(char *__restrict__ bytes, size_t len) {}
    __global__ void clear(float *values) {}
    __global__ void clear() {}
    #define sum 1";

const USES_INSTANCES: &str = "
    let p = std::ptr::null_mut::<f32>();
    let _ = (ops::sum_float_256::Arguments { values: p }, sum_int_4::Arguments { values: p.cast() }, hidden_double::Arguments { value: 1.0 });
    let _ = (fill_float_float_ptr::Arguments { values: p }, fill_float_float_ptr_int::Arguments { values: p, len: 1 });
    let _ = (clear_char_ptr_size_t::Arguments { bytes: p.cast(), len: 1 }, clear_float_ptr::Arguments { values: p });
    let mut names = vec![
        sum_float_256::NAME, sum_int_4::NAME, hidden_double::NAME, tuned_1_true_minus_2::NAME, fill_float_float_ptr::NAME,
        fill_float_float_ptr_int::NAME, clear_char_ptr_size_t::NAME, clear_float_ptr::NAME, clear_void::NAME,
    ];
    names.sort();
    assert_eq!(names, KERNELS);";

fn instances_and_overloads_of(project: Project, builder: &str) {
    project.succeeds("cargo run").without("warning: dependent");
    project.assert_up_to_date();
    set_build(&project, builder, MODULE);
    project.succeeds("cargo run").without("warning: dependent");
}

pub fn instances_and_overloads() {
    let main =
        format!("{USES_INSTANCES} #[cfg(not(has_kernel = \"sum_float_256\"))] compile_error!(\"no cfg\");");
    instances_and_overloads_of(cuda(INSTANCES, LIBRARY, &main), "cuda");
}

pub fn instances_and_overloads_on_amd() {
    instances_and_overloads_of(amd(INSTANCES, LIBRARY, USES_INSTANCES), "hip");
}

pub fn each_architectures_own_instances_are_found() {
    let source = "template <class T> __global__ void fill(T value) {}
        #if __CUDA_ARCH__ >= 900\ntemplate __global__ void fill<char>(char);\n#else\ntemplate __global__ void fill<int>(int);\n#endif";
    let mut project = cuda(source, MODULE, "assert_eq!(KERNELS, [fill_char::NAME, fill_int::NAME]);");
    project.set("CUDAARCHS", "80;90").succeeds("cargo run").without("warning: dependent");
}

pub fn instances_are_found_for_ptx_and_for_a_cubin() {
    let source = "template <class T> __global__ void fill(T value) {} void go() { fill<<<1, 1>>>(1); }";
    let project = cuda(source, MODULE, "assert_eq!(KERNELS, [fill_int::NAME]);");
    for output in ["Ptx", "Cubin"] {
        set_build(&project, "cuda", &MODULE.replace("Fatbin", output));
        project.succeeds("cargo run").without("warning: dependent");
    }
}

pub fn an_instance_goes_with_its_last_launch() {
    let source = "template <class T> __global__ void fill(T value) {} void go() { fill<<<1, 1>>>(1); }";
    let project = cuda(source, LIBRARY, "assert!(!fill_int::address().is_null());");
    project.succeeds("cargo run");
    project.write("src/k.cu", &source.replace("(1);", "(1.0);"));
    project.write("src/main.rs", &with_bindings("k", "assert_eq!(KERNELS, [fill_double::NAME]);"));
    project.succeeds("cargo run");
    // A name from the build script takes the place of the instance's own.
    set_build(&project, "cuda", &format!(r#"k.instance("fill_f64", "fill<double>"); {LIBRARY}"#));
    project.write("src/main.rs", &with_bindings("k", "assert_eq!(KERNELS, [fill_f64::NAME]);"));
    project.succeeds("cargo run");
    items(&project).without("fill_double").without("to bind it");
}

pub fn instances_of_classes_with_bases() {
    let source = r#"#include <cuda/std/mdspan>
        #include <cuda/std/optional>
        #include <cuda/std/tuple>
        #include <cuda/std/utility>
        #include <thrust/device_ptr.h>
        #include <tuple>
        #include <utility>
        template <class T> struct Base { T *data; };
        template <class T> struct Derived : Base<T> { int len; __device__ T *data() const; };
        struct Left { int l; }; struct Right { double r; };
        template <class T> struct Both : Left, Right { T own; };
        struct Holder { char tag; Both<char> both; };
        struct Odd { __host__ __device__ Odd(const Odd &) {} int n; };
        #if CUDART_VERSION >= 13000
        using Matrix = cuda::std::mdspan<float, cuda::std::dextents<int, 2>>;
        #else // The fields of CUDA 12's overlap, as in `Squeezed`.
        using Matrix = cuda::std::pair<float *, int2>;
        #endif
        struct Policy {};
        template <class T> struct Squeezed { T value; [[no_unique_address]] Policy policy; };
        __global__ void e(Squeezed<short> of_two_bytes_that_nvcc_gives_four) {}
        __global__ void a(cuda::std::pair<int, double> pair, std::pair<char, float> other, Derived<float> derived, Holder holder) {}
        __global__ void b(cuda::std::tuple<int, double> tuple, std::tuple<char, int> other, cuda::std::optional<double> maybe) {}
        __global__ void c(Matrix matrix, thrust::device_ptr<float> pointer) {}
        template <class T> __global__ void d(T value, Odd unbound) {}
        extern "C" void launcher(Both<char> by_value) {}"#;
    let main = "fn measures<A, T>(_: fn(A) -> T) -> (usize, usize) { (size_of::<T>(), align_of::<T>()) }
        let _ = |a: a::Arguments| -> (i32, f64, *mut f32, i32, [u8; 24]) {
            (a.pair.first, a.pair.second, a.derived.data, a.derived.len, a.holder.both.bytes)
        };
        assert_eq!([measures(|a: a::Arguments| a.other), measures(|a: a::Arguments| a.holder)], [(8, 4), (32, 8)]);
        assert_eq!([measures(|b: b::Arguments| b.tuple), measures(|b: b::Arguments| b.maybe)], [(16, 8); 2]);
        assert_eq!(measures(|b: b::Arguments| b.other), (8, 4));
        assert_eq!([measures(|c: c::Arguments| c.matrix), measures(|c: c::Arguments| c.pointer)], [(16, 8), (8, 8)]);";
    let project = cuda(source, &format!(r#"k.instance("d_int", "d<int>"); {LIBRARY}"#), main);
    project.succeeds("cargo run").with("`launcher` is left out of the bindings: how C++ passes");
    items(&project).with("`e`: it needs `Squeezed_short`, which is left out: its fields overlap");
    items(&project).with("`d_int`: it needs `Odd`").without(".instance(\"d_int\"");
}

pub fn a_parameter_that_amd_aligns_otherwise() {
    let source = r#"extern "C" __global__ void k(char c, __int128 wide, bool b) {}"#;
    amd(source, MODULE, "let _ = k::Arguments { c: 1, wide: 1_i128 << 100, b: true }.pointers();")
        .succeeds("cargo run");
}

const CONSTANTS: &str = r#"
    /// The threads of a tile.
    constexpr dim3 BLOCK(16, 8);
    constexpr int PRIMES[] = {2, 3, 5};
    // What one pass needs.
    struct Limits {
        static constexpr int MOST = 7;
        static const unsigned LEAST = 2;
        /// In rows.
        int height;
        int width; // In columns.
    };
    enum Mode {
        FAST, ///< It may round.
    };
    // A macro has one too.
    #define LANES 32
    template <int N> struct Config { static constexpr size_t SMEM = N * sizeof(double); };
    constexpr unsigned __int128 WIDE = ~(unsigned __int128)0 - 1;
    constexpr __int128 BELOW = -((__int128)1 << 100);
    const int LARGE[1000] = {1};
    struct Weights { __device__ __host__ Weights() {} float w[2]; };
    __constant__ Weights weights;
    __global__ void k(Limits limits, Mode mode, float *out) { *out = weights.w[0]; }
    #line 100 "generated.cu"
    __global__ void after_line(int n) {}"#;

const USES_CONSTANTS: &str = "
    assert_eq!((BLOCK.x, BLOCK.y, BLOCK.z, PRIMES), (16, 8, 1, [2, 3, 5]));
    assert_eq!((Limits_MOST, Limits_LEAST, SMEM, TWICE), (7, 2, 512, 64));
    assert_eq!((WIDE, BELOW), (u128::MAX - 1, -(1 << 100)));
    let _: (weights::Type, _) = (Weights { w: [0.0; 2] }, after_line::Arguments { n: 1 });";

const REQUESTS: &str = r#"k.constant("SMEM", "Config<64>::SMEM").constant("TWICE", "2 * LANES");"#;

pub fn nothing_vanishes() {
    let project = cuda(CONSTANTS, &format!("{REQUESTS} {LIBRARY}"), USES_CONSTANTS);
    project.succeeds("cargo run").without("warning: dependent");
    let mut text = items(&project).with("`LARGE`: it is too large").without("libclang cannot read");
    for comment in [
        "The threads of a tile.",
        "What one pass needs.",
        "In rows.",
        "In columns.",
        "It may round.",
        "A macro has one too.",
    ] {
        text = text.with(&format!("/// {comment}"));
    }
    set_build(&project, "cuda", &format!(r#"k.constant("NONE", "Absent::VALUE"); {LIBRARY}"#));
    project.fails("cargo check").with("no source has a value for the constant `NONE`");
}

pub fn nothing_vanishes_on_amd() {
    amd(CONSTANTS, &format!("{REQUESTS} {MODULE}"), USES_CONSTANTS)
        .succeeds("cargo run")
        .without("warning: dependent");
}
