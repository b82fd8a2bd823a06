//! `map_type`, `derive`, `family`, `skip` and `constant`: what the build script chooses for the Rust.

use crate::project::*;
use crate::sources::{project, set_build, with_bindings};

const LIBRARY: &str = r#"k.file("src/k.cu").compile("k");"#;

fn cuda(source: &str, choices: &str, main: &str) -> Project {
    let others = "bytemuck = { version = \"1\", features = [\"derive\"] }\nhalf = { version = \"2\", default-features = false }\n";
    let project = project(
        "cuda",
        &(dependency("cuda-runtime-sys", &["bytemuck"]) + others),
        &format!("{choices} {LIBRARY}"),
    );
    project.write("src/k.cu", source);
    project.write("src/main.rs", &with_bindings("k", main));
    project
}

const HALVES: &str = r#"#include <cuda_fp16.h>
    template <class T> struct View { T *data; int len; };
    struct Params { half bias; __half table[2]; };
    typedef unsigned short Bits;
    extern "C" __global__ void k(const __half *in, half by, Params params, View<half> view, View<float> other, Bits bits, unsigned short n);"#;

const USES_HALVES: &str = r#"
    let _ = |a: k::Arguments| -> (*const ::half::f16, ::half::f16, [::half::f16; 2], *mut ::half::f16, Floats, Own, u16) {
        (a.in_, a.by, [a.params.bias, a.params.table[0]], a.view.data, a.other, a.bits, a.n)
    };
    assert_eq!(Params::default().bias, ::half::f16::ZERO);
    }
    #[derive(Clone, Copy, Debug)] #[repr(C)] pub struct Floats(*mut f32, i32);
    #[derive(Clone, Copy, Debug)] #[repr(C)] pub struct Own(u16);
    fn unused() {"#;

const MAPS: &str = r#".map_type("__half", "half::f16").map_type(" View<float> ", "crate::Floats").map_type("Bits", "crate::Own")"#;

pub fn mapped_types_stand_everywhere() {
    let project = cuda(&HALVES.replace("n);", "n) {}"), &format!("k{MAPS};"), USES_HALVES);
    project.succeeds("cargo run").without("warning: dependent");
    for (wrong, message) in
        [("u32", "`u32` must have the size 2"), ("[u8; 2]", "and the alignment 2 of C++'s `__half`")]
    {
        set_build(&project, "cuda", &format!("k{}; {LIBRARY}", MAPS.replace("half::f16", wrong)));
        project.run("cargo check").with(message).with("could not compile");
    }
    project.write("src/k.h", HALVES);
    project.set_build(&format!(
        r#"Bindings::cuda().header("src/k.h"){MAPS}.map_type("Absent", "u8").write("k");"#
    ));
    project.succeeds("cargo check").with("`map_type` finds no type `Absent`");
    project.set_build(r#"Bindings::cuda().header("src/k.h").map_type("Bits", "u8; } mod x {").write("k");"#);
    project.fails("cargo check").with("takes a type of C++ and then one of Rust");
}

const POD: &str = r#"["PartialEq, Clone", "bytemuck::Pod", "bytemuck::Zeroable"]"#;

pub fn traits_are_derived_and_padding_is_never_pod() {
    let source = "enum Mode { OFF, ON }; struct Params { float4 scale; Mode mode; int rest[3]; };
        struct Gap { char c; int n; }; struct Tail { int n; char c; }; struct Bits { int low : 3; };
        struct __align__(16) Aligned { int n; }; struct Filled { char c; alignas(2) char d; char e; }; struct Empty {};
        __global__ void k(Params, Gap, Tail, Bits, Aligned, Filled, Empty) {}";
    let main = "use cuda_runtime_sys::*;
        let params = Params { scale: make_float4(1.0, 2.0, 3.0, 4.0), mode: ON, rest: [6, 7, 8] };
        assert_eq!(bytemuck::cast::<_, [i32; 8]>(params)[4..], [1, 6, 7, 8]);
        assert!(params == params && OFF < ON);
        assert_eq!(bytemuck::cast::<_, [u16; 2]>(__half2 { x: __half { __x: 1 }, y: __half { __x: 2 } }), [1, 2]);
        assert_eq!(bytemuck::cast::<_, [u32; 3]>(dim3::new(1, 2, 3)), bytemuck::cast::<_, [u32; 3]>(make_uint3(1, 2, 3)));";
    let derives = format!(r#"k.derive("Params", {POD}).derive("Mode", {POD}).derive("M*", ["PartialOrd"]);"#);
    let project = cuda(source, &derives, main);
    project.succeeds("cargo run").without("warning: dependent");
    let attempts = ["Gap", "Tail", "Bits", "Aligned", "Filled", "Empty", "Absent"].map(|name| {
        format!(r#"println!("cargo::warning={{}}", k.clone().file("src/k.cu").derive("{name}", {POD}).try_compile("k").unwrap_err());"#)
    });
    set_build(&project, "cuda", &(attempts.concat() + &derives + LIBRARY));
    let mut outcome = project.succeeds("cargo check").with("`derive(\"Absent\", …)` matches no struct");
    for name in ["Gap", "Tail", "Bits", "Aligned", "Filled", "Empty"] {
        outcome = outcome.with(&format!("`{name}` cannot derive `bytemuck::Pod`, because it has padding"));
    }
}

const FAMILIES: &str = r#"#include <cuda_fp16.h>
    #include <cstdint>
    #define AFFINE(name, T) extern "C" __global__ void name(size_t len, const T *in, T *out, T by, float bias) {}
    AFFINE(affine_f32, float) AFFINE(affine_f16, __half) AFFINE(affine_u32, uint32_t) AFFINE(affine_i64, long long)
    #define CAST(name, A, B) extern "C" __global__ void name(const A *in, B *out) {}
    CAST(cast_f32_f32, float, float) CAST(cast_f32_f16, float, half) CAST(cast_f32_u8, float, uint8_t) CAST(cast_f16_f32, half, float)
    template <class T> __global__ void fill(T *values, T value) {}
    template __global__ void fill<int>(int *, int);
    template __global__ void fill<double>(double *, double);"#;

pub fn a_family_is_one_generic_struct() {
    let choices = r#"k.map_type("__half", "half::f16").family("affine", "affine_*").family("cast", "cast_*").family("fill", "fill_*");"#;
    let main = r#"use {::half::f16, cuda_runtime_sys::{Kernel, launch::*}, std::ptr::*};
        fn name<T: Default>() -> &'static std::ffi::CStr where affine::Arguments<T>: LinkedKernel {
            let arguments = affine::Arguments { len: 0, in_: null(), out: null_mut(), by: T::default(), bias: 0.0 };
            unsafe { Launch::covering(0, 1).run(arguments) }.unwrap();
            affine::Arguments::<T>::NAME
        }
        assert_eq!([name::<f32>(), name::<f16>(), name::<u32>(), name::<i64>()], [c"affine_f32", c"affine_f16", c"affine_u32", c"affine_i64"]);
        assert_eq!([cast::Arguments::<f16, f32>::NAME, cast::Arguments::<f32, f16>::NAME], [c"cast_f16_f32", c"cast_f32_f16"]);
        assert_eq!(fill::Arguments::<f64>::address(), fill_double::address());
        assert_eq!(fill::Arguments::from((null_mut(), 7)).with_pointers(|all| unsafe { *all[1].cast::<i32>() }), 7_i32);"#;
    let project = cuda(FAMILIES, choices, main);
    project.succeeds("cargo run").without("warning: dependent");
    project.write(
        "src/main.rs",
        &with_bindings("k", "use cuda_runtime_sys::Kernel; let _ = affine::Arguments::<f64>::NAME;"),
    );
    project.fails("cargo check").with("NAME");

    let misfits = r#"
        extern "C" __global__ void affine_short(size_t len, const double *in) {}
        extern "C" __global__ void affine_mutable(size_t len, short *in, short *out, short by, float bias) {}
        extern "C" __global__ void affine_mixed(size_t len, const char *in, char *out, float by, float bias) {}
        extern "C" __global__ void affine_narrow(int len, const bool *in, bool *out, bool by, float bias) {}
        AFFINE(affine_unsigned, unsigned)"#;
    project.write("src/k.cu", &[FAMILIES, misfits].concat());
    project
        .fails("cargo check")
        .with("the family `affine`")
        .with("`affine_short` has 2 parameters")
        .with("`affine_mutable` differs from")
        .with("`affine_mixed` has `f32` in `by`, where the others call for")
        .with("`affine_narrow` has `i32` in `len`")
        .with("`affine_unsigned` has the same types as `affine_u32`");
    set_build(&project, "cuda", &format!(r#"k.family("none", "absent_*"); {LIBRARY}"#));
    project.fails("cargo check").with("the family `none` matches no kernel");
}

/// As in sppark, the host and the device have different classes under one name.
const TWO_FIELDS: &str = "
    #ifdef __CUDA_ARCH__
    struct alignas(16) Limbs { unsigned limbs[8]; };
    #else
    struct Limbs { unsigned long long limbs[4]; };
    #endif
    struct Field : Limbs {};
    __global__ void by_value(Field f) {}
    __global__ void by_pointer(Field *f) {}
    __global__ void other(int n) {}";

pub fn a_type_that_differs_between_passes_can_be_skipped_or_mapped() {
    let project = cuda(TWO_FIELDS, "", "");
    project.fails("cargo check").with("no one Rust type fits").with("`map_type`");
    set_build(&project, "cuda", &format!(r#"k.skip("Field", "it has two forms"); {LIBRARY}"#));
    project.write(
        "src/main.rs",
        &with_bindings("k", "let _ = |a: by_pointer::Arguments| -> *mut Field { a.f }; other::address();"),
    );
    project.succeeds("cargo run").without("warning: dependent");
    project
        .succeeds(&format!("cat {OUT}/k.items.rs"))
        .with("`by_value`: it needs `Field`, which is left out: it has two forms")
        .with("`Field`: it has two forms");
    set_build(&project, "cuda", &format!(r#"k.skip("by_*", "not called from Rust"); {LIBRARY}"#));
    project.write("src/main.rs", &with_bindings("k", "other::address();"));
    project.succeeds("cargo run").without("warning: dependent");
    set_build(&project, "cuda", &format!(r#"k.map_type("Field", "[u128; 2]"); {LIBRARY}"#));
    project.write("src/main.rs", &with_bindings("k", "let _ = by_value::Arguments { f: [1, 2] };"));
    project.succeeds("cargo run").without("warning: dependent");
}
