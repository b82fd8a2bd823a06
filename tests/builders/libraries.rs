//! `Bindings` of a library that has all that vendors' libraries have: several files, inline functions and initialisers.

use crate::project::*;

const ACME: &str = r#"Bindings::cuda().folder("acme").folder("base").header("acme.h").flag("-std=c++20")
    .status("AcmeCode", "ACME_NO_LIBRARY", "ACME_NO_FUNCTION").inline("acme*")
    .constant("ACME_CONFIG_INITIALIZER", "AcmeConfig ACME_CONFIG_INITIALIZER").constant("OLDEST", "ACME_VERSION(2, 7)")"#;
const SHARED: &str = r#".library("acme_core").library("acme_image")"#;
const ANSWERS: &str = "ACME_OK (0) 0 0 ACME_OK (0) 6 4 41\n";

fn project(calls: &str) -> Project {
    let project = Project::new("", "", "");
    project.depend_on(&dependency("cuda-runtime-sys", &[]), &dependency("cuda-hip-build", &["check"]));
    project.write(
        "acme/include/pictures/api.h",
        "#define PICTURE_LIMIT 9\nextern \"C\" int pictureCount(void);\n",
    );
    project.write("base.c", "int base(void) { return 4; }");
    project.write("image.c", "int pictureCount(void) { return 41; }");
    project.write(
        "core.cpp",
        r#"#include "acme.h"
        extern "C" int base();
        int acmeMangled(int n) { return n; }
        AcmeError acmeOpen() { return {}; }
        AcmeFlatStatus acmeFlat() { return 0; }
        int acmePrint(const char *, ...) { return 0; }
        AcmeCode acmeInit_internal(int size, double scale, int *out) { *out = size * scale; return AcmeCode(base() - 4); }"#,
    );
    project.succeeds(
        r#"mkdir -p acme/lib base/lib; cp "$CHECKOUT"/tests/builders/libraries/acme.h acme/include
        cp "$CHECKOUT"/tests/builders/libraries/uses.rs src/main.rs; cc -fPIC -c base.c image.c; c++ -w -fPIC -I acme/include -c core.cpp
        shared() { name=$1; shift; c++ -shared "$@" -Wl,-soname,${name##*/} -o $name; }
        shared base/lib/libacme_base.so.1 base.o; shared acme/lib/libacme_image.so.2 image.o
        shared acme/lib/libacme_core.so.2 core.o base/lib/libacme_base.so.1"#,
    );
    set_calls(&project, calls);
    project
}

fn set_calls(project: &Project, calls: &str) {
    project.set_build(&format!(r#"Check::generated(&{ACME}{calls}.write("acme"), "crate").write("check");"#));
}

pub fn all_that_a_program_needs() {
    let project = project(SHARED);
    project.succeeds("cargo build; \"$built/dependent\"").with(ANSWERS).without("warning");
    project.assert_up_to_date();
    project
        .succeeds(&format!("grep -A 1 'lacks this function' {OUT}/acme.items.rs"))
        .with("acmeLacking")
        .without("acmeOpen");
    project
        .succeeds("sed -i /SOMEWHERE/d acme/include/acme.h; cargo test -- --nocapture")
        .with("0 mismatches, 0 missing")
        .with("1 left out (inline");
    project
        .succeeds("cargo build; rm -r acme/lib; \"$built/dependent\"")
        .with("ACME_NO_LIBRARY (1) -1 ffffffff ACME_NO_LIBRARY (1) 0 7 -1");
}

/// The header that the wrappers and the check then read has other values than the saved bindings.
pub fn saved_with_inline_functions() {
    let mut project = project(SHARED);
    project.succeeds("CUDA_HIP_SAVE_BINDINGS=$PWD/saved cargo check");
    let saved = project.at("saved");
    project.set("CUDA_HIP_BINDINGS", saved).succeeds("cargo run").with(ANSWERS);
    project
        .succeeds("sed -i 's/0xaa, 0,/0xaa, 1,/; s/\"fault\"/\"tour\"/; /SOMEWHERE/d' acme/include/acme.h; ! cargo test")
        .with("ACME_H264, value at byte 5: [00] in Rust, [01] in C++")
        .with("ACME_CONFIG_INITIALIZER, value at byte 16: default in Rust, detour in C++")
        .with("2 mismatches, 0 missing");
}

pub fn from_archives() {
    let project = project(r#".library("acme").link(true)"#);
    project.succeeds("cd acme/lib; rm *; ar rcs libacme_static.a ../../core.o ../../image.o; ar rcs libacmeBase_static.a ../../base.o");
    project.succeeds("cargo build; rm -r acme/lib; \"$built/dependent\"").with(ANSWERS);
}

pub fn each_mistake_is_one_message() {
    let project = project("");
    let refuses = |calls: &str, phrase: &str| {
        set_calls(&project, &format!("{SHARED}{calls}"));
        project.fails("cargo check").with(phrase);
    };
    refuses(r#".inline("misspelt*")"#, "binds no inline function");
    set_calls(&project, &format!(r#"{SHARED}.inline("printAcme")"#));
    project.succeeds("! cargo check").with("calls self::acmePrint, which takes `...`");
    refuses(
        r#".skip("acmeInit_internal", "why not")"#,
        "uses `acmeInit_internal`, which they cannot reach lazily",
    );
    refuses(r#".constant("RUNS", "acmeFlat()")"#, "`RUNS` is no constant expression");
    refuses(
        r#".constant("CALLS", "acmeOpen()")"#,
        "`CALLS` is too large, or holds more than constant numbers",
    );
    refuses(r#".constant("AcmePoint", "1")"#, "cannot name a constant");

    set_calls(&project, SHARED);
    project
        .succeeds("echo 'INPUT(-lother)' > acme/lib/libacme_image.so.2; echo 'fn main() {}' > src/main.rs; cargo check")
        .with("cannot read the symbols of")
        .with("libacme_image.so.2");

    project.write("acme/include/marks.h", "static inline void mark() {}\n#define MARKS 1\n");
    project.set_build(r#"Bindings::cuda().folder("acme").header("marks.h").write("marks");"#);
    project.succeeds("cargo check").with("the bindings `marks` have no function: 1 are inline, and `inline(");
}
