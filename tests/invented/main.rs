//! Invents headers, and holds their bindings to a C++ compiler: in size, offsets and values, and in calls by value both
//! ways. It needs no toolkit.
//!
//! `INVENTED_RECORDS` and `INVENTED_SEED` choose the headers. For another machine, set `INVENTED_TARGET`, with the
//! commands `INVENTED_CXX` and `INVENTED_RUNNER`, and rustc's flags in `CARGO_ENCODED_RUSTFLAGS`.

// libclang and the compilers are the build machine's, which a program for another cannot use.
#![cfg(not(is_cross_build))]

mod header;
mod invent;
mod leaves;
mod programs;
mod random;

use cuda_hip_build::Bindings;
use header::Type;
use invent::Inventor;
use std::collections::BTreeMap;
use std::fs;
use std::path::Path;
use std::process::Command;

/// Larger headers only make rustc slower.
const RECORDS_IN_A_HEADER: usize = 250;

fn setting(name: &str) -> Option<String> {
    std::env::var(name).ok()
}

/// A command from words with spaces between them.
fn command(words: &str) -> Command {
    let mut words = words.split_whitespace();
    let mut command = Command::new(words.next().unwrap());
    command.args(words);
    command
}

fn compile(command: &mut Command, dir: &Path) {
    let output = command.current_dir(dir).output().unwrap();
    assert!(output.status.success(), "{command:?}:\n{}", String::from_utf8_lossy(&output.stderr));
}

/// The reason for each name in the module `left_out`.
fn left_out(rust: &str) -> BTreeMap<&str, &str> {
    let list = rust.split_once("with the reasons.\n").unwrap().1.split_once("\"#]").unwrap().0;
    let entries = list.split("\n- ").filter_map(|entry| entry.split_once("`: "));
    entries
        .flat_map(|(names, reason)| names.split(',').map(move |name| (name.trim().trim_matches('`'), reason)))
        .collect()
}

#[derive(Debug, Default)]
struct Counts {
    records: usize,
    comparisons: usize,
    /// Compilers lay these out differently among themselves.
    disputed_records: usize,
    /// Rust cannot pass these as C++ does.
    records_only_by_pointer: usize,
}

fn try_header(seed: u64, records: usize, dir: &Path, counts: &mut Counts) {
    let Inventor { mut random, enums, records, .. } = Inventor::new(seed, records);
    let mut header = String::from("#include <cuda_runtime.h>\n") + programs::LATE;
    header.extend(enums.iter().map(|enumeration| enumeration.definition()));
    for (number, record) in records.iter().enumerate() {
        header += &(record.definition() + &programs::declarations(number, record));
    }
    fs::write(dir.join("invented.h"), header).unwrap();
    let target = setting("INVENTED_TARGET").unwrap_or(env!("TARGET").into());
    let toolkit = Path::new(env!("CARGO_MANIFEST_DIR")).join("invented/toolkit");
    let bindings = Bindings::cuda()
        .header(dir.join("invented.h"))
        .items_for(&target, &toolkit, &dir.join("scratch"))
        .unwrap();
    fs::write(dir.join("bindings.rs"), &bindings).unwrap();

    let left_out = left_out(&bindings);
    let (mut cpp, mut rust) =
        (String::from("#include \"invented.h\"\n"), String::from(include_str!("prelude.rs")));
    let (mut main, mut expected) = (String::new(), 0);
    for (number, record) in records.iter().enumerate() {
        let (text, is_odd) =
            (record.definition(), Type::Record(record.clone()).has(&|part| !part.is_ordinary()));
        if let Some(reason) = left_out.get(record.path.0.join("::").as_str()) {
            let is_disputed = reason.starts_with("compilers disagree") || reason.starts_with("it needs");
            assert!(is_odd && is_disputed, "seed {seed}: left out, as {reason}:\n{text}");
            counts.disputed_records += 1;
            continue;
        }
        let reasons: Vec<_> =
            programs::BY_VALUE.iter().filter_map(|stem| left_out.get(&*format!("{stem}{number}"))).collect();
        for reason in &reasons {
            assert!(is_odd && reason.ends_with("so take a pointer to it"), "seed {seed}: {reason}:\n{text}");
        }
        counts.records_only_by_pointer += usize::from(!reasons.is_empty());
        expected += 3 + programs::BY_VALUE.len() - reasons.len();
        let leaves = leaves::leaves(record, &mut random);
        cpp += &programs::definitions(number, record, &leaves);
        rust += &programs::trial(number, record, &leaves, |function| !left_out.contains_key(function));
        main += &format!("trial_{number}();\n");
    }
    fs::write(dir.join("invented.cpp"), cpp).unwrap();
    fs::write(dir.join("trials.rs"), format!("{rust}fn main() {{ unsafe {{\n{main}}} }}\n")).unwrap();

    let report = compile_and_run(&target, &toolkit, dir);
    let definition =
        |name: &str| records[name.rsplit('_').next().unwrap().parse::<usize>().unwrap()].definition();
    let wrong =
        report.lines().filter_map(|line| line.split_once(' ')).filter(|(_, verdict)| *verdict != "right");
    let wrong: String = wrong.map(|(name, _)| format!("{name}: {}", definition(name))).collect();
    assert!(wrong.is_empty(), "seed {seed}:\n{wrong}");
    assert_eq!(report.lines().count(), expected);
    counts.records += records.len();
    counts.comparisons += expected;
}

