//! Kernels and variables in device memory, each as a module.

use super::docs::docs;
use super::functions;
use super::module::Module;
use super::types::{parameter_list, spell};
use crate::model::{DeviceName, Function, Item, Kernel, Type};
use crate::names::NameKind;
use crate::parameters::{Expectation, Parameter};
use std::collections::HashMap;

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
    module.define(name, NameKind::Type, &text);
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

pub fn emit_entries(module: &mut Module, entries: &[String]) {
    let indexes: HashMap<_, _> =
        module.contents.kernels.iter().map(|kernel| &kernel.symbol).zip(0..).collect();
    let line = |symbol| match indexes.get(symbol) {
        Some(index) => format!("    __SYMBOLS[{index}],\n"),
        None => format!("    c{symbol:?},\n"),
    };
    let list: String = entries.iter().map(line).collect();
    let text = format!(
        "/// The name of every kernel that was compiled.\npub const KERNELS: &[&::core::ffi::CStr] = &[\n{list}];"
    );
    module.define("KERNELS", NameKind::Constant, &text);
}
