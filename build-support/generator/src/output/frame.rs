//! The file that a crate includes. It has all that differs between builds, so one set of items serves every link mode, every
//! name of the -sys crate and every folder that sources are compiled in.

use crate::contents::Contents;
use crate::input::Status;
use crate::names::as_identifier;
use cuda_hip_toolkit::libraries::Lazy;
use cuda_hip_toolkit::{Result, cargo};
use std::path::PathBuf;

/// How the functions' symbols are reached.
#[derive(Clone, Debug, Default)]
pub enum Loading {
    /// Plain `extern` blocks, and no `load_error`.
    #[default]
    Plain,
    /// The same, but from an archive that the build script has made.
    Archived,
    Linked,
    /// A symbol is sought in each of these in turn.
    Lazy(Vec<Lazy>),
}

/// How the crate reaches `cuda-hip-support`.
pub enum Support {
    Dependency,
    /// Through a -sys crate, which the items know by its own name, and the crate's manifest perhaps by another.
    SysCrate {
        own_name: &'static str,
        renamed_to: Option<String>,
    },
}

/// A symbol that compiled wrappers call, which the crate must define as a jump to a lazily bound function.
pub struct Forward {
    pub symbol: String,
    pub function: String,
}

pub struct Frame {
    pub support: Support,
    pub loading: Loading,
    pub statuses: Vec<Status>,
    pub forwards: Vec<Forward>,
}

impl Frame {
    /// For the bindings of sources.
    pub fn archived(support: Support) -> Self {
        Self { support, loading: Loading::Archived, statuses: vec![], forwards: vec![] }
    }

    pub(super) fn text(&self, name: &str, contents: &Contents) -> Result<String> {
        let (support, alias) = match &self.support {
            Support::Dependency => ("::cuda_hip_support".into(), String::new()),
            Support::SysCrate { own_name, renamed_to: None } => {
                (format!("::{own_name}::__support"), String::new())
            }
            Support::SysCrate { own_name, renamed_to: Some(other) } => {
                (format!("::{other}::__support"), format!("use ::{other} as {own_name};"))
            }
        };
        let (mode, library) = match &self.loading {
            Loading::Plain | Loading::Archived => ("linked", String::new()),
            Loading::Linked => ("linked", "__support::linked_library!();".into()),
            Loading::Lazy(libraries) => ("lazy", self.lazy_library(libraries)?),
        };
        let functions = if matches!(self.loading, Loading::Archived) { "archived" } else { mode };
        let forward = |Forward { symbol, function }: &Forward| {
            format!("__support::forward!({symbol:?} => {function});\n")
        };
        let forwards: String = self.forwards.iter().map(forward).collect();
        let symbols: String =
            contents.kernels.iter().map(|kernel| format!("c{:?}, ", kernel.symbol)).collect();
        let architectures = contents.architectures.join(", ");
        let module = format!("__{}_bindings", as_identifier(name));
        Ok(format!(
            "// Two sets of bindings in one module both have `left_out`, which is an error only where it is used.
#[allow(unused_imports, ambiguous_glob_reexports)]
pub use self::{module}::*;

// The names and shapes are the header's, and so is the safety contract.
#[allow(nonstandard_style, deprecated, missing_docs, unused, unsafe_code, unsafe_op_in_unsafe_fn, unnecessary_transmutes)]
#[allow(clashing_extern_declarations, clippy::all, clippy::pedantic, clippy::nursery, clippy::restriction)]
mod {module} {{
    use {support} as __support;
    use __support::{{accessors, bit_fields, device_variable, enumeration, family, given_default, kernel, layout, other_names, shared_arguments, status, union_debug, zeroed_default}};
    use __support::{{{mode}_failure as failure, {functions}_function as function, {mode}_variable as variable}};
    pub use {support}::field_types::*;
    {alias}
    {library}
    {forwards}
    const __SYMBOLS: &[&::core::ffi::CStr] = &[{symbols}];
    const __ARCHITECTURES: &str = {architectures:?};
    include!(concat!(env!(\"OUT_DIR\"), \"/{name}.items.rs\"));
}}
"
        ))
    }

    fn lazy_library(&self, libraries: &[Lazy]) -> Result<String> {
        // Each library names the next, so the last is defined first.
        let (mut statics, mut first) = (String::new(), String::new());
        for (index, Lazy { candidates, companions, is_system }) in libraries.iter().enumerate().rev() {
            let (candidates, companions) = (literals(candidates)?, literals(companions)?);
            let own = format!("__support::Library::new(&[{candidates}], &[{companions}], {is_system})");
            if first.is_empty() {
                first = own;
            } else {
                statics += &format!("static __NEXT_{index}: __support::Library = {first};\n");
                first = format!("{own}.before(&__NEXT_{index})");
            }
        }
        let status = |Status { of_type, no_library, no_symbol }: &Status| {
            format!(" {of_type}, {no_library}, {no_symbol};")
        };
        let statuses: String = self.statuses.iter().map(status).collect();
        Ok(format!("{statics}__support::lazy_library! {{ {first};{statuses} }}"))
    }
}

fn literals(paths: &[PathBuf]) -> Result<String> {
    paths.iter().map(|path| Ok(format!("c{:?}, ", cargo::text(path)?))).collect()
}
