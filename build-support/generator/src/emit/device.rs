//! Kernels and variables in device memory, each as a module.

use super::docs::docs;
use super::functions;
use super::module::Module;
use super::types::{parameter_list, spell};
use crate::model::{Definition, DeviceName, Function, Item, Kernel, Linkage, Model, SourceModule, Type};
use crate::names::NameKind;
use crate::parameters::{Expectation, Parameter};
use std::collections::{BTreeMap, HashMap};

pub fn emit_kernel(module: &mut Module, item: &Item, function: &Function, kernel: &Kernel) {
    let (name, DeviceName { symbol, getter, source, .. }) = (&item.name, &kernel.name);
    let attributes = functions::attributes(item, function, "    ");
    let parameters = parameter_list(&function.signature.parameters, false, "super::", "    ");
    let location = match (getter, source) {
        (Some(getter), _) => format!("from {getter:?}"),
        (None, Some(_)) => format!("module {symbol:?}"),
        (None, None) => format!("symbol {symbol:?}"),
    };
    let (shared, index) = (shared_arguments(module, function, kernel), module.contents.kernels.len());
    let in_module = expect(module, &kernel.name, &kernel.parameters);
    let text = format!(
        "kernel! {{\n{attributes}{name}({parameters}) in {shared}[{index}] = {in_module}, {location}\n}}"
    );
    module.define(name, NameKind::Kernel, &text);
}

/// The module that has the generic struct for these parameters. It is written for the first kernel that needs it.
fn shared_arguments(module: &mut Module, function: &Function, kernel: &Kernel) -> String {
    let names = Vec::from_iter(function.signature.parameters.iter().map(|(name, _)| name.as_str()));
    let form = format!("({}){}", names.join(", "), layout_bound([kernel]));
    if let Some(name) = module.shared_arguments.get(&form) {
        return name.clone();
    }
    let name = format!("__arguments_{}", module.shared_arguments.len());
    module.line(&format!("shared_arguments! {{ {name}{form} }}"));
    module.shared_arguments.insert(form, name.clone());
    name
}

/// What follows the parameters of kernels of which one has no one layout.
pub fn layout_bound<'a>(kernels: impl IntoIterator<Item = &'a Kernel>) -> &'static str {
    let mut parameters = kernels.into_iter().flat_map(|kernel| &kernel.parameters);
    if parameters.all(|parameter| parameter.offset.is_some()) { "" } else { ", HasOneLayout" }
}

pub fn emit_variable(module: &mut Module, item: &Item, of_type: &Type, device_name: &DeviceName) {
    let (name, docs, of_type) = (&item.name, docs(&item.docs, "    "), spell(of_type, "super::"));
    let address = device_name.getter.as_ref().map_or(String::new(), |getter| format!(", from {getter:?}"));
    let in_module = expect(module, device_name, &[]);
    let text = format!("device_variable! {{\n{docs}    {name}: {of_type} = {in_module}{address}\n}}");
    module.define(name, NameKind::Type, &text);
}

/// Records what the Rust takes for granted, and returns the expression for its name in a module. The symbol of what is private
/// to a source depends on the source's path, so a source's symbols stand in the frame, which each build writes.
fn expect(
    module: &mut Module,
    DeviceName { symbol, source, .. }: &DeviceName,
    parameters: &[Parameter],
) -> String {
    let index = module.contents.kernels.len();
    module.contents.kernels.push(Expectation {
        symbol: symbol.clone(),
        source: *source,
        parameters: parameters.into(),
    });
    if source.is_some() { format!("super::__SYMBOLS[{index}]") } else { format!("c{symbol:?}") }
}

pub fn emit_entries(module: &mut Module, name: &str, entries: &[String]) {
    let modules: HashMap<_, _> = (module.items.values())
        .filter_map(|item| Some((&item.definition.device_name()?.symbol, &item.name)))
        .collect();
    let line = |symbol| match modules.get(symbol) {
        Some(module) => format!("    {module}::NAME,\n"),
        None => format!("    c{symbol:?},\n"),
    };
    let list: String = entries.iter().map(line).collect();
    let text = format!(
        "/// The name of every kernel that was compiled.\npub const {name}: &[&::core::ffi::CStr] = &[\n{list}];"
    );
    module.define(name, NameKind::Constant, &text);
}

/// Writes the code and the list of kernels of each source that is a module. Returns the paths that those have in its Rust module.
pub fn emit_source_modules(module: &mut Module, model: &Model) -> BTreeMap<Vec<String>, String> {
    let mut paths = BTreeMap::new();
    for SourceModule { name, image, entries } in &model.modules {
        let (code, kernels) = (format!("__CODE_OF_{name}"), format!("__KERNELS_OF_{name}"));
        let text = format!(
            "/// The module to load. It is empty if the source is for none of this build's architectures.\n\
             pub static {code}: &[u8] = include!(concat!(env!(\"OUT_DIR\"), \"/\", {image:?}));"
        );
        module.define(&code, NameKind::Constant, &text);
        emit_entries(module, &kernels, entries);
        let path = |last: &str| vec![name.clone(), last.into()];
        paths.extend([(path("CODE"), code), (path("KERNELS"), kernels)]);
        // `scale::scale::Arguments` is also `scale::Arguments`.
        let namesake = model.namespaced.get(&path(name)).filter(|item| {
            match &model.items.get(*item).map(|it| &it.definition) {
                Some(Definition::Function(Function { linkage, .. })) => matches!(linkage, Linkage::Kernel(_)),
                other => matches!(other, Some(Definition::Family(_))),
            }
        });
        paths.extend(namesake.map(|item| (path("Arguments"), format!("{item}::Arguments"))));
    }
    paths
}
