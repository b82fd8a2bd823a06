//! Proves the bindings against the host's C++ compiler, and nvcc where there is one. It needs no GPU.

mod loader;
mod report;
#[path = "sample/faulty.rs"]
mod sample;

use cuda_hip_tests::{Case, Need};

macro_rules! subject {
    ($name:ident, $api:path, $symbols:ident, [$($compiler:literal $facts:ident),*], $parts:expr) => {
        mod $name {
            use super::*;
            use $api as api;

            unsafe extern "C" {
                static $symbols: *const ();
                $(fn $facts(count: *mut usize) -> *const i64;)*
            }

            pub fn check() -> Report {
                let mut report = unsafe { Report::new(&[$(($compiler, $facts)),*], &raw const $symbols) };
                let parts: &[fn(&mut Report)] = &$parts;
                parts.iter().for_each(|part| part(&mut report));
                report.assert_every_answer_was_used();
                report
            }
        }
    };
}

macro_rules! round_trip {
    ($report:ident, $record:ident, $take:literal, $give:literal) => {{
        unsafe extern "C" {
            #[link_name = $take]
            fn take(seen: *mut api::$record, value: api::$record, after: i32) -> i32;
            #[link_name = $give]
            fn give(bytes: *const api::$record) -> api::$record;
        }
        $report.round_trip(stringify!($record), take, give);
    }};
}

#[allow(deprecated, unused_unsafe, clippy::all)]
mod generated {
    use crate::loader::watch_loader;
    use crate::report::{Report, blank, zero};

    include!(concat!(env!("OUT_DIR"), "/abi.rs"));
}

fn main() {
    let mut cases = vec![];
    for &(name, check) in generated::SUBJECTS {
        cases.push(match name {
            "sample" => {
                Case::new("each_kind_of_fault_is_caught_and_named", &[], move || faults_are_named(check()))
            }
            _ => Case::new(name, &[], move || is_faithful(name, check())),
        });
    }
    if !cfg!(feature = "hip") {
        cases.push(Case::absent("hip", Need::Hip));
    }
    if cfg!(feature = "link") {
        cases.push(Case::absent(
            "driver_symbols",
            Need::Unmet("the feature `link` is on, and the check must start with no driver"),
        ));
    }
    cuda_hip_tests::run(cases);
}

fn is_faithful(name: &str, report: report::Report) {
    println!("\nABI {name}: {report}");
    assert!(report.names > 10, "the header was not read");
    assert!(report.mismatches.is_empty(), "{}", report.mismatches.join("\n"));
    assert!(report.missing.is_empty(), "missing from Rust: {}", report.missing.join(", "));
}

fn faults_are_named(report: report::Report) {
    assert_eq!(report.missing, ["SAMPLE_FORGOTTEN", "sampleForgotten"]);
    assert_eq!(
        report.mismatches,
        [
            "value of SAMPLE_ALL: -1 in Rust, 4294967295 in C++",
            "alignment of SampleAligned: 4 in Rust, 16 in C++",
            "offset of SampleSwapped.first: 4 in Rust, 0 in C++",
            "offset of SampleSwapped.second: 0 in Rust, 4 in C++",
            "symbol of sampleAlloc: Rust does not reach sampleAlloc_v2",
            "symbol of per_thread::sampleAlloc: Rust does not reach sampleAlloc_v2",
            "symbol of per_thread::sampleCopy: Rust does not reach sampleCopy_ptds",
            "size_t is in Rust, but is no part of the header",
            "passing SamplePair by value: C++ received something else",
            "returning SamplePair by value: Rust received something else",
        ]
    );
}
