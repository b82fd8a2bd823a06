//! What joining the models of several sources and architectures asks of a model.

use super::items::{
    DefaultValue, Definition, DeviceName, Function, Item, Linkage, Model, Omission, Role, Signature, Type,
};
use std::collections::{HashMap, HashSet};

impl Model {
    /// Each name that it defines, with its path through its namespaces.
    pub fn paths(&self) -> HashMap<&str, Vec<String>> {
        let plain = self.items.values().flat_map(Item::names).map(|name| (name, vec![name.into()]));
        plain.chain(self.namespaced.iter().map(|(path, name)| (name.as_str(), path.clone()))).collect()
    }

    /// The type behind any typedefs.
    pub fn resolved<'a>(&'a self, of_type: &'a Type) -> &'a Type {
        let Type::Named(name) = of_type else { return of_type };
        match self.items.get(name).map(|item| item.definition.own()) {
            Some(Definition::Alias(target)) => self.resolved(target),
            _ => of_type,
        }
    }

    /// These items and the types that they need.
    pub fn needed_by(&self, mut pending: Vec<String>) -> HashSet<String> {
        let mut needed = HashSet::new();
        while let Some(name) = pending.pop() {
            if let Some(item) = self.items.get(&name).filter(|_| needed.insert(name.clone())) {
                pending.extend(item.definition.names().into_iter().map(String::from));
            }
        }
        needed
    }

    /// Keeps these items and the types that they need.
    pub fn keep(&mut self, names: Vec<String>) {
        let kept = self.needed_by(names);
        self.items.retain(|name, _| kept.contains(name));
        let names: HashSet<_> = self.items.values().flat_map(Item::names).collect();
        self.namespaced.retain(|_, name| names.contains(name.as_str()));
    }

    /// Leaves out these items, each for its reason, and whatever depends on them. A record stays as an opaque type, for
    /// pointers to it.
    pub fn leave_out(&mut self, mut pending: Vec<(String, String)>) {
        let in_cpp = |item: &Item| (item.name.clone(), item.docs.name_in_cpp(&item.name).to_owned());
        let paths: HashMap<_, _> = self.items.values().map(in_cpp).collect();
        let mut users = HashMap::<_, Vec<_>>::new();
        for item in self.items.values() {
            item.definition
                .names()
                .into_iter()
                .for_each(|used| users.entry(used.to_owned()).or_default().push(item.name.clone()));
        }
        let mut gone = HashSet::new();
        while let Some((name, reason)) = pending.pop() {
            if !self.items.contains_key(&name) || !gone.insert(name.clone()) {
                continue;
            }
            let is_record = matches!(self.items[&name].definition, Definition::Record(_));
            let is_function = matches!(self.items[&name].definition, Definition::Function(_));
            let cause =
                reason.split_once(", which is left out: ").map_or(reason.as_str(), |(_, cause)| cause);
            let consequence = format!("it needs `{}`, which is left out: {cause}", paths[&name]);
            let mut affected = users.get(&name).cloned().unwrap_or_default();
            while let Some(user) = affected.pop() {
                match self.items.get(&user).map(|item| &item.definition) {
                    // Like the record itself, an alias of it still serves behind a pointer.
                    Some(Definition::Alias(Type::Named(_))) if is_record => {
                        affected.extend(users.get(&user).into_iter().flatten().cloned())
                    }
                    Some(definition) if !is_record || self.has_by_value(definition, &name) => {
                        pending.push((user, consequence.clone()))
                    }
                    _ => {}
                }
            }
            self.omissions.push(Omission { name: paths[&name].clone(), reason, warns: is_function });
            match self.items.get_mut(&name) {
                Some(item) if is_record => item.definition = Definition::Opaque { is_defined: true },
                _ => drop(self.items.remove(&name)),
            }
        }
        self.keep(self.items.keys().cloned().collect());
    }

    /// Whether `definition` has the record `name` by value, under any of its aliases.
    fn has_by_value(&self, definition: &Definition, name: &str) -> bool {
        definition.used_by_value().into_iter().any(|used| {
            match self.items.get(used).map(|item| &item.definition) {
                Some(alias @ Definition::Alias(_)) => self.has_by_value(alias, name),
                _ => used == name,
            }
        })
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
    /// The items whose layout it depends on. The others it only points to.
    pub fn used_by_value(&self) -> Vec<&str> {
        match self {
            Self::Record(record) => {
                record.fields.iter().flat_map(|field| field.of_type.used_by_value()).collect()
            }
            Self::Function(function) => function.signature.types().flat_map(Type::used_by_value).collect(),
            Self::Alias(of_type)
            | Self::Variable { of_type, .. }
            | Self::DeviceVariable { of_type, .. }
            | Self::Constant { of_type, .. } => of_type.used_by_value(),
            Self::Enum(_)
            | Self::Opaque { .. }
            | Self::Mapped(_)
            | Self::Family(_)
            | Self::Synonym(_)
            | Self::Upstream { .. } => vec![],
        }
    }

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
                    if let Role::Bits { fields, .. } = &mut field.role {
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
            // Families are made after the last renaming.
            Self::Enum(_)
            | Self::Opaque { .. }
            | Self::Mapped(_)
            | Self::Family(_)
            | Self::Upstream { known: None, .. } => {}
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
    fn used_by_value(&self) -> Vec<&str> {
        match self {
            // The length of an array, and the way that a callback passes a value, matter behind a pointer too.
            Self::Pointer { to, .. } if matches!(**to, Self::Named(_)) => vec![],
            Self::Pointer { to: inner, .. }
            | Self::Array { of: inner, .. }
            | Self::Flexible(inner)
            | Self::Unaligned(inner) => inner.used_by_value(),
            Self::Callback(signature) => signature.types().flat_map(Self::used_by_value).collect(),
            other => other.names(),
        }
    }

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
