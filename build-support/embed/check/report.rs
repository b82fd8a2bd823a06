// Runs the whole comparison, and counts what it covered.

use super::declared::{Fact, Item, Table};
use super::items;
use super::native::{NativeKind, Unit};
use super::skips::covers;
use super::types::Types;
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::fmt;

pub struct Input {
    pub items: &'static [Table],
    /// The text of each compilation's answers.
    pub answers: &'static [&'static str],
    pub is_exact: bool,
    pub is_generated: bool,
    pub is_whole: bool,
    /// Names, with their reasons.
    pub skips: &'static [(&'static str, &'static str)],
    /// The header's public names that generated bindings lack, and the reason where that is deliberate.
    pub absent: &'static [(&'static str, Option<&'static str>)],
}

#[derive(Default)]
pub struct Report {
    pub mismatches: Vec<String>,
    pub missing: Vec<&'static str>,
    pub counts: BTreeMap<&'static str, usize>,
    /// How many names were left out, by reason.
    pub left_out: BTreeMap<&'static str, usize>,
    sides: BTreeSet<&'static str>,
}

/// The name of the type that a copy in the test was made from.
fn original(copy: &str) -> Option<String> {
    let test = module_path!().strip_suffix("__check::report")?;
    let (_, path) = copy.strip_prefix(test)?.split_once("::root::")?;
    Some(format!("{}::{path}", test.split("::").next()?))
}

/// Also adds the instances in a generic struct's fields.
fn add_mention(named: &mut HashMap<String, &'static Item>, item: &'static Item) {
    let name = (item.of_type.name)();
    if let (Fact::Mention { parts, .. }, false) = (item.fact, named.contains_key(name)) {
        named.extend([Some(name.to_string()), original(name)].into_iter().flatten().map(|name| (name, item)));
        parts().into_iter().flatten().for_each(|part| add_mention(named, part));
    }
}

fn counted_as(fact: Fact) -> Option<&'static str> {
    Some(match fact {
        Fact::Function(_) => "functions",
        Fact::Variable { .. } => "variables",
        Fact::Constant { .. } => "constants",
        Fact::Alias
        | Fact::Record { .. }
        | Fact::Opaque
        | Fact::Enum
        | Fact::Newtype { .. }
        | Fact::Paired => "types",
        Fact::Field { .. } | Fact::Bits { .. } => "fields",
        Fact::Unnamed { .. } | Fact::Mention { .. } | Fact::RustOnly(_) | Fact::Unchecked(_) => return None,
    })
}

impl Report {
    pub fn of(input: &Input) -> Self {
        let all: Vec<_> =
            input.items.iter().flat_map(|table| table.iter()).flat_map(|part| part.iter()).collect();
        let skip_of =
            |name: &str| input.skips.iter().find(|(skip, _)| covers(skip, name)).map(|(_, reason)| *reason);
        let is_skipped = |name: &str| skip_of(name).is_some();
        let (mut named, mut fields) = (HashMap::new(), HashMap::<_, Vec<_>>::new());
        for item in &all {
            let name = (item.of_type.name)();
            match item.fact {
                Fact::Record { .. }
                | Fact::Opaque
                | Fact::Enum
                | Fact::Newtype { .. }
                | Fact::RustOnly(_) => {
                    named.extend(original(name).map(|original| (original, *item)));
                    named.insert(name.to_string(), *item);
                }
                Fact::Mention { .. } => add_mention(&mut named, item),
                Fact::Field { record, .. } | Fact::Unnamed { record, .. } => {
                    fields.entry(record).or_default().push(*item)
                }
                _ => {}
            }
        }
        let Input { is_exact, is_generated, is_whole, .. } = *input;
        let parsed: Vec<_> = input.answers.iter().map(|text| Unit::parse(text)).collect();
        let pairs: Vec<_> = all.iter().copied().filter(|item| matches!(item.fact, Fact::Paired)).collect();
        let (named, fields, is_skipped) = (&named, &fields, &is_skipped);
        let units: Vec<_> = (parsed.iter())
            .map(|unit| Types {
                unit,
                is_exact,
                is_generated,
                is_whole,
                named,
                fields,
                is_skipped,
                pairs: &pairs,
                instances: None,
                handles: 0,
                is_from_rust: false,
            })
            .collect();

        let mut report = Self { sides: parsed.iter().map(|unit| unit.side).collect(), ..Self::default() };
        let mut seen = BTreeSet::new();
        for item in all.iter().filter(|item| {
            !matches!(item.fact, Fact::Mention { .. } | Fact::Unnamed { .. } | Fact::RustOnly(_))
        }) {
            if let Some(reason) = skip_of(item.name) {
                *report.left_out.entry(reason).or_default() +=
                    usize::from(seen.insert(item.name.to_string()));
                continue;
            }
            if let Some(kind) = counted_as(item.fact) {
                *report.counts.entry(kind).or_default() +=
                    usize::from(seen.insert(format!("{kind} {}", item.name)));
            }
            report
                .mismatches
                .extend(faults(&units, item).into_iter().filter(|fault| seen.insert(fault.clone())));
        }
        for (name, reason) in input.absent {
            match reason.or(skip_of(name)) {
                Some(reason) => *report.left_out.entry(reason).or_default() += 1,
                None => report.missing.push(name),
            }
        }
        report
    }

