//! Makes one model of those of several sources. What they share is one item, and what only shares a name is told apart.

use super::compare;
use super::model::{Definition, Item, Model};
use cuda_hip_toolkit::Target;
use std::collections::{BTreeMap, HashMap, HashSet};

pub struct Part {
    /// What goes before a name that another source uses for something else.
    pub prefix: String,
    pub model: Model,
}

/// A name that a part defines.
struct Claim<'a> {
    part: usize,
    name: &'a str,
    namespaces: Vec<String>,
    /// For an enumerator, its enum.
    item: &'a Item,
}

/// The name in the merged model, and the last word of the path through its namespaces.
type NewName = (String, String);

pub fn merge(parts: Vec<Part>, target: &Target) -> Model {
    let mut merged = Model::default();
    for (new_names, Part { mut model, .. }) in new_names(&parts, target).into_iter().zip(parts) {
        for (mut path, name) in std::mem::take(&mut model.namespaced) {
            let Some((name, label)) = new_names.get(&name).cloned() else { continue };
            path.pop();
            path.push(label);
            merged.namespaced.insert(path, name);
        }
        for mut item in model.items.into_values() {
            item.rename(&|name| *name = new_names.get(name).map_or(name.clone(), |new| new.0.clone()));
            // Another source may define what this one only declares.
            if !merged
                .items
                .get(&item.name)
                .is_some_and(|known| !matches!(known.definition, Definition::Opaque { .. }))
            {
                merged.items.insert(item.name.clone(), item);
            }
        }
        merged.omissions.extend(model.omissions);
    }
    // One source's namespace may have the name of another's type.
    for (mut path, name) in std::mem::take(&mut merged.namespaced) {
        while merged.items.contains_key(&path[0]) {
            path[0].push('_');
        }
        merged.namespaced.insert(path, name);
    }
    merged
}

/// For each part, by its own names.
fn new_names(parts: &[Part], target: &Target) -> Vec<HashMap<String, NewName>> {
    let mut labels = Vec::from_iter(meanings_by_label(parts, target));
    // A name that is not contested stays as it is, so those are given out first.
    labels.sort_by_key(|(_, meanings)| meanings.len() > 1);
    let (mut new_names, mut taken) = (vec![HashMap::new(); parts.len()], HashSet::new());
    for (label, meanings) in &labels {
        for claims in meanings {
            let Claim { part, name, namespaces, .. } = &claims[0];
            let rivals = meanings.iter().filter(|other| other[0].namespaces == *namespaces).count();
            let label = if rivals > 1 { format!("{}_{label}", parts[*part].prefix) } else { label.clone() };
            let mut name = match meanings.len() {
                1 => name.to_string(),
                _ => [&namespaces[..], std::slice::from_ref(&label)].concat().join("_"),
            };
            while !taken.insert(name.clone()) {
                name.push('_');
            }
            for claim in claims {
                new_names[claim.part].insert(claim.name.to_owned(), (name.clone(), label.clone()));
            }
        }
    }
    new_names
}

/// For each name without its namespaces, the different things that it means, each with the parts' claims to it.
fn meanings_by_label<'a>(parts: &'a [Part], target: &Target) -> BTreeMap<String, Vec<Vec<Claim<'a>>>> {
    let mut labels = BTreeMap::<_, Vec<Vec<Claim>>>::new();
    for (part, Part { model, .. }) in parts.iter().enumerate() {
        let paths = model.paths();
        for (name, item) in model.items.values().flat_map(|item| item.names().map(move |name| (name, item))) {
            let mut namespaces = paths[name].clone();
            let meanings = labels.entry(namespaces.pop().unwrap_or_default()).or_default();
            // Each source has its own copy of a static kernel or variable, however alike they are.
            let is_same = |other: &Claim| {
                !matches!(item.definition, Definition::Function(_) | Definition::DeviceVariable { .. })
                    && other.part != part
                    && other.namespaces == namespaces
                    && compare::are_interchangeable(
                        [(model, item), (&parts[other.part].model, other.item)],
                        target,
                    )
            };
            let known = meanings.iter().position(|claims| claims.iter().rev().all(is_same));
            let claim = Claim { part, name, namespaces, item };
            match known {
                Some(index) => meanings[index].push(claim),
                None => meanings.push(vec![claim]),
            }
        }
    }
    labels
}
