//! Measures the ABI check: it must name every one of the faults that seed.rs has put in the real bindings.

#[path = "../abi/loader.rs"]
#[allow(dead_code)]
mod loader;
#[macro_use]
#[path = "../abi/running.rs"]
#[allow(dead_code)]
mod running;

// That crate carries the C++ that the constructors are compared with.
use cuda_hip_tests as _;
use std::collections::BTreeSet;

macro_rules! copy {
    ($name:ident) => {
        pub mod $name {
            pub use cuda_hip_support::field_types::*;
            use cuda_hip_support::{linked_function as function, *};

            include!(concat!(env!("OUT_DIR"), "/", stringify!($name), ".items.rs"));
        }
    };
}

#[allow(warnings, clippy::all)]
mod copies {
    include!(concat!(env!("OUT_DIR"), "/copies.rs"));
}

#[allow(warnings, clippy::all)]
mod generated {
    include!(concat!(env!("OUT_DIR"), "/faults.rs"));
}

/// The driver's bindings call this.
fn prefer_per_thread(flags: u64) -> u64 {
    flags
}

/// There is no test harness, which would also run each copy's own check, and those are meant to fail.
fn main() {
    let mut escaped = vec![];
    for (subject, check) in generated::SUBJECTS {
        let outcome = check();
        for (_, kind, report) in copies::SEEDED.iter().filter(|(name, ..)| name == subject) {
            // A whole name stands for one that is missing, and anything longer for the start of a mismatch.
            let is_mismatch = (report.contains(',') || report.contains(": "))
                && outcome.mismatches.iter().any(|found| found.starts_with(report));
            escaped.extend(
                (!is_mismatch && !outcome.missing.contains(report))
                    .then(|| format!("{subject}, {kind}: {report}")),
            );
        }
    }
    let (seeded, kinds) =
        (copies::SEEDED.len(), BTreeSet::from_iter(copies::SEEDED.iter().map(|(_, kind, _)| kind)));
    println!("\nFAULTS {} of {seeded} caught and named, of {} kinds", seeded - escaped.len(), kinds.len());
    assert!(escaped.is_empty(), "not named:\n{}", escaped.join("\n"));
    assert!(seeded >= 300 && kinds.len() == copies::KINDS, "too few were seeded: {kinds:?}");
}
