//! The input of `Kernels`: a device source, as one pass of its compiler has preprocessed it.

use super::context::Context;

#[derive(Clone)]
pub struct Source {
    pub context: Context,
    /// The instances of templates that the build script names, each with C++ for its address.
    pub instances: Vec<(String, String)>,
    /// The instances that the source itself makes.
    pub own_instances: Vec<OwnInstance>,
    /// Whether to bind the functions that the host can call.
    pub binds_launchers: bool,
    /// Whether the compiler can give the host the address of a static variable.
    pub has_static_addresses: bool,
    /// The flags of clang's front end that change how types lie.
    pub layout_flags: Vec<String>,
}

/// A kernel template's instance, as its symbol tells it.
#[derive(Clone, Debug, Hash)]
pub struct OwnInstance {
    /// Such as `ops::sum<float, (unsigned int)256>`.
    pub name: String,
    /// Such as `(float*, int)`.
    pub parameters: String,
}
