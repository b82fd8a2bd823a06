//! Writes the ABI check: `Check` for each API, and the calls that go on from what it found.

#[cfg(feature = "faults")]
#[path = "../../faults/seed.rs"]
mod seed;
mod subjects;

use crate::{Result, out_dir};
use cuda_hip_build::Toolkit;
use cuda_hip_build::{Observed, ObservedFunction};
use std::collections::BTreeSet;
use std::fs;
use subjects::{Binding, Subject};

pub fn generate(cuda: &Toolkit) -> Result {
    println!("cargo::rerun-if-changed=abi");
    #[cfg(feature = "faults")]
    seed::generate(cuda)?;
    let mut subjects = subjects::all(cuda)?;
    // Clippy does not read generated code, so under it the large APIs would only cost time.
    subjects.retain(|subject| !cfg!(clippy) || ["sample", "nvrtc"].contains(&subject.name.as_str()));
    write_test("abi", subjects)
}

fn write_test(test: &str, subjects: Vec<Subject>) -> Result {
    // Much of a check is one thread's work, so they run side by side.
    let modules = std::thread::scope(|scope| {
        let start = |subject| scope.spawn(move || module(subject).map_err(|error| error.to_string()));
        let threads: Vec<_> = subjects.iter().map(start).collect();
        threads.into_iter().map(|thread| thread.join().unwrap()).collect::<std::result::Result<String, _>>()
    })?;
    let list: String =
        subjects.iter().map(|Subject { name, .. }| format!("({name:?}, {name}::check),")).collect();
    let source =
        format!("{modules}pub const SUBJECTS: &[(&str, fn() -> crate::running::Outcome)] = &[{list}];");
    Ok(fs::write(out_dir().join(format!("{test}.rs")), source)?)
}

fn module(subject: &Subject) -> Result<String> {
    let Subject { name, rust_path, .. } = subject;
    let observed = subject.check().observe(&format!("abi_{name}"))?;
    let Calls { statements, stand_ins, native } = calls(subject, &observed);
    compile(subject, &native)?;
    // rustc is slow on one long function.
    let parts: String = statements
        .chunks(50)
        .map(|part| format!("|running| unsafe {{\n{}\n}},\n", part.join("\n")))
        .collect();
    let stand_ins: String = stand_ins.iter().map(|symbol| format!("stand_in!({symbol:?});\n")).collect();
    Ok(format!(
        "{stand_ins}subject! {{ {name}, {rust_path}, abi_{name}_agrees_with_c_plus_plus, [\n{parts}] }}\n"
    ))
}

#[derive(Default)]
struct Calls {
    statements: Vec<String>,
    stand_ins: BTreeSet<String>,
    /// The C++ that the statements call.
    native: String,
}

fn calls(subject: &Subject, observed: &Observed) -> Calls {
    let (mut calls, api) = (Calls::default(), &subject.name);
    for ObservedFunction { path, expansion, symbol, parameters, is_constructor } in &observed.functions {
        let list = |form: fn(usize) -> String| (1..=*parameters).map(form).collect::<Vec<_>>().join(", ");
        let is_per_thread = path.starts_with("per_thread::");
        if *is_constructor {
            if !is_per_thread {
                calls.native +=
                    &format!("CONSTRUCTOR({api}, {path}, {})\n", list(|n| format!("Argument{{{n}}}")));
                calls.statements.push(format!(
                    "running.constructed({path:?}, const {{ api::{path}({}) }}, std::mem::transmute(symbol!(\"abi_{api}_{path}\")));",
                    list(|n| format!("{n}_usize as _"))
                ));
            }
            continue;
        }
        let symbol = match (symbol, subject.vendor_header.wrapper_suffixes) {
            _ if subject.binding == Binding::Uncalled => continue,
            // Only on Linux can the test stand in for the system's loader.
            _ if subject.binding == Binding::Lazy && crate::is_for_windows() => continue,
            (Some(symbol), _) => symbol.clone(),
            (None, Some(suffixes)) => format!("{expansion}{}", suffixes[usize::from(is_per_thread)]),
            // `cuGetProcAddress` is inline in per-thread mode, and calls the usual symbol.
            (None, None) if subject.binding == Binding::Lazy => expansion.trim_end_matches("_ptsz").into(),
            (None, None) => continue,
        };
        calls.statements.push(if subject.binding == Binding::Lazy {
            let arguments = list(|_| "zero()".into());
            format!("watch_loader(); _ = api::{path}({arguments}); running.looked_up({path:?}, {symbol:?});")
        } else {
            format!("running.linked({path:?}, {symbol:?}, api::{path} as *const (), symbol!({symbol:?}));")
        });
        calls.stand_ins.extend((subject.binding == Binding::LinkedToDriver).then_some(symbol));
    }
    for record in &observed.by_value {
        calls.native += &format!("ROUND_TRIP({api}, {record})\n");
        let [take, give] = ["take", "give"]
            .map(|verb| format!("std::mem::transmute(symbol!(\"abi_{api}_{verb}_{record}\"))"));
        calls.statements.push(format!("running.round_trip::<api::{record}>({record:?}, {take}, {give});"));
    }
    calls
}

fn compile(subject: &Subject, native: &str) -> Result {
    let file = out_dir().join(format!("abi_{}.cpp", subject.name));
    fs::write(&file, format!("{}#include \"running.h\"\n{native}", subject.source()?))?;
    let mut build = cc::Build::new();
    build.cpp(true).include("abi").includes(&subject.include_dirs).warnings(false).flag("-w").debug(false);
    // Unoptimised code moves a result through the integer registers too, which would hide a mistake.
    build.opt_level(2).file(file).files((subject.name == "sample").then_some("abi/sample/sample.cpp"));
    Ok(build.try_compile(&format!("abi_{}", subject.name))?)
}
