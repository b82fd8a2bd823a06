//! `Check` on what published crates and bindgen write, and on a wrong neighbour of each.

use crate::check::{self, faults, set_calls};
use crate::project::*;

const FILES: &str = r#".header("src/published.cu").rust("src/published.rs", "crate::published")"#;
const PAIRS: &str = r#".same_type("field::Felt", "Fp").same_type("Extension<Felt>", "FpExt").same_type("Digest", "digest_t")"#;

pub fn project(builder: &str, dependencies: &str) -> Project {
    let project =
        check::project(builder, &format!("{dependencies}field.path = \"field\"\n"), &[FILES, PAIRS].concat());
    project.write("field/Cargo.toml", "[package]\nname = \"field\"\nedition = \"2024\"");
    project.write("field/src/lib.rs", "#[derive(Clone, Copy)] #[repr(transparent)] pub struct Felt(u32); #[repr(C)] pub struct Extension<F>([F; 4]);");
    project.succeeds("sed -i 's/mod right.*i32;/mod published;/' src/main.rs");
    project
}

/// Each is a change to published.rs, and the fault that it makes.
const NEIGHBOURS: [(&str, &str, &str); 17] = [
    ("first: Felt", "first: Extension<Felt>", "grow, parameter 2: Extension<Felt> in Rust, Fp in C++"),
    ("[Felt; 8]", "[Felt; 7]", "Digest, size: 28 in Rust, 32 in C++"),
    ("View<'a, f32>", "View<'a, f64>", "View<float> in C++ (`data`: *mut f64 in Rust, float* in C++)"),
    ("Node<f64>", "Node<i64>", "`data`: *mut i64 in Rust, double* in C++"),
    ("<i16, 3>", "<i16, 4>", "(of 8 and of 6 bytes)"),
    ("pub spare: c_char,", "", "Tagged<int>* in C++ (C++ has more fields)"),
    (
        "fn tag(",
        "fn shift(shifty: *mut Shifty<i32>); fn tag(",
        "Shifty<int>* in C++ (a GPU sees another layout",
    ),
    ("pub x: *const f32", "pub x: *const i32", "Restricted.x: *const i32 in Rust, const float* in C++"),
    (
        "type Digest",
        "#[repr(C)] pub struct Whole { _address: u8 } type Digest",
        "Whole, size: 1 in Rust, 8 in C++",
    ),
    (
        "_base: Base,\n    pub _base_1: geo_Other",
        "_base: geo_Other, _base_1: Base",
        "Derived._base, offset: 0 in Rust, 8 in C++",
    ),
    ("ManuallyDrop<Inner>", "ManuallyDrop<Base>", "Either.inner: ManuallyDrop<Base> in Rust, Inner in C++"),
    ("low: i16,\n    pub high", "high: i16, low", "Either.high, offset: 0 in Rust, 2 in C++"),
    ("bytes: i32", "bytes: f32", "measure.bytes: f32 in Rust, int in C++"),
    ("base: *mut Base", "base: Base", "consume, parameter 1: Base in Rust, Base* in C++"),
    ("character: i32", "character: f32", "strchr, parameter 2: f32 in Rust, int in C++"),
    ("count: i32,\n    pub flag: c_char,", "count: f32,", "Secret.count: f32 in Rust, int in C++"),
    (
        "#[repr(transparent)]\npub struct Level(pub u32);",
        "#[repr(u32)] pub enum Level { LOW, HIGH }",
        "Bits.level: cannot be checked",
    ),
];

pub fn with_every_fault() -> String {
    let mut wrong = include_str!("check/published.rs").replace("hello", "hallo");
    for (right, neighbour, _) in NEIGHBOURS {
        assert_eq!(wrong.matches(right).count(), 1, "{right}");
        wrong = wrong.replace(right, neighbour);
    }
    wrong
}

fn right_is_accepted_and_wrong_is_named(project: Project) {
    project
        .succeeds("cargo test -- --nocapture")
        .with("0 mismatches")
        .with(" 11 functions")
        .without("warning");
    project.write("src/published.rs", &with_every_fault());
    let outcome = faults(&project)
        .with("Secret, fields: 3 in Rust, more")
        .with("GREETING, value")
        .without(".same_type(");
    NEIGHBOURS.iter().fold(outcome, |outcome, (_, _, fault)| outcome.with(fault));
}

pub fn what_they_write() {
    right_is_accepted_and_wrong_is_named(project("cuda", &dependency("cuda-runtime-sys", &[])));
}

pub fn what_they_write_for_hip() {
    right_is_accepted_and_wrong_is_named(project("hip", &dependency("hip-runtime-sys", HIP_FEATURES)));
}