fn compile_and_run(target: &str, toolkit: &Path, dir: &Path) -> String {
    let mut cxx = command(&setting("INVENTED_CXX").or(setting("CXX")).unwrap_or("c++".into()));
    compile(cxx.args(["-std=c++17", "-w", "-c", "invented.cpp", "-o", "invented.o", "-I"]).arg(toolkit), dir);
    let flags = setting("CARGO_ENCODED_RUSTFLAGS").unwrap_or_default();
    let rustc = |arguments: &str| {
        let mut rustc =
            command(&format!("rustc --edition 2024 --target {target} -Cdebug-assertions=off {arguments}"));
        rustc.args(flags.split('\x1f').filter(|flag| !flag.is_empty()));
        rustc
    };
    let support = Path::new(env!("CARGO_MANIFEST_DIR")).join("../build-support/runtime/src/lib.rs");
    compile(rustc("--crate-type rlib --crate-name cuda_hip_support").arg(support), dir);
    compile(
        &mut rustc(
            "trials.rs -o trials.exe -Clink-arg=invented.o --extern cuda_hip_support=libcuda_hip_support.rlib",
        ),
        dir,
    );
    let mut runner = command(&setting("INVENTED_RUNNER").unwrap_or("env".into()));
    String::from_utf8(runner.arg("./trials.exe").current_dir(dir).output().unwrap().stdout).unwrap()
}

#[test]
fn each_invented_record_agrees_with_cpp_or_is_left_out_by_name() {
    let number = |name, usual| setting(name).map_or(usual, |text| text.trim().parse::<usize>().expect(name));
    let (records, first_seed) = (number("INVENTED_RECORDS", RECORDS_IN_A_HEADER), number("INVENTED_SEED", 1));
    // The files of the last header stay, for a look at a failure.
    let dir = Path::new(env!("CARGO_TARGET_TMPDIR"))
        .join("invented")
        .join(setting("INVENTED_TARGET").unwrap_or_default());
    fs::create_dir_all(&dir).unwrap();
    let mut counts = Counts::default();
    for (seed, done) in (first_seed as u64..).zip((0..records).step_by(RECORDS_IN_A_HEADER)) {
        try_header(seed, RECORDS_IN_A_HEADER.min(records - done), &dir, &mut counts);
    }
    println!("{counts:?}");
}
