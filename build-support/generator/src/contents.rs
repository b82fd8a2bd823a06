//! Finished bindings, as the emitter makes them and as they are saved.

use crate::names::Names;
use crate::parameters::Expectation;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Contents {
    /// The items, in the macros of `cuda-hip-support`.
    pub rust: String,
    pub names: Names,
    /// The package's own headers and sources, each with its checksum.
    pub sources: Vec<(String, String)>,
    /// The kernels and the variables in device memory. The Rust of a source's finds their symbols here, by index.
    pub kernels: Vec<Expectation>,
    /// The file names of a sibling's libraries.
    pub libraries: Vec<String>,
    /// The headers that those libraries' exports have added, as an `#include` would name them.
    pub headers: Vec<String>,
    /// C or C++ functions that call the header's inline ones. In C, `WRAPPER_MARK` ends each name.
    pub wrappers: String,
    /// The symbols that the wrappers may call and that Rust has under other names, each with that name.
    pub renamed: Vec<(String, String)>,
    /// The architectures that sources were read for.
    pub architectures: Vec<String>,
    /// The C++ that is compiled after each source.
    pub epilogues: Vec<String>,
    /// The bytes of a compiled module, in Base64. Such contents have no Rust.
    pub module: String,
}
