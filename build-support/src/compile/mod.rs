//! The work of `Kernels` apart from bindings: the compilers' commands, their cache, and the tables in what they make.

mod architectures;
mod arguments;
pub mod artifact;
pub mod build;
mod cache;
pub mod command_line;
pub mod compiler;
pub mod epilogue;
mod failures;
pub mod hipcc;
mod host;
mod inputs;
pub mod jobs;
mod named;
pub mod nvcc;
mod objects;
pub mod pass;
pub mod passes;
mod private_symbols;
pub mod refusals;
pub mod settings;
pub mod snapshots;
pub mod step;
pub mod steps;
mod system_headers;
pub mod tables;
pub mod vendors;
