//! Puts faults in cudarc's modules, which have one field, enumerator or signature on each line.

use crate::random::Random;
use std::collections::BTreeSet;

/// The feature for the toolkit that the check runs against.
pub const FEATURE: &str = "cuda-13000";

/// It changes the lines, of which the first is the one at hand, and returns how the report must go on after the item's name.
type Seed = fn(&mut [String]) -> Option<String>;

const POINTER: &str = "*mut ::core::ffi::c_void";

pub const KINDS: [(&str, Seed); 15] = [
    ("parameter's type", |lines| parameter(lines, "usize", "f64")),
    ("parameter's width", |lines| parameter(lines, "usize", "u32")),
    ("pointer for a count", |lines| parameter(lines, "usize", POINTER)),
    ("pointer's target", |lines| parameter(lines, "*mut ::core::ffi::c_int", "*mut f32")),
    ("parameter count", |lines| {
        signature(lines, |parameters| parameters.pop().map(|_| ", parameters:".into()))
    }),
    ("parameters of one type swapped", |lines| {
        signature(lines, |parameters| {
            let of_type = |at: usize| parameters[at].split_once(": ").map(|(_, of_type)| of_type);
            let at = (1..parameters.len()).find(|at| of_type(*at) == of_type(at - 1))?;
            parameters.swap(at - 1, at);
            Some(format!(", parameter {at}: `"))
        })
    }),
    ("result", |lines| {
        signature(lines, |_| Some(String::new()))?;
        lines[0] = format!("{}) -> f32;", lines[0].split_once(')')?.0);
        Some(", result: f32".into())
    }),
    ("symbol", |lines| {
        signature(lines, |_| Some(String::new()))?;
        lines[0].insert_str(0, "#[link_name = \"another\"]");
        Some(", symbol: another".into())
    }),
    ("field's width", |lines| field(lines, "::core::ffi::c_uint", "u16")),
    ("pointer for a field's count", |lines| field(lines, "usize", POINTER)),
    ("array's length", |lines| {
        let of_type = lines[0]
            .split_once(": ")?
            .1
            .strip_suffix(',')
            .filter(|text| text.starts_with("[::core::ffi::c_"))?;
        let (of_type, longer) = (of_type.to_owned(), of_type.replace("usize]", " + 1]"));
        field(lines, &of_type, &longer).map(|report| report.split('[').next().unwrap_or_default().into())
    }),
    ("field order", |lines| {
        let moved = field_name(lines.get(1)?).filter(|_| field_name(&lines[0]).is_some())?.to_owned();
        lines.swap(0, 1);
        Some(format!(".{moved}, offset"))
    }),
    ("enumerator's value", |lines| {
        let (name, value) = lines[0].strip_prefix("    ")?.strip_suffix(',')?.split_once(" = ")?;
        let (report, value) = (format!("::{name}, value"), value.parse::<u16>().ok()?);
        lines[0] = format!("{name} = {},", u32::from(value) + 1_000_003);
        Some(report)
    }),
    ("constant's value", |lines| {
        lines[0] = format!("{} ^ 1;", lines[0].strip_suffix(';').filter(|line| line.contains(": u32 = "))?);
        Some(", value".into())
    }),
    ("callback's parameter", |lines| {
        let changed = lines[0].replacen(POINTER, "f64", 1);
        (lines[0].starts_with("pub type") && lines[0].contains(" fn(") && changed != lines[0])
            .then(|| lines[0] = changed)?;
        Some(", parameter".into())
    }),
];

pub fn is_foreign(line: &str) -> bool {
    line.starts_with("            fn ")
}

fn signature(lines: &mut [String], change: impl Fn(&mut Vec<String>) -> Option<String>) -> Option<String> {
    let (start, rest) =
        lines[0].split_once('(').filter(|(_, rest)| is_foreign(&lines[0]) && !rest.contains('('))?;
    let (list, end) = rest.split_once(')')?;
    let mut parameters = list.split(", ").filter(|text| !text.is_empty()).map(String::from).collect();
    let report = change(&mut parameters)?;
    lines[0] = format!("{start}({}){end}", parameters.join(", "));
    // The call follows the block, and would no longer compile.
    lines[2] = "unimplemented!()".into();
    Some(report)
}

fn parameter(lines: &mut [String], from: &str, to: &str) -> Option<String> {
    signature(lines, |parameters| {
        let at = parameters.iter().position(|text| text.ends_with(&format!(": {from}")))?;
        parameters[at] = parameters[at].replace(from, to);
        Some(format!(", parameter {}: {} in Rust", at + 1, to.replace("::core::ffi::", "")))
    })
}

fn field_name(line: &str) -> Option<&str> {
    let (name, _) = line.strip_prefix("    pub ").filter(|rest| rest.ends_with(','))?.split_once(": ")?;
    (!name.starts_with('_') && !name.ends_with('_')).then_some(name)
}

fn field(lines: &mut [String], from: &str, to: &str) -> Option<String> {
    let name = field_name(&lines[0]).filter(|_| lines[0].ends_with(&format!(": {from},")))?.to_owned();
    lines[0] = format!("pub {name}: {to},");
    Some(format!(".{name}: {}", to.replace("::core::ffi::", "")))
}

/// The lines that [`FEATURE`] leaves in, each with the line that starts its item.
pub fn compiled_lines(lines: &[String]) -> Vec<(usize, usize)> {
    let (mut found, mut item, mut is_next_on) = (vec![], None, true);
    for (at, line) in lines.iter().enumerate() {
        if line.starts_with("#[cfg(") {
            is_next_on &= line.contains(FEATURE);
        } else if line.starts_with(char::is_alphabetic) {
            item = std::mem::replace(&mut is_next_on, true).then_some(at);
        }
        found.extend(item.map(|item| (at, item)));
    }
    found
}

/// Gives `count` items one fault each, and returns each fault's kind and the start of its report.
pub fn seed(lines: &mut [String], count: usize, random: &mut Random) -> Vec<(&'static str, String)> {
    let (compiled, mut changed, mut seeded) = (compiled_lines(lines), BTreeSet::new(), vec![]);
    for (kind, seed) in KINDS.into_iter().cycle() {
        let start = random.below(compiled.len());
        let mut places = compiled[start..].iter().chain(&compiled[..start]);
        seeded.extend(places.find_map(|&(at, item)| {
            let mut words =
                lines[item].split([' ', '(', ':']).skip_while(|word| ["pub", "unsafe"].contains(word));
            let (keyword, name) = (words.next()?, words.next()?.to_owned());
            // A nested record is reported by its field, and the order of a union's fields does not matter.
            if changed.contains(&item) || name.contains("__bindgen") || ["union", "impl"].contains(&keyword) {
                return None;
            }
            let report = seed(&mut lines[at..])?;
            changed.insert(item);
            Some((kind, name + &report))
        }));
        if seeded.len() == count {
            break;
        }
    }
    seeded
}
