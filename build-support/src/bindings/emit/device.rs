//! Kernels and variables in device memory, each as a module.

use super::{Module, docs, functions, parameter_list, spell};
use crate::bindings::model::{DeviceName, Function, Item, Kernel, Type};
use crate::bindings::names::NameKind;
use crate::bindings::parameters::Expectation;

pub fn emit_kernel(module: &mut Module, item: &Item, function: &Function, kernel: &Kernel) {
    let (name, DeviceName { symbol, getter, source, .. }) = (&item.name, &kernel.name);
    let attributes = functions::attributes(item, function, "    ");
    let parameters = parameter_list(&function.signature.parameters, false, "super::", "    ");
    let address = getter.as_ref().map_or(format!("{symbol:?}"), |getter| format!("from {getter:?}"));
    let has_one_layout = kernel.parameters.iter().all(|parameter| parameter.offset.is_some());
    let bound = if has_one_layout { "" } else { ", HasOneLayout" };
    module.kernels.push(Expectation {
        symbol: symbol.clone(),
        source: *source,
        parameters: kernel.parameters.clone(),
    });
    let text = format!("kernel! {{\n{attributes}{name}({parameters}) = c{symbol:?}, {address}{bound}\n}}");
    module.define(name, NameKind::Type, &text);
}

pub fn emit_variable(
    module: &mut Module,
    item: &Item,
    of_type: &Type,
    DeviceName { symbol, getter, source, .. }: &DeviceName,
) {
    let (name, docs, of_type) = (&item.name, docs(&item.docs, "    "), spell(of_type, "super::"));
    let address = getter.as_ref().map_or(String::new(), |getter| format!(", from {getter:?}"));
    module.kernels.push(Expectation { symbol: symbol.clone(), source: *source, parameters: vec![] });
    let text = format!("device_variable! {{\n{docs}    {name}: {of_type} = c{symbol:?}{address}\n}}");
    module.define(name, NameKind::Type, &text);
}

pub fn emit_entries(module: &mut Module, entries: &[String]) {
    let list: String = entries.iter().map(|symbol| format!("    c{symbol:?},\n")).collect();
    let text = format!(
        "/// The name of every kernel that was compiled.\npub const KERNELS: &[&::core::ffi::CStr] = &[\n{list}];"
    );
    module.define("KERNELS", NameKind::Constant, &text);
}