    /// # Panics
    /// Panics with a list of the faults if there are any, and also if nothing was checked.
    #[track_caller]
    pub fn assert_sound(&self) {
        let missing = self.missing.iter().map(|name| format!("{name}: in C++, but not in Rust"));
        let faults: Vec<_> = self.mismatches.iter().cloned().chain(missing).collect();
        assert!(faults.is_empty(), "Rust and C++ disagree:\n  {}\n", faults.join("\n  "));
        assert!(!self.counts.is_empty(), "there is no declaration to check");
    }
}

/// Every compilation that has the item must agree with it, and there must be one.
fn faults(units: &[Types], item: &Item) -> Vec<String> {
    let name = item.name;
    if let Fact::Unchecked(reason) = item.fact {
        return vec![format!("{name}: cannot be checked, because {reason}")];
    }
    let (mut faults, mut refusals) = (Vec::new(), Vec::new());
    let mut is_answered = false;
    for types in units {
        match &types.unit.answers[item.question] {
            Ok(answer) if is_placeholder(types, item) && types.unit.types[answer.of_type].size == 0 => {
                is_answered = true
            }
            Ok(answer)
                if matches!(item.fact, Fact::Record { .. })
                    && types.unit.types[answer.of_type].kind == NativeKind::Incomplete =>
            {
                refusals.push("it is declared there, but not defined")
            }
            Ok(answer) => {
                is_answered = true;
                faults.extend(items::faults(types, item, answer));
            }
            Err(refusal) => refusals.extend(Some(*refusal).filter(|refusal| !refusal.is_empty())),
        }
    }
    let refusal = refusals.first().copied().unwrap_or_default();
    let is_known = |record: usize| units.iter().any(|types| types.unit.answers[record].is_ok());
    match (item.fact, name.rsplit_once('.')) {
        _ if is_answered => {}
        // A record that C++ lacks is one fault, and not one for each field.
        (Fact::Field { record, .. }, _) if !is_known(record) => {}
        // Padding that is written out. The count of its record's members tells whether it hides a field.
        (Fact::Field { .. }, Some((_, field))) if field.starts_with('_') && !units[0].is_generated => {}
        _ => faults.push(format!("{name}: in Rust, but not found in C++ ({refusal})")),
    }
    faults
}

/// Whether it is the one byte of filler, `_address`, that bindgen gives a class which it knows nothing of.
fn is_placeholder(types: &Types, record: &Item) -> bool {
    let is_filler = |field: &&Item| matches!(field.fact, Fact::Unnamed { is_filler: true, .. });
    matches!(record.fact, Fact::Record { .. })
        && record.of_type.size == 1
        && types.fields_of(record.question).iter().all(is_filler)
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let sides: Vec<_> = self.sides.iter().copied().collect();
        write!(
            f,
            "{} mismatches, {} missing against {}: ",
            self.mismatches.len(),
            self.missing.len(),
            sides.join(" and ")
        )?;
        let counts: Vec<_> = self.counts.iter().map(|(what, count)| format!("{count} {what}")).collect();
        f.write_str(&counts.join(", "))?;
        self.left_out.iter().try_for_each(|(reason, count)| write!(f, "; {count} left out ({reason})"))
    }
}
