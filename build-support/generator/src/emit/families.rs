//! A family of kernels, as a module with one generic `Arguments`.

use super::device::layout_bound;
use super::docs::docs;
use super::module::Module;
use super::types::spell;
use crate::model::{Definition, Family, FamilyMember, Function, Item, Linkage};
use crate::names::NameKind;

pub fn emit(module: &mut Module, item: &Item, Family { variables, parameters, members }: &Family) {
    let parameter = |(name, of_type, is_generic): &(String, _, bool)| {
        format!("{name}: {}", spell(of_type, if *is_generic { "" } else { "super::" }))
    };
    let member = |FamilyMember { kernel, types }: &FamilyMember| {
        let types = Vec::from_iter(types.iter().map(|of_type| spell(of_type, "super::")));
        let is_linked =
            module.items[kernel].definition.device_name().is_some_and(|name| name.getter.is_some());
        format!("    [{}] = {kernel}, {};\n", types.join(", "), if is_linked { "linked" } else { "module" })
    };
    let kernels = members.iter().filter_map(|member| match &module.items[&member.kernel].definition {
        Definition::Function(Function { linkage: Linkage::Kernel(kernel), .. }) => Some(kernel),
        _ => None,
    });
    let text = format!(
        "family! {{\n{}    {}[{}]({}){};\n{}}}",
        docs(&item.docs, "    "),
        item.name,
        variables.join(", "),
        Vec::from_iter(parameters.iter().map(parameter)).join(", "),
        layout_bound(kernels),
        String::from_iter(members.iter().map(member))
    );
    module.define(&item.name, NameKind::Type, &text);
}
