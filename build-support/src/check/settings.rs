//! What a `Check` has been told.

use super::cpp::vendor_header::VendorHeader;
use crate::cpp_settings::CppSettings;
use std::ffi::OsString;
use std::path::PathBuf;

#[derive(Clone, Debug, Default)]
pub struct Settings {
    pub cpp: CppSettings,
    pub headers: Vec<PathBuf>,
    pub flags: Vec<OsString>,
    /// Each file, with its module's path.
    pub rust: Vec<(PathBuf, String)>,
    pub authorship: Authorship,
    pub is_exact: bool,
    pub skips: Vec<(String, String)>,
    /// Each Rust type that `same_type` names, with its type in C++.
    pub pairs: Vec<(String, String)>,
    /// The C++ for each constant that `Bindings::constant` has named.
    pub constants: Vec<(String, String)>,
    pub vendor_header: Option<VendorHeader>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Authorship {
    #[default]
    HandWritten,
    Generated,
}
