//! Whose file each declaration is in.

use super::clang::Cursor;
use crate::bindings::request::{Origin, Request};
use std::cell::RefCell;
use std::collections::{BTreeSet, HashMap};
use std::ffi::OsString;
use std::path::{Path, PathBuf};

pub struct Origins<'a> {
    request: &'a Request<'a>,
    by_file: RefCell<HashMap<OsString, Origin>>,
}

impl<'a> Origins<'a> {
    pub fn new(request: &'a Request<'a>) -> Self {
        Self { request, by_file: RefCell::default() }
    }

    pub fn of(&self, declaration: Cursor) -> Origin {
        let place =
            if self.request.reads_source() { declaration.presumed_place() } else { declaration.place() };
        let mut by_file = self.by_file.borrow_mut();
        *by_file
            .entry(place.file.into())
            .or_insert_with_key(|file| self.of_file(file.as_ref(), declaration.is_in_system_header()))
    }

    pub fn of_file(&self, file: &Path, is_system_header: bool) -> Origin {
        match self.request.origin(file, is_system_header) {
            // A compiler may reach its headers by way of `bin/..` or a link, and `<command-line>` is no file at all.
            Origin::Users | Origin::System if self.request.reads_source() => file
                .canonicalize()
                .map_or(Origin::System, |real| self.request.origin(&real, is_system_header)),
            other => other,
        }
    }

    /// The user's own files that declare something.
    pub fn users_files(&self) -> BTreeSet<PathBuf> {
        let by_file = self.by_file.borrow();
        by_file.iter().filter(|(_, origin)| **origin == Origin::Users).map(|(file, _)| file.into()).collect()
    }
}
