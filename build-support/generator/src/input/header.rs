//! The input of `Bindings`: a library's header or the user's, which libclang reads as C++.

use super::context::Context;
use super::includes::Includes;
use cuda_hip_toolkit::files;
use std::path::{Path, PathBuf};

pub struct Header {
    pub context: Context,
    pub includes: Includes,
}

impl Header {
    /// What starts the paths of a vendor's header and its kin, as `cudnn` does for `cudnn_ops.h`. `cuda` and `hip` would take in
    /// the whole toolkit.
    pub fn stem_of(header: &Path) -> Option<PathBuf> {
        let stem = files::name(header).split(['_', '-', '.']).next()?;
        (!["", "cuda", "hip"].contains(&stem)).then(|| header.with_file_name(stem))
    }
}
