//! Holds the passes over one source to one another.

use super::compare;
use crate::compile::pass::Pass;
use cuda_hip_generator::model::{Definition, Item, Model, Omission};
use cuda_hip_toolkit::{Result, Target, bail};
use std::collections::BTreeMap;

/// Something that the source exports to the host, as each pass that has it sees it.
pub struct Export<'a> {
    /// With its namespaces.
    pub name: String,
    /// Each with the index of its pass.
    pub by_pass: Vec<(usize, &'a Item)>,
}

impl Export<'_> {
    pub fn item(&self) -> &Item {
        self.by_pass[0].1
    }

    pub fn is_in(&self, pass: usize) -> bool {
        self.by_pass.iter().any(|(index, _)| *index == pass)
    }

    /// Whether it is a kernel or a variable of a library that only device code knows of.
    pub fn is_hidden_from_host(&self, passes: &[Pass]) -> bool {
        passes[0].architecture.is_none() && !self.is_in(0)
    }
}

/// The kernels, variables, launchers, constants and enums in the models of a source's passes.
pub fn exports<'a>(models: &[&'a Model]) -> Vec<Export<'a>> {
    let mut by_name = BTreeMap::<_, Vec<_>>::new();
    for (pass, model) in models.iter().enumerate() {
        let paths = model.paths();
        let is_exported =
            |item: &&Item| !item.definition.is_type() || matches!(item.definition, Definition::Enum(_));
        for item in model.items.values().filter(is_exported) {
            by_name.entry(paths[item.name.as_str()].join("::")).or_default().push((pass, item));
        }
    }
    by_name.into_iter().map(|(name, by_pass)| Export { name, by_pass }).collect()
}

/// Whether an export can be bound, or else the omission that says why not. A kernel or a variable that differs between
/// passes is an error.
pub fn judge(
    export: &Export,
    models: &[&Model],
    passes: &[Pass],
    target: &Target,
) -> Result<Option<Omission>> {
    let (Export { name, by_pass }, (first_pass, first)) = (export, export.by_pass[0]);
    let is_function = matches!(first.definition, Definition::Function(_));
    let omit =
        |reason: &str| Ok(Some(Omission { name: name.clone(), reason: reason.into(), warns: is_function }));
    let is_on_device = first.definition.device_name().is_some();
    for &(pass, item) in &by_pass[1..] {
        let titles = [first_pass, pass].map(|index| passes[index].title());
        let symbols = [first, item].map(|item| item.definition.device_name().map(|name| &name.symbol));
        let difference =
            match (compare::items([(models[first_pass], first), (models[pass], item)], target), symbols) {
                (Err(difference), _) => difference.describe([&titles[0], &titles[1]]),
                (Ok(()), [Some(a), Some(b)]) if a != b => {
                    let [a, b] = [a, b].map(|symbol| crate::compile::tables::symbols::signature(symbol));
                    format!("it is `{a}` for {}, and `{b}` for {}", titles[0], titles[1])
                }
                _ => continue,
            };
        if !is_on_device {
            return omit("it differs between the compiler's passes");
        }
        bail!(
            "no one Rust type fits `{name}`: {difference}.\nGive it the same types for every architecture and for the \
             host, or compile each architecture into a module of its own. Or else `skip` it or the type, or give the type one of \
             Rust's with `map_type`."
        );
    }
    let refusal = models.iter().flat_map(|model| &model.omissions).find(|omission| omission.name == *name);
    match refusal {
        Some(Omission { reason, .. }) => omit(reason),
        None if is_on_device && export.is_hidden_from_host(passes) => omit(
            "the host's pass does not see it, so it has no address: add `|| !defined(__CUDA_ARCH__)` to its condition",
        ),
        None if !is_on_device && !is_function && by_pass.len() < passes.len() => {
            omit("only some of the compiler's passes have it")
        }
        None => Ok(None),
    }
}
