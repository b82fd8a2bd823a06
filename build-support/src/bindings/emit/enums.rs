//! Enums, as newtypes whose values stand beside them and under them.

use super::{Module, docs};
use crate::bindings::model::{Definition, Enum, Item, Model, Type};
use crate::bindings::names::Kind;
use std::collections::BTreeMap;

/// What `enumeration!` and `status!` define under the type, where no value can then stand.
const METHODS: [&str; 3] = ["name", "result", "contains"];

pub fn emit(module: &mut Module, item: &Item, enumeration: &Enum) {
    let Enum { bits, is_scoped, members, .. } = enumeration;
    let name = item.name.as_str();
    // MSVC makes every plain enum `int` and others make most `unsigned`, so at that width only the values decide.
    let is_signed = if *bits == 32 {
        members.iter().any(|member| (member.value as i32) < 0)
    } else {
        enumeration.is_signed
    };
    let integer = format!("{}{bits}", if is_signed { 'i' } else { 'u' });
    let is_used = |other: &&Item| {
        let mut is_used = false;
        other.definition.clone().types().into_iter().for_each(|of_type| {
            of_type.walk(false, &mut |part, _| is_used |= *part == Type::Named(name.into()))
        });
        is_used
    };
    let is_plain = enumeration.is_anonymous && !module.items.values().any(is_used);
    let mut body = String::new();
    for member in members {
        let value = if integer == "i32" { member.value as i32 as i128 } else { member.value };
        let (own, above) = (member.name.as_str(), |indentation| docs(&member.docs, indentation));
        match (is_plain, METHODS.contains(&own), is_scoped) {
            (true, ..) => module.define(
                own,
                Kind::Constant,
                &format!("{}pub const {own}: {integer} = {value};", above("")),
            ),
            (_, true, true) => module.omit(&format!("{name}::{own}"), "the type has a method of that name"),
            (_, true, _) => module.define(
                own,
                Kind::Constant,
                &format!("{}pub const {own}: {name} = {name}({value});", above("")),
            ),
            _ => {
                module.names.0.extend((!is_scoped).then(|| (own.into(), Kind::Constant)));
                body += &format!("{}        {own} = {value},\n", above("        "));
            }
        }
    }
    if !is_plain {
        let form = if module.statuses.contains(&name) { "status" } else { "enumeration" };
        let (scope, docs) = (if *is_scoped { " scoped" } else { "" }, docs(&item.docs, "    "));
        module.define(
            name,
            Kind::Enum,
            &format!("{form}! {{\n{docs}    {name}({integer}){scope} {{\n{body}    }}\n}}"),
        );
    }
}

/// Puts a macro that stands for an enumerator under that enum too. On NVIDIA most of HIP's values are such macros.
pub fn emit_other_names(module: &mut Module, model: &Model) {
    let mut owners = BTreeMap::new();
    for item in model.items.iter().filter(|item| module.names.kind(&item.name) == Some(Kind::Enum)) {
        if let Some((name, Definition::Enum(enumeration))) =
            module.resolve(&item.name).filter(|(name, _)| *name == item.name)
        {
            owners.extend(enumeration.members.iter().map(|member| (&member.name, name)));
        }
    }
    let mut by_owner = BTreeMap::new();
    for Item { name, definition, .. } in
        model.items.iter().filter(|item| module.names.kind(&item.name) == Some(Kind::Constant))
    {
        if let Definition::Synonym(target) = definition
            && let Some(owner) = owners.get(target)
        {
            by_owner.entry(*owner).or_insert_with(String::new).extend(["    ", name, ",\n"]);
        }
    }
    for (owner, names) in by_owner.iter() {
        module.line(&format!("other_names! {{ {owner} in __other_names_of_{owner}:\n{names}}}"));
    }
}
