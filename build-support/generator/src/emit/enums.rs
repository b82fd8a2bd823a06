//! Enums, as newtypes whose values stand beside them and under them.

use super::derives;
use super::docs::docs;
use super::module::Module;
use crate::model::{Definition, Enum, Item, Model, Primitive};
use crate::names::NameKind;
use std::collections::BTreeMap;

/// What `enumeration!` and `status!` define under the type, where no value can then stand.
const METHODS: [&str; 3] = ["name", "result", "contains"];

/// The traits that they give it which could also be derived.
const TRAITS: [&str; 7] = ["Clone", "Copy", "Debug", "Default", "Eq", "Hash", "PartialEq"];

pub fn emit(module: &mut Module, item: &Item, enumeration: &Enum) {
    let Enum { size, is_signed, is_scoped, members } = enumeration;
    let (name, integer) = (item.name.as_str(), Primitive::Integer { is_signed: *is_signed, bytes: *size });
    let mut body = String::new();
    for member in members {
        let value = member.value;
        let (own, above) = (member.name.as_str(), |indentation| docs(&member.docs, indentation));
        match (METHODS.contains(&own), is_scoped) {
            (true, true) => module.omit(&format!("{name}::{own}"), "the type has a method of that name"),
            (true, false) => module.define(
                own,
                NameKind::Constant,
                &format!("{}pub const {own}: {name} = {name}({value});", above("")),
            ),
            _ => {
                module.contents.names.0.extend((!is_scoped).then(|| (own.into(), NameKind::Constant)));
                body += &format!("{}        {own} = {value},\n", above("        "));
            }
        }
    }
    let form = if module.statuses.contains(&name) { "status" } else { "enumeration" };
    let (scope, docs) = (if *is_scoped { " scoped" } else { "" }, docs(&item.docs, "    "));
    let derives = derives::of(&module.context.choices, item, &TRAITS);
    let docs =
        if derives.is_empty() { docs } else { format!("{docs}    #[derive({})]\n", derives.join(", ")) };
    module.define(
        name,
        NameKind::Enum,
        &format!("{form}! {{\n{docs}    {name}({integer}){scope} {{\n{body}    }}\n}}"),
    );
}

/// Puts a macro that stands for an enumerator under that enum too. On NVIDIA most of HIP's values are such macros.
pub fn emit_other_names(module: &mut Module, model: &Model) {
    let mut owners = BTreeMap::new();
    for item in
        model.items.values().filter(|item| module.contents.names.kind(&item.name) == Some(NameKind::Enum))
    {
        if let Some((name, Definition::Enum(enumeration))) =
            module.resolve(&item.name).filter(|(name, _)| *name == item.name)
        {
            owners.extend(enumeration.members.iter().map(|member| (&member.name, name)));
        }
    }
    let mut by_owner: BTreeMap<_, String> = BTreeMap::new();
    for Item { name, definition, .. } in
        model.items.values().filter(|item| module.contents.names.kind(&item.name) == Some(NameKind::Constant))
    {
        if let Definition::Synonym(target) = definition
            && let Some(owner) = owners.get(target)
        {
            by_owner.entry(*owner).or_default().extend(["    ", name, ",\n"]);
        }
    }
    for (owner, names) in by_owner.iter() {
        module.line(&format!("other_names! {{ {owner} in __other_names_of_{owner}:\n{names}}}"));
    }
}
