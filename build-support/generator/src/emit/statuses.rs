//! Holds the statuses that a build script names to the header. A wrong one would make "no library" look like success.

use super::module::Module;
use crate::input::Status;
use crate::model::Definition;
use cuda_hip_toolkit::{Result, bail};
use std::collections::BTreeSet;

/// The names of the enums behind them.
pub fn check<'a>(module: &Module<'a>) -> Result<BTreeSet<&'a str>> {
    let mut enums = BTreeSet::new();
    for Status { of_type, no_library, no_symbol } in &module.context.statuses {
        let Some((name, Definition::Enum(enumeration))) = module.resolve(of_type) else {
            bail!(
                "the status `{of_type}` is no enum of the header. Its functions return: {}",
                returned_enums(module)
            );
        };
        if !enums.insert(name) {
            bail!("the status `{of_type}` is named twice");
        }
        let path =
            |member: &str| if enumeration.is_scoped { format!("{of_type}::{member}") } else { member.into() };
        for fallback in [no_library, no_symbol] {
            let target = module.resolve(fallback).and_then(|(_, macro_)| {
                if let Definition::Synonym(target) = macro_ { Some(target) } else { None }
            });
            match enumeration.members.iter().find(|member| path(&member.name) == *target.unwrap_or(fallback))
            {
                Some(member) if member.value == 0 => {
                    bail!("`{fallback}` is success, so it cannot stand for a missing library or function")
                }
                Some(_) => {}
                None => {
                    let failures: Vec<_> = enumeration
                        .members
                        .iter()
                        .filter(|member| member.value != 0)
                        .map(|member| path(&member.name))
                        .collect();
                    bail!("`{fallback}` is no value of `{of_type}`, which has {}", failures.join(", "));
                }
            }
        }
    }
    Ok(enums)
}

fn returned_enums(module: &Module) -> String {
    let results = module.items.values().filter_map(|item| match &item.definition {
        Definition::Function(function) => Some(super::types::spell(&function.signature.result, "")),
        _ => None,
    });
    let enums: BTreeSet<_> = results.filter(|name| module.is_enum(name)).collect();
    if enums.is_empty() { "no enum".into() } else { Vec::from_iter(enums).join(", ") }
}
