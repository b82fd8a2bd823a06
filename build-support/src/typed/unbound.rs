//! Lists the compiled kernels that libclang has not seen, so that none vanishes.

use super::compiled::CompiledCode;
use crate::compile::tables::symbols;
use cuda_hip_generator::import::paths::label_of_instance;
use cuda_hip_generator::model::{Model, Omission};
use std::collections::{BTreeSet, HashMap, HashSet};

/// For one source. `known` are libclang's symbols for the kernels that its `models` bind or list.
pub fn list(models: &[Model], known: &BTreeSet<String>, code: &CompiledCode) -> Vec<Omission> {
    let bound =
        models.iter().flat_map(|model| model.items.values()).filter_map(|item| item.definition.device_name());
    let mut seen: HashSet<_> =
        bound.map(|name| &name.symbol).chain(known).map(|symbol| symbols::signature(symbol)).collect();
    seen.extend(models.iter().flat_map(|model| &model.omissions).map(|omission| omission.name.clone()));
    let (kernels, mut unbound) = (code.kernels(), vec![]);
    let mut namesakes = HashMap::<_, usize>::new();
    kernels.iter().for_each(|symbol| *namesakes.entry(symbols::name(symbol)).or_default() += 1);
    for symbol in &kernels {
        let (name, signature) = (symbols::name(symbol), symbols::signature(symbol));
        if seen.contains(&signature) || seen.contains(&name) {
            continue;
        }
        let is_instance = name.ends_with('>');
        let code = if is_instance && namesakes[&name] == 1 { &name } else { &signature };
        // A lambda's type, or another with no name, is demangled in braces.
        let reason = match code.contains('{') {
            true => "one of its types has no name, so only the source's own code can launch it".into(),
            false => format!("to bind it, add `.instance({:?}, {code:?})`", label_of_instance(code)),
        };
        // An instance here is of a vendor's template, which a launcher starts, as CUB's are.
        unbound.push(Omission { warns: !is_instance, name: signature, reason });
    }
    unbound
}
