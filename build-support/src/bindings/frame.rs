//! The file that a crate includes. It gives the generated items their macros, so one set of items serves every link mode.

use super::Status;
use super::names::identifier;
use super::quirks::Loading;
use super::request::Request;
use cuda_hip_toolkit::libraries::Lazy;
use cuda_hip_toolkit::{Result, cargo};
use std::path::PathBuf;

fn literals(paths: &[PathBuf]) -> Result<String> {
    paths.iter().map(|path| Ok(format!("c{:?}, ", cargo::text(path)?))).collect()
}

pub fn source(
    request: &Request,
    name: &str,
    loading: &Loading,
    is_saved: bool,
    for_wrappers: &str,
) -> Result<String> {
    let support = &request.foundation.support;
    let (mode, library) = match loading {
        Loading::Plain => ("linked", String::new()),
        Loading::Linked => ("linked", format!("{support}::linked_library!();")),
        Loading::Lazy(libraries) => {
            // Each library names the next, so the last is defined first.
            let (mut statics, mut first) = (String::new(), String::new());
            for (index, Lazy { candidates, companions, is_system }) in libraries.iter().enumerate().rev() {
                let (candidates, companions) = (literals(candidates)?, literals(companions)?);
                let own = format!("{support}::Library::new(&[{candidates}], &[{companions}], {is_system})");
                if first.is_empty() {
                    first = own;
                } else {
                    statics += &format!("static __NEXT_{index}: {support}::Library = {first};\n");
                    first = format!("{own}.before(&__NEXT_{index})");
                }
            }
            let statuses: String = (request.statuses().iter())
                .map(|Status { of_type, no_library, no_symbol }| {
                    format!(" {of_type}, {no_library}, {no_symbol};")
                })
                .collect();
            ("lazy", format!("{statics}{support}::lazy_library! {{ {first};{statuses} }}"))
        }
    };
    let layout = if is_saved { "saved_layout" } else { "layout" };
    let module = format!("__{}_bindings", identifier(name));
    Ok(format!(
        "// Two sets of bindings in one module both have `left_out`, which is an error only where it is used.
#[allow(unused_imports, ambiguous_glob_reexports)]
pub use self::{module}::*;

// The names and shapes are the header's, and so is the safety contract.
#[allow(nonstandard_style, deprecated, missing_docs, unused, unsafe_code, unsafe_op_in_unsafe_fn, unnecessary_transmutes)]
#[allow(clashing_extern_declarations, clippy::all, clippy::pedantic, clippy::nursery, clippy::restriction)]
mod {module} {{
    use {support}::{{accessors, bit_fields, device_variable, enumeration, given_default, kernel, {layout} as layout, other_names, status, union_debug, zeroed_default}};
    use {support}::{{{mode}_failure as failure, {mode}_function as function, {mode}_variable as variable}};
    pub use {support}::field_types::*;
    {library}
    {for_wrappers}
    include!(concat!(env!(\"OUT_DIR\"), \"/{name}.items.rs\"));
}}
"
    ))
}
