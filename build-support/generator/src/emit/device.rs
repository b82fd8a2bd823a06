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
    let has_one_layout = kernel.parameters.iter().all(|parameter| parameter.offset.is_some());
    let bound = if has_one_layout { "" } else { ", HasOneLayout" };
    let in_module = expect(module, &kernel.name, &kernel.parameters);
    let text = format!("kernel! {{\n{attributes}{name}({parameters}) = {in_module}, {location}{bound}\n}}");
    module.define(name, NameKind::Kernel, &text);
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
    let indexes: HashMap<_, _> =
        module.contents.kernels.iter().map(|kernel| &kernel.symbol).zip(0..).collect();
    let line = |symbol| match indexes.get(symbol) {
        Some(index) => format!("    __SYMBOLS[{index}],\n"),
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
