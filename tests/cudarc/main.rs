//! `Check` on Rust that others wrote: the driver and runtime modules of cudarc, whose source `CUDARC` names.
//!
//! `scripts/matrix cudarc` fetches it. The crate that is made here compiles copies of those two files.

mod faults;
#[allow(dead_code)] // shared with the dependents
#[path = "../dependents/project.rs"]
mod project;
#[allow(dead_code)] // shared with the invented records
#[path = "../invented/random.rs"]
mod random;

use project::*;
use std::collections::BTreeSet;

const BUILD: &str = r#"fn main() {
    for api in ["driver", "runtime"] {
        cuda_hip_build::Check::cuda()
            .header(format!("src/{api}/wrapper.h"))
            .rust(format!("src/{api}/mod.rs"), &format!("crate::{api}"))
            .write(api);
    }
}"#;

const LIBRARY: &str = r#"#![allow(warnings)]
pub mod driver;
pub mod runtime;
#[cfg(test)]
mod check {
    include!(concat!(env!("OUT_DIR"), "/driver.rs"));
    include!(concat!(env!("OUT_DIR"), "/runtime.rs"));
}"#;

const TEST: &str = "cargo test --lib -- --nocapture --test-threads 1";

#[test]
fn no_false_alarm_and_every_seeded_fault_is_named() {
    let _turn = take_turn();
    let project = Project::new("", "", "");
    project.depend_on(&dependency("cuda-runtime-sys", &[]), &dependency("cuda-hip-build", &["check"]));
    project.write("build.rs", BUILD);
    project.write("src/lib.rs", LIBRARY);
    project.succeeds(&format!(
        "for api in driver runtime; do cp -r \"$CUDARC/$api/sys\" src/$api; done; sed -i s/2024/2021/ Cargo.toml
        printf '[features]\\ndefault = [\"{0}\"]\\n{0} = []\\n' >> Cargo.toml",
        faults::FEATURE
    ));

    let (outcome, mut random, mut seeded) = (project.succeeds(TEST), random::Random(1), vec![]);
    let reports =
        outcome.printed().lines().filter_map(|line| line.find("0 mismatches").map(|at| &line[at..]));
    for (api, report) in ["driver", "runtime"].into_iter().zip(reports) {
        println!("\nCUDARC {api}: {report}");
        let file = format!("src/{api}/mod.rs");
        let mut lines =
            Vec::from_iter(std::fs::read_to_string(project.at(&file)).unwrap().lines().map(String::from));
        let functions =
            faults::compiled_lines(&lines).iter().filter(|(at, _)| faults::is_foreign(&lines[*at])).count();
        assert!(report.contains(&format!(" {functions} functions")) && !report.contains("left out"));
        seeded.extend(faults::seed(&mut lines, 100, &mut random));
        project.write(&file, &lines.join("\n"));
    }

    let outcome = project.succeeds(&format!("! {TEST}"));
    let is_named = |fault: &str| outcome.printed().lines().any(|line| line.trim_start().starts_with(fault));
    let escaped: Vec<_> = seeded.iter().filter(|(_, fault)| !is_named(fault)).collect();
    let kinds = BTreeSet::from_iter(seeded.iter().map(|(kind, _)| kind)).len();
    println!(
        "CUDARC {} of {} seeded faults named, of {kinds} kinds",
        seeded.len() - escaped.len(),
        seeded.len()
    );
    assert!(escaped.is_empty(), "not named: {escaped:#?}\n{}", outcome.printed());
    assert_eq!((seeded.len(), kinds), (200, faults::KINDS.len()));
}
