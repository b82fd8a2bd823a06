//! Writes the model as Rust, in the macros of `cuda-hip-support`. It knows no vendor: quirks come in as data.

mod constants;
pub mod derives;
mod device;
mod docs;
mod enums;
mod failures;
mod families;
mod functions;
mod items;
mod methods;
mod module;
mod namespaces;
mod per_thread;
mod records;
mod statuses;
mod types;

use crate::contents::Contents;
use crate::input::Context;
use crate::model::{Definition, Item, Model, Omission};
use cuda_hip_toolkit::{Result, bail, cargo};
use module::Module;

/// Also warns of what is left out of the user's own code.
pub fn emit(context: &Context, model: &Model) -> Result<Contents> {
    derives::refuse_padding(&context.choices, model)?;
    let mut module = Module::new(context, model);
    module.statuses = statuses::check(&module)?;
    module.constructed = records::constructed(&module);

    // Functions avoid the constants' names for their parameters, and a synonym takes its target's kind.
    let mut in_order = Vec::from_iter(model.items.values());
    in_order.sort_by_key(|Item { definition, .. }| match definition {
        Definition::Function(_) => 1,
        Definition::Synonym(_) => 2,
        _ => 0,
    });
    in_order.into_iter().for_each(|item| items::emit(&mut module, item));
    context.quirks.reexported.iter().for_each(|name| module.import(name));
    model.entries.iter().for_each(|entries| device::emit_entries(&mut module, "KERNELS", entries));
    let source_paths = device::emit_source_modules(&mut module, model);
    if module.contents.names.0.is_empty() {
        let line = |Omission { name, reason, .. }: &Omission| format!("\n  `{name}`: {reason}");
        let reasons: String = module.omissions.iter().map(line).collect();
        bail!(
            "the header declares nothing that Rust can have. To bind a header that it includes, name that too.{reasons}"
        );
    }
    failures::emit(&mut module);
    enums::emit_other_names(&mut module, model);
    context.quirks.per_thread.iter().for_each(|mode| per_thread::emit(&mut module, mode, model));
    namespaces::emit(&mut module, model, source_paths);
    items::list_omissions(&mut module, if model.entries.is_some() { "sources have" } else { "header has" });
    module.link_names();
    for omission in module.omissions.iter().filter(|omission| omission.warns) {
        cargo::warn(&format!("`{}` is left out of the bindings: {}", omission.name, omission.reason));
    }
    Ok(module.contents)
}
