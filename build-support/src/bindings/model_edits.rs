//! What joining the models of several sources and architectures asks of a model.

use super::model::{
    DefaultValue, Definition, DeviceName, Function, Item, Linkage, Model, Role, Signature, Type,
};
use std::collections::{HashMap, HashSet};

impl Model {
    /// Each name that it defines, with its path through its namespaces.
    pub fn paths(&self) -> HashMap<&str, Vec<String>> {
        let plain = self.items.values().flat_map(Item::names).map(|name| (name, vec![name.into()]));
        plain.chain(self.namespaced.iter().map(|(path, name)| (name.as_str(), path.clone()))).collect()
    }

    /// Keeps these items and the types that they need.
    pub fn keep(&mut self, mut pending: Vec<String>) {
        let mut kept = HashSet::new();
        while let Some(name) = pending.pop() {
            if let Some(item) = self.items.get(&name).filter(|_| kept.insert(name.clone())) {
                pending.extend(item.definition.names().into_iter().map(String::from));
            }
        }
        self.items.retain(|name, _| kept.contains(name));
        let names: HashSet<_> = self.items.values().flat_map(Item::names).collect();
        self.namespaced.retain(|_, name| names.contains(name.as_str()));
    }
}

impl Item {
    /// Its own, and those of the enumerators that stand beside it.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        let members = match &self.definition {
            Definition::Enum(enumeration) if !enumeration.is_scoped => &enumeration.members[..],
            _ => &[],
        };
        members.iter().map(|member| member.name.as_str()).chain([self.name.as_str()])
    }

    /// Calls `change` on each name that it defines or mentions.
    pub fn rename(&mut self, change: &dyn Fn(&mut String)) {
        change(&mut self.name);
        if let Definition::Enum(enumeration) = &mut self.definition
            && !enumeration.is_scoped
        {
            enumeration.members.iter_mut().for_each(|member| change(&mut member.name));
        }
        self.definition.rename(change);
    }
}

impl Definition {
    /// How it is found, if it is a kernel or a variable in device memory.
    pub fn device_name(&self) -> Option<&DeviceName> {
        match self {
            Self::Function(Function { linkage: Linkage::Kernel(kernel), .. }) => Some(&kernel.name),
            Self::DeviceVariable { name, .. } => Some(name),
            _ => None,
        }
    }

    pub fn device_name_mut(&mut self) -> Option<&mut DeviceName> {
        match self {
            Self::Function(Function { linkage: Linkage::Kernel(kernel), .. }) => Some(&mut kernel.name),
            Self::DeviceVariable { name, .. } => Some(name),
            _ => None,
        }
    }

    fn rename(&mut self, change: &dyn Fn(&mut String)) {
        match self {
            Self::Record(record) => {
                if let DefaultValue::Given(value) = &mut record.default {
                    value.parts.iter_mut().for_each(|part| part.of_type.rename(change));
                }
                for field in &mut record.fields {
                    field.of_type.rename(change);
                    if let Role::Bits(fields) = &mut field.role {
                        fields.iter_mut().for_each(|field| field.of_type.rename(change));
                    }
                }
            }
            Self::Function(function) => function.signature.rename(change),
            Self::Alias(of_type)
            | Self::Variable { of_type, .. }
            | Self::DeviceVariable { of_type, .. }
            | Self::Constant { of_type, .. } => of_type.rename(change),
            Self::Synonym(target) => change(target),
            Self::Upstream { known: Some(definition), .. } => definition.rename(change),
            Self::Enum(_) | Self::Opaque | Self::Upstream { known: None, .. } => {}
        }
    }
}

impl Signature {
    fn rename(&mut self, change: &dyn Fn(&mut String)) {
        self.parameters.iter_mut().for_each(|(_, of_type)| of_type.rename(change));
        self.result.rename(change);
    }
}

impl Type {
    fn rename(&mut self, change: &dyn Fn(&mut String)) {
        match self {
            Self::Named(name) => change(name),
            Self::Pointer { to: inner, .. }
            | Self::Array { of: inner, .. }
            | Self::Flexible(inner)
            | Self::Unaligned(inner) => inner.rename(change),
            Self::Callback(signature) => signature.rename(change),
            Self::Nothing | Self::Never | Self::Void | Self::Primitive(_) | Self::Bits(_) => {}
        }
    }
}
