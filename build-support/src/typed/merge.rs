//! Makes one model of those of several sources. What they share is one item, and what only shares a name is told apart.

use super::compare;
use cuda_hip_generator::model::{Definition, Item, Model};
use cuda_hip_toolkit::Target;
use std::collections::{BTreeMap, HashMap, HashSet};

pub struct SourceModel {
    /// What goes before a name that another source uses for something else.
    pub prefix: String,
    pub model: Model,
}

/// A name that a source defines.
struct Name<'a> {
    source: usize,
    name: &'a str,
    namespaces: Vec<String>,
    /// For an enumerator, its enum.
    item: &'a Item,
}

/// The name in the merged model, and the last word of the path through its namespaces.
type NewName = (String, String);

pub fn merge(sources: Vec<SourceModel>, target: &Target) -> Model {
    let mut merged = Model::default();
    for (new_names, SourceModel { mut model, .. }) in new_names(&sources, target).into_iter().zip(sources) {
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

/// For each source, by its own names.
fn new_names(sources: &[SourceModel], target: &Target) -> Vec<HashMap<String, NewName>> {
    let mut labels = Vec::from_iter(meanings_by_label(sources, target));
    // A name that is not contested stays as it is, so those are given out first.
    labels.sort_by_key(|(_, meanings)| meanings.len() > 1);
    let (mut new_names, mut taken) = (vec![HashMap::new(); sources.len()], HashSet::new());
    for (label, meanings) in &labels {
        for names in meanings {
            let Name { source, name, namespaces, .. } = &names[0];
            let rivals = meanings.iter().filter(|other| other[0].namespaces == *namespaces).count();
            let label =
                if rivals > 1 { format!("{}_{label}", sources[*source].prefix) } else { label.clone() };
            let mut name = match meanings.len() {
                1 => name.to_string(),
                _ => [&namespaces[..], std::slice::from_ref(&label)].concat().join("_"),
            };
            while !taken.insert(name.clone()) {
                name.push('_');
            }
            for own in names {
                new_names[own.source].insert(own.name.to_owned(), (name.clone(), label.clone()));
            }
        }
    }
    new_names
}

/// For each name without its namespaces, the different things that it means, each with its name in each source that has it.
fn meanings_by_label<'a>(
    sources: &'a [SourceModel],
    target: &Target,
) -> BTreeMap<String, Vec<Vec<Name<'a>>>> {
    let mut labels = BTreeMap::<_, Vec<Vec<Name>>>::new();
    for (source, SourceModel { model, .. }) in sources.iter().enumerate() {
        let paths = model.paths();
        for (name, item) in model.items.values().flat_map(|item| item.names().map(move |name| (name, item))) {
            let mut namespaces = paths[name].clone();
            let meanings = labels.entry(namespaces.pop().unwrap_or_default()).or_default();
            // Each source has its own copy of a static kernel or variable, however alike they are.
            let is_same = |other: &Name| {
                !matches!(item.definition, Definition::Function(_) | Definition::DeviceVariable { .. })
                    && other.source != source
                    && other.namespaces == namespaces
                    && compare::are_interchangeable(
                        [(model, item), (&sources[other.source].model, other.item)],
                        target,
                    )
            };
            let known = meanings.iter().position(|names| names.iter().rev().all(is_same));
            let own = Name { source, name, namespaces, item };
            match known {
                Some(index) => meanings[index].push(own),
                None => meanings.push(vec![own]),
            }
        }
    }
    labels
}
