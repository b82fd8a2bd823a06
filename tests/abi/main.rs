//! Proves the bindings against the host's C++ compiler, and nvcc where there is one. It needs no GPU.

#[cfg_attr(windows, allow(dead_code))]
mod loader;
#[macro_use]
#[cfg_attr(windows, allow(dead_code))]
mod running;
#[path = "sample/faulty.rs"]
mod sample;

use cuda_hip_tests::{Case, Need};
use running::Outcome;

#[allow(deprecated, unused, clashing_extern_declarations, clippy::all)]
mod generated {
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
    cuda_hip_tests::run(cases);
}

fn is_faithful(name: &str, outcome: Outcome) {
    println!("\nABI {name}: {}", outcome.summary);
    assert!(outcome.mismatches.is_empty(), "{}", outcome.mismatches.join("\n"));
    assert!(outcome.missing.is_empty(), "missing from Rust: {}", outcome.missing.join(", "));
    for &kind in if cfg!(windows) { &["functions"][..] } else { &["functions", "symbols"] } {
        assert!(outcome.counts.get(kind) > Some(&5), "the header's {kind} were not read");
    }
}

fn faults_are_named(outcome: Outcome) {
    assert_eq!(
        outcome.missing,
        ["SAMPLE_FORGOTTEN", "SampleShort.spare", "per_thread::sampleCopy_ptds", "sampleForgotten"]
    );
    // Windows passes a pair of floats as it does a pair of integers, so there running cannot tell them apart.
    let is_seen = |fault: &&str| !(cfg!(windows) && fault.contains(" by value"));
    assert_eq!(outcome.mismatches, Vec::from_iter(include_str!("sample/faults.txt").lines().filter(is_seen)));
}
