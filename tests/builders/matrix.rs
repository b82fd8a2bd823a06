//! The cases that need a tool which only `scripts/matrix` installs.

use crate::project::*;
use crate::{check, real_crates, sources};
use std::process::Command;

pub fn why_no_miri() -> Option<String> {
    std::env::var_os("MIRI_RUSTUP_HOME").is_none().then(|| "needs `scripts/matrix miri`".into())
}

pub fn miri() {
    let test = "RUSTUP_HOME=$MIRI_RUSTUP_HOME rustup run nightly cargo miri test -- --nocapture";
    let project = real_crates::project("cuda", &dependency("cuda-runtime-sys", &[]));
    project.succeeds(test).with("0 mismatches");
    project.write("src/published.rs", &real_crates::with_every_fault());
    project.run(test).with("Bits.level: cannot be checked").without("Undefined Behavior");
    real_crates::with_constants(&project, "");
    project.run(test).with("8 mismatches").without("Undefined Behavior");

    check::set_calls(&project, "cuda", r#".header("src/real.cu").rust("src/real/mod.rs", "crate::real")"#);
    project
        .run(&format!("sed -i 's/published;/real; type Count = i32;/' src/main.rs; {test}"))
        .with("Rust and C++ disagree")
        .without("Undefined Behavior");
}

pub fn why_no_sccache() -> Option<String> {
    Command::new("sccache").arg("--version").output().err().map(|_| "needs `scripts/matrix sccache`".into())
}

pub fn sccache() {
    let body = r#"k.file("src/k.cu").compile("k"); k.output(Output::Ptx).compile("module");"#;
    let mut project = sources::project("cuda", &dependency("cuda-runtime-sys", &[]), body);
    project.write("src/k.cu", "__global__ void k(int *out) { *out = 1; }");
    project.write("src/main.rs", &sources::with_bindings("k", "assert!(!k::address().is_null());"));
    let (store, socket) = (project.at("store"), project.at("socket"));
    project.set("RUSTC_WRAPPER", "sccache").set("SCCACHE_DIR", store);
    project.set("SCCACHE_SERVER_UDS", socket).set("SCCACHE_IDLE_TIMEOUT", "30");
    println!("{}", project.succeeds("cargo run").printed());
    project.succeeds("cargo clean -p dependent; CMAKE_CUDA_COMPILER_LAUNCHER= cargo run").without("sccache");
}
