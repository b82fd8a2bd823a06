//! Makes one model of those of several sources. What they share is one item, and what only shares a name is told apart.

use super::compare;
use cuda_hip_generator::model::{Definition, Function, Item, Linkage, Model};
use cuda_hip_toolkit::Target;
use std::collections::{BTreeMap, HashMap, HashSet};

pub struct SourceModel {
    /// What goes before a name that another source uses for something else.
    pub prefix: String,
    /// The source's own Rust module, if it has one.
    pub module: Option<String>,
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

/// No item gets the name of one of the sources' `modules`.
pub fn merge(sources: Vec<SourceModel>, modules: &[String], target: &Target) -> Model {
    let mut merged = Model::default();
    for (new_names, SourceModel { mut model, module, .. }) in
        new_names(&sources, modules, target).into_iter().zip(sources)
    {
        // In its own module, everything that a source has keeps its own name.
        for (name, path) in model.paths().into_iter().filter(|_| module.is_some()) {
            let path = module.iter().cloned().chain(path).collect();
            merged.namespaced.extend(new_names.get(name).map(|(name, _)| (path, name.clone())));
        }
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
    let mut listed = HashSet::new();
    merged.omissions.retain(|omission| listed.insert((omission.name.clone(), omission.reason.clone())));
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
fn new_names(sources: &[SourceModel], modules: &[String], target: &Target) -> Vec<HashMap<String, NewName>> {
    let mut labels = Vec::from_iter(meanings_by_label(sources, target));
    // A name that is not contested stays as it is, so those are given out first.
    labels.sort_by_key(|(_, meanings)| meanings.len() > 1);
    let (mut new_names, mut taken) =
        (vec![HashMap::new(); sources.len()], HashSet::<_>::from_iter(modules.to_vec()));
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
            let is_same = |other: &Name| {
                may_be_one([item, other.item])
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

/// Each source has its own copy of a kernel or a variable, however alike they are. Only a template's instance is one in all.
fn may_be_one(items: [&Item; 2]) -> bool {
    match items.map(|item| &item.definition) {
        [
            Definition::Function(Function { linkage: Linkage::Kernel(a), .. }),
            Definition::Function(Function { linkage: Linkage::Kernel(b), .. }),
        ] => a.is_shared_instance && b.is_shared_instance && a.name.symbol == b.name.symbol,
        [first, _] => !matches!(first, Definition::Function(_) | Definition::DeviceVariable { .. }),
    }
}
