//! Writes copies of the real bindings with many faults in each, no one of which can cause the report of another.

#[path = "kinds.rs"]
mod kinds;

use super::subjects::{self, Subject};
use crate::{Result, out_dir};
use cuda_hip_build::{Bindings, Toolkit};
use kinds::{KINDS, between};
use std::collections::{BTreeMap, BTreeSet};
use std::fs;

/// Of each kind, in each API.
const QUOTA: usize = 5;

pub fn generate(cuda: &Toolkit) -> Result {
    println!("cargo::rerun-if-changed=faults");
    println!("cargo::rerun-if-env-changed=FAULT_SEED");
    let mut random: u64 = std::env::var("FAULT_SEED").map_or(Ok(1), |seed| seed.trim().parse())?;
    let mut real = subjects::all(cuda)?;
    real.retain(|subject| ["driver", "runtime", "hip"].contains(&subject.name.as_str()));
    // The three APIs have no variable and no floating-point constant, and the first two of these headers do.
    let headers = ["math_constants.h", "device_launch_parameters.h", "passing.h"];
    headers
        .iter()
        .fold(&mut Bindings::cuda(), Bindings::header)
        .include("abi/include")
        .skip("takeWithNothing", "a fault binds it")
        .write("numbers");
    let mut numbers = Subject {
        name: "numbers".into(),
        rust_file: out_dir().join("numbers.items.rs"),
        headers: headers.into(),
        ..real[1].clone()
    };
    numbers.vendor_header.own = headers.iter().filter_map(|header| cuda.header(header)).collect();
    numbers.vendor_header.own.push(std::path::absolute("abi/include/passing.h")?);
    (numbers.vendor_header.per_thread_define, numbers.vendor_header.is_c) = (None, false);
    real.push(numbers);

    let (mut modules, mut expected, mut faulty) = (String::new(), vec![], vec![]);
    for mut subject in real {
        let name = format!("faulty_{}", subject.name);
        let mut lines = one_item_on_each_line(&fs::read_to_string(&subject.rust_file)?);
        expected.extend(
            seed(&mut lines, &mut random).into_iter().map(|(kind, report)| (name.clone(), kind, report)),
        );
        (subject.rust_file, subject.rust_path) =
            (out_dir().join(format!("{name}.items.rs")), format!("crate::copies::{name}"));
        fs::write(&subject.rust_file, lines.join("\n").replace("pub use crate::*", "pub use super::*"))?;
        modules += &format!("copy!({name});\n");
        (subject.name, subject.vendor_header.is_for_nvcc, subject.binding) =
            (name, false, subjects::Binding::Uncalled);
        faulty.push(subject);
    }
    fs::write(
        out_dir().join("copies.rs"),
        format!(
            "{modules}pub const SEEDED: &[(&str, &str, &str)] = &{expected:?};\npub const KINDS: usize = {};",
            KINDS.len()
        ),
    )?;
    super::write_test("faults", faulty)
}

/// Each item or enumerator on a line of its own, with no documentation. The layout assertions go too: they would stop the
/// build at some faults, before the check could name them.
fn one_item_on_each_line(rust: &str) -> Vec<String> {
    let rust = rust.replace("#[cfg_attr(doc, doc", "#[doc").replace("\"#)]", "\"#]");
    let mut parts = rust.split("#[doc = r#\"");
    let mut without_docs = parts.next().unwrap_or_default().to_owned();
    without_docs.extend(parts.filter_map(|part| Some(part.split_once("\"#]")?.1)));
    let mut items: Vec<String> = vec![];
    for line in without_docs.lines().filter(|line| !line.trim().is_empty() && !line.trim().starts_with("///"))
    {
        // An offset in `layout!` has the same form, and is indented less.
        let value = line.strip_prefix("        ").and_then(|member| between(member, " = ", ","));
        let is_enumerator = value.is_some_and(|value| value.parse::<i128>().is_ok());
        let stands_alone =
            is_enumerator || (line == "    }" && items.last().is_some_and(|item| item.ends_with(',')));
        match items.last_mut() {
            Some(item) if !stands_alone && (line.starts_with([' ', '}']) || item.ends_with(']')) => {
                let is_bracket = item.ends_with('(') || line.trim().starts_with(')');
                item.extend([if is_bracket { "" } else { " " }, line.trim()]);
            }
            _ => items.push(line.into()),
        }
    }
    items.retain(|item| !item.starts_with("layout!"));
    items
}

/// The kind and the expected report of each fault that it has put in.
fn seed(lines: &mut [String], random: &mut u64) -> Vec<(&'static str, String)> {
    let words = |line: &str| {
        line.split(|c: char| !c.is_alphanumeric() && c != '_').map(String::from).collect::<BTreeSet<_>>()
    };
    let type_of = |line: &str| {
        ["pub struct ", "pub union ", "pub type "]
            .iter()
            .find_map(|start| between(line, start, " ").map(String::from))
    };
    let types: BTreeMap<_, _> = lines.iter().filter_map(|line| Some((type_of(line)?, words(line)))).collect();
    // Every name that a line depends on, at any depth.
    let reach = |line: &str| {
        let (mut found, mut waiting) = (BTreeSet::new(), Vec::from_iter(words(line)));
        while let Some(word) = waiting.pop() {
            waiting
                .extend(types.get(&word).filter(|_| !found.contains(&word)).into_iter().flatten().cloned());
            found.insert(word);
        }
        found
    };
    // Generated code would not compile if these changed.
    let is_code = |line: &&String| {
        ["pub const ", "other_names!", "accessors!", "#[inline]", "#[doc(inline)] pub use self"]
            .iter()
            .any(|start| line.starts_with(start))
    };
    let mut needed: BTreeSet<_> = lines.iter().filter(is_code).flat_map(|line| reach(line)).collect();
    let aliased: BTreeSet<_> =
        lines.iter().filter_map(|line| between(line, "pub use self::", " as").map(String::from)).collect();
    let (mut changed_types, mut changed_lines, mut seeded) = (BTreeSet::new(), BTreeSet::new(), vec![]);

    for (kind, seed) in KINDS {
        let mut order: Vec<_> = (0..lines.len()).filter(|index| seed(&lines[*index]).is_some()).collect();
        order.sort_by_cached_key(|_| {
            // Knuth's linear congruential generator.
            *random = random.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
            *random >> 32
        });
        let mut count = 0;
        for index in order {
            let (own_type, reached) = (
                type_of(&lines[index]).or(between(&lines[index], "enumeration! { ", "(").map(String::from)),
                reach(&lines[index]),
            );
            let Some((line, report)) =
                seed(&lines[index]).filter(|_| count < QUOTA && !changed_lines.contains(&index))
            else {
                continue;
            };
            let is_entangled = !reached.is_disjoint(&changed_types)
                || own_type.as_ref().is_some_and(|name| types.contains_key(name) && needed.contains(name));
            if is_entangled || aliased.contains(&report) {
                continue;
            }
            needed.extend(reached);
            changed_types.extend(own_type);
            changed_lines.insert(index);
            (lines[index], count) = (line, count + 1);
            seeded.push((kind, report));
        }
    }
    seeded
}
