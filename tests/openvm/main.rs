//! `Check` on openvm-cuda-backend, whose hand-written declarations are right. `scripts/matrix openvm` fetches it.
//!
//! A copy of the crate gets `check.rs` as its build script, and a program that prints the report. Its own Rust and C++ are unchanged.

#[allow(dead_code)] // shared with the dependents
#[path = "../dependents/project.rs"]
mod project;

use project::*;

const PROGRAM: &str = r#"fn main() {
    let report = openvm_cuda_backend::check::ffi_agrees_with_c_plus_plus::report();
    println!("{report}");
    report.assert_sound();
}"#;

/// Each is a file, a command of sed, and the fault that it makes. The crate's other Rust must still compile.
const FAULTS: [(&str, &str, &str); 3] = [
    (
        "src/cuda/logup_zerocheck.rs",
        "/pub data: .const T,/{h;d};/pub air_width: u32,/G",
        "`air_width` is at 0 and at 8",
    ),
    (
        "src/cuda/logup_zerocheck.rs",
        "/pub local_block_idx_x: u32,/{h;d};/pub air_idx: u32,/G",
        "BlockCtx.air_idx, offset: 0 in Rust, 4",
    ),
    (
        "cuda/src/matrix.cu",
        "s/uint64_t matrix_width/uint32_t matrix_width/",
        "u64 in Rust, unsigned int in C++",
    ),
];

#[test]
fn no_false_alarm_and_wrong_neighbours_are_named() {
    let _turn = take_turn();
    let project = Project::new("", "", "");
    project.succeeds(
        r#"rm -r ./*; cp -r "$OPENVM_CUDA_BACKEND"/* .; cp "$CHECKOUT/tests/openvm/check.rs" build.rs
        echo 'pub mod check { include!(concat!(env!("OUT_DIR"), "/ffi.rs")); }' >> src/lib.rs"#,
    );
    let (driver, build) = (checkout().join("cuda-driver-sys"), checkout().join("build-support"));
    let manifest = std::fs::read_to_string(project.at("Cargo.toml")).unwrap();
    project.write(
        "Cargo.toml",
        &format!("{manifest}[dependencies.cuda-driver-sys]\npath = {driver:?}\n[build-dependencies.cuda-hip-build]\npath = {build:?}\nfeatures = [\"check\"]"),
    );
    project.write("src/bin/bench.rs", PROGRAM);
    // openvm-cuda-common opens a GPU before `main`, unless its start-up code is left out.
    project.write(
        "no-gpu.ld",
        "SECTIONS { /DISCARD/ : { *libopenvm_cuda_common*:*(.init_array*) } } INSERT AFTER .text;",
    );
    project.succeeds(r#"ln -s "$CUDA_PATH/lib/stubs/libcuda.so" libcuda.so.1"#);

    let run = r#"export PATH="$CUDA_PATH/bin:$PATH" CUDA_ARCH=80 LIBRARY_PATH="$CUDA_PATH/lib:$CUDA_PATH/lib/stubs"
        cargo rustc --bin bench -- -Clink-arg=-Tno-gpu.ld; LD_LIBRARY_PATH="$CUDA_PATH/lib:." "$built/bench""#;
    let outcome = project.succeeds(run).with(" 101 functions");
    println!("\nOPENVM {}", outcome.printed().lines().last().unwrap());
    for (file, change, _) in FAULTS {
        project.succeeds(&format!("sed -i '{change}' {file}"));
    }
    FAULTS
        .iter()
        .fold(project.run(run).with("Rust and C++ disagree"), |outcome, (_, _, fault)| outcome.with(fault));
}