pub fn an_unpaired_type_is_reported_once() {
    let project = project("cuda", &dependency("cuda-runtime-sys", &[]));
    set_calls(&project, "cuda", FILES);
    let outcome = faults(&project);
    let lines = outcome.printed().lines().filter_map(|line| line.split_once("add `")?.1.strip_suffix('`'));
    let lines = Vec::from_iter(lines.map(String::from));
    assert_eq!(
        lines,
        [r#".same_type("Felt", "Fp")"#, r#".same_type("Extension<Felt>", "FpExt")"#],
        "{}",
        outcome.printed()
    );
    set_calls(
        &project,
        "cuda",
        &format!(r#"{FILES}{}.same_type("Digest", "digest_t").same_type("u8", "Absent")"#, lines.concat()),
    );
    faults(&project).with("1 mismatches").with("u8: in Rust, but not found in C++");
    set_calls(&project, "cuda", &format!(r#"{FILES}.same_type("u8>; fn", "Fp")"#));
    project.fails("cargo check").with("takes a type of Rust and then one of C++");
}

pub fn only_what_changed_is_checked_again() {
    let project = project("cuda", &dependency("cuda-runtime-sys", &[]));
    project.write(
        "src/other.cu",
        "#ifdef __CUDA_ARCH__\n#include \"device.h\"\n#endif\nstruct Base { int id; };\n",
    );
    project.write("src/device.h", "");
    set_calls(&project, "cuda", &format!(r#"{FILES}{PAIRS}.header("src/other.cu")"#));
    let after = |change: &str| {
        let count = format!("find {OUT}/kernels/checks -name answers -newer mark | wc -l");
        project.run(&format!("touch mark; {change}; cargo test || true; echo \"asked $({count}).\""))
    };
    after("true").with("test result: ok").with("asked 2.");
    after("echo '// Edited' | tee -a build.rs >> src/published.rs").with("test result: ok").with("asked 0.");
    after("echo '#define int long' > src/device.h").with("Base: a GPU sees another layout").with("asked 1.");

    let outcome = project.fails("echo '#include <absent.h>' >> src/other.cu; cargo check");
    assert!(
        outcome.printed().lines().count() < 20
            && outcome.printed().matches("absent.h: No such file").count() == 1,
        "{}",
        outcome.printed()
    );
}

/// The project then checks constants.rs, whose later constants a test cannot read without undefined behaviour.
pub fn with_constants(project: &Project, calls: &str) {
    project.write("field/src/lib.rs", "#[repr(C)] pub struct Padded(pub u8, pub u32);");
    project.write("src/published.rs", include_str!("check/constants.rs"));
    let files = r#".header("src/constants.cu").rust("src/published.rs", "crate::published")"#;
    set_calls(project, "cuda", &format!("{files}{calls}"));
}

pub fn constants_are_read_only_where_they_are_set() {
    let unset = ["SMALL", "NESTED", "UNSET", "UNSET_LIST", "UNSET_NUMBER", "FOREIGN"];
    let project = project("cuda", &dependency("cuda-runtime-sys", &[]));
    for calls in ["", ".exact(true)"] {
        with_constants(&project, calls);
        let outcome = faults(&project)
            .with("8 mismatches")
            .with("UNENDED: cannot be checked, because a raw pointer")
            .with("WILD: cannot be checked, because a raw pointer");
        unset.iter().fold(outcome, |outcome, name| {
            outcome.with(&format!("{name}: cannot be checked, because some of its bytes"))
        });
    }
    project.succeeds("sed -i 's/7/8/' src/published.rs");
    let read = [
        "WHOLE, value at byte 0",
        "SHAPE, value at byte 0",
        "SHAPE_LIST, value at byte 16",
        "NAMELESS, value at byte 8",
    ];
    read.into_iter().fold(faults(&project).with("12 mismatches"), Outcome::with);
}

pub fn constant_pointers_are_bound_and_proved() {
    let project = check::project("cuda", &dependency("cuda-runtime-sys", &[]), "");
    project.write(
        "src/own.h",
        "#include <cstddef>\nstatic const size_t *const NONE = NULL; constexpr int *EMPTY{}; void *const LAST = (void *)-1;
        static char *const ZERO = 0; static void (*const NO_CALLBACK)(int) = nullptr;",
    );
    project.set_build(r#"Check::generated(&Bindings::cuda().header("src/own.h").write("own"), "crate").write("ffi_check");"#);
    project.write(
        "src/main.rs",
        r#"include!(concat!(env!("OUT_DIR"), "/own.rs")); include!(concat!(env!("OUT_DIR"), "/ffi_check.rs"));
        fn main() { assert!(NONE.is_null() && EMPTY.is_null() && ZERO.is_null() && NO_CALLBACK.is_none() && LAST.addr() == usize::MAX) }"#,
    );
    project
        .succeeds("cargo run; cargo test -- --nocapture")
        .with("0 mismatches")
        .with("5 constants")
        .without("left out");
}
