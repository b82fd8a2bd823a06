//! Whose file each declaration is in.

use super::clang::Cursor;
use crate::bindings::request::{Origin, Request};
use std::cell::RefCell;
use std::collections::{BTreeSet, HashMap};
use std::ffi::OsString;
use std::path::PathBuf;

pub struct Origins<'a> {
    request: &'a Request<'a>,
    by_file: RefCell<HashMap<OsString, Origin>>,
}

impl<'a> Origins<'a> {
    pub fn new(request: &'a Request<'a>) -> Self {
        Self { request, by_file: RefCell::default() }
    }

    pub fn of(&self, declaration: Cursor) -> Origin {
        let mut by_file = self.by_file.borrow_mut();
        *by_file
            .entry(declaration.place().file.into())
            .or_insert_with_key(|file| self.request.origin(file.as_ref(), declaration.is_in_system_header()))
    }

    /// The user's own files that declare something.
    pub fn users_files(&self) -> BTreeSet<PathBuf> {
        let by_file = self.by_file.borrow();
        by_file.iter().filter(|(_, origin)| **origin == Origin::Users).map(|(file, _)| file.into()).collect()
    }
}
