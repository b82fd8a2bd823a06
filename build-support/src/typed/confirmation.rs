//! Puts a proposal's claims to the compiler that builds the source, and leaves out what that does not confirm.
//!
//! The claims are assertions in the source's epilogue, so while they hold they cost no run of the compiler.

use super::proposal::{Proposal, Question};
use crate::compile::epilogue::{self, Refusal};
use crate::compile::pass::Pass;
use cuda_hip_generator::model::{Claim, ClaimKind, DefaultValue, Definition, Model};
use cuda_hip_toolkit::{Result, bail};
use std::collections::{BTreeMap, BTreeSet};

const FORMS: &str = include_str!("../../embed/claims.h");
const IS_DEVICE_PASS: &str = "(defined(__CUDA_ARCH__) || defined(__HIP_DEVICE_COMPILE__))";

/// What the assertions of `embed/claims.h` say when they fail.
const REFUTED: &str = "cuda_hip_refuted";

/// A claim that did not hold.
pub struct Unconfirmed {
    pub item: String,
    pub what: String,
    /// "the host" or "the device".
    pub side: String,
    /// The compiler says that it is false, and has not merely failed to tell.
    pub is_refuted: bool,
}

impl Unconfirmed {
    fn label(question: &Question, side: &str) -> String {
        format!("{}, for {side}, {}", question.item, question.claim.what)
    }

    pub fn of(Refusal { label, message }: &Refusal) -> Option<Self> {
        let (item, rest) = label.split_once(", for ")?;
        let (side, what) = rest.split_once(", ")?;
        Some(Self {
            item: item.into(),
            what: what.into(),
            side: side.into(),
            is_refuted: message.contains(REFUTED),
        })
    }

    fn reason(&self) -> String {
        match self.is_refuted {
            true => format!("the compiler and libclang disagree on {}", self.what),
            false => format!("the compiler cannot confirm {}", self.what),
        }
    }
}

/// The epilogue for all but the claims about bit fields.
pub fn epilogue(proposal: &Proposal, passes: &[Pass]) -> String {
    let asked = proposal.questions.iter().filter(|question| question.claim.kind != ClaimKind::BitField);
    let (with_macros, without): (Vec<_>, Vec<_>) = asked.partition(|question| question.claim.uses_macros);
    let without = without_macros(&guarded(&without, passes), &proposal.macros);
    format!("{FORMS}{without}{}", guarded(&with_macros, passes))
}

/// The lines under the conditions of their passes. The host's stand apart from the devices', so that a refusal tells which
/// it was. A condition only excludes passes, so that one which is not understood is still asked.
fn guarded(questions: &[&Question], passes: &[Pass]) -> String {
    let mut by_condition = BTreeMap::<_, String>::new();
    let is_host = |pass: &usize| passes[*pass].architecture.is_none();
    for question in questions {
        let mut add = |condition: String, side| {
            let Claim { code, kind, .. } = &question.claim;
            // An instance that does not compile is the user's mistake, and must end the build.
            let line = if *kind == ClaimKind::Instance {
                code.clone()
            } else {
                epilogue::labelled(code, &Unconfirmed::label(question, side))
            };
            by_condition.entry(condition).or_default().extend([line.as_str(), "\n"]);
        };
        if question.passes.iter().any(is_host) {
            add(format!("!{IS_DEVICE_PASS}"), "the host");
        }
        if !question.passes.iter().all(is_host) {
            let lacking = (0..passes.len()).filter(|pass| !is_host(pass) && !question.passes.contains(pass));
            let exclusions: String =
                lacking.map(|pass| format!(" && !({})", passes[pass].condition())).collect();
            add(format!("{IS_DEVICE_PASS}{exclusions}"), "the device");
        }
    }
    by_condition.iter().map(|(condition, lines)| format!("#if {condition}\n{lines}#endif\n")).collect()
}

/// `code`, with those of the source's `macros` set aside that would change it. A struct may have a field `n` before a `#define n`.
pub fn without_macros(code: &str, macros: &BTreeSet<String>) -> String {
    let words = code.split(|c: char| !c.is_alphanumeric() && c != '_');
    let hidden: BTreeSet<_> = words.filter(|word| macros.contains(*word)).collect();
    let before: String =
        hidden.iter().map(|name| format!("#pragma push_macro(\"{name}\")\n#undef {name}\n")).collect();
    let after: String = hidden.iter().map(|name| format!("#pragma pop_macro(\"{name}\")\n")).collect();
    format!("{before}{code}{after}")
}

/// Takes out of the models what is unconfirmed.
pub fn settle(models: &mut [Model], unconfirmed: &[Unconfirmed]) {
    let (defaults, items): (Vec<_>, Vec<_>) =
        unconfirmed.iter().partition(|claim| claim.what == Claim::DEFAULT);
    for model in models {
        for claim in &defaults {
            if let Some(Definition::Record(record)) =
                model.items.get_mut(&claim.item).map(|item| &mut item.definition)
            {
                record.default = DefaultValue::Unknown;
            }
        }
        model.leave_out(items.iter().rev().map(|claim| (claim.item.clone(), claim.reason())).collect());
    }
}

/// A kernel or a variable whose types the host and the device see differently is an error, because C++'s own launches and copies
/// of it are wrong too. A type that is only pointed to gets a warning, and stays opaque. `models` are a library's.
pub fn refuse_unlike_sides(models: &[Model], unconfirmed: &[Unconfirmed]) -> Result<()> {
    let is_on_one_side = |claim: &&Unconfirmed| {
        claim.is_refuted
            && claim.what != Claim::DEFAULT
            && !unconfirmed.iter().any(|other| other.item == claim.item && other.side != claim.side)
    };
    let first_of_each: BTreeMap<_, _> =
        unconfirmed.iter().rev().filter(is_on_one_side).map(|claim| (&claim.item, &claim.what)).collect();
    for (name, what) in first_of_each {
        let difference = format!("for `{name}`, {what} differs between the host and the device");
        for model in models.iter().filter(|model| model.items.contains_key(name)) {
            let mut rest = model.clone();
            rest.leave_out(vec![(name.clone(), String::new())]);
            let mut on_device = model.items.values().filter(|item| item.definition.device_name().is_some());
            if let Some(lost) = on_device.find(|item| !rest.items.contains_key(&item.name)) {
                bail!(
                    "no one Rust type fits `{}`: {difference}.\nLook for a flag that only the host's compiler gets, such \
                     as `-Xcompiler=-fshort-enums`.",
                    lost.name
                );
            }
        }
        cuda_hip_toolkit::cargo::warn(&format!("{difference}, so it is left out of the bindings"));
    }
    Ok(())
}
