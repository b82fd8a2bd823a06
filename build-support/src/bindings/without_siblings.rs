//! Takes the place of `binaries.rs`, `renames.rs` and `wrappers.rs` in the builds of the -sys crates, which need neither a C compiler
//! nor a reader of object files.

use super::request::Request;
use super::saved::Contents;
use cuda_hip_toolkit::{Result, bail};
use std::path::Path;

pub fn exports(_: &Path) -> Result<Vec<String>> {
    Ok(vec![])
}

pub fn needed_by(_: &Path) -> Result<Vec<String>> {
    Ok(vec![])
}

pub fn renamed(_: &str) -> Result<Option<String>> {
    Ok(None)
}

pub fn compile_wrappers(_: &Request, _: &str, _: &Contents) -> Result<String> {
    bail!("inline functions need the feature `siblings` of cuda-hip-build, which is among its default ones")
}
