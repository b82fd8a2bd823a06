//! Whose file each declaration is in.

use super::clang::{Cursor, Place};
use crate::input::{Context, Owner};
use std::cell::RefCell;
use std::collections::{BTreeSet, HashMap};
use std::ffi::OsString;
use std::path::{Path, PathBuf};

pub struct Owners<'a> {
    context: &'a Context,
    place_of: fn(Cursor) -> Place,
    owner_of: fn(&Context, &Path, bool) -> Owner,
    by_file: RefCell<HashMap<OsString, Owner>>,
}

impl<'a> Owners<'a> {
    pub fn in_headers(context: &'a Context) -> Self {
        Self {
            context,
            place_of: |cursor| cursor.place(),
            owner_of: Context::owner,
            by_file: RefCell::default(),
        }
    }

    /// In a preprocessor's output, the line markers name the files.
    pub fn in_preprocessed(context: &'a Context) -> Self {
        let owner_of =
            |context: &Context, file: &Path, is_system_header| match context.owner(file, is_system_header) {
                // `<command-line>` and `<built-in>` are no files.
                _ if file.to_string_lossy().starts_with('<') => Owner::System,
                // A compiler may reach its headers by way of `bin/..` or a link. After `#line`, the file need not exist.
                named @ (Owner::User | Owner::System) => {
                    file.canonicalize().map_or(named, |real| context.owner(&real, is_system_header))
                }
                other => other,
            };
        Self { place_of: |cursor| cursor.presumed_place(), owner_of, ..Self::in_headers(context) }
    }

    /// Where it was written.
    pub fn place(&self, declaration: Cursor) -> Place {
        (self.place_of)(declaration)
    }

    pub fn of(&self, declaration: Cursor) -> Owner {
        let mut by_file = self.by_file.borrow_mut();
        *by_file
            .entry(self.place(declaration).file.into())
            .or_insert_with_key(|file| self.of_file(file.as_ref(), declaration.is_in_system_header()))
    }

    pub fn of_file(&self, file: &Path, is_system_header: bool) -> Owner {
        (self.owner_of)(self.context, file, is_system_header)
    }

    /// The user's own files that declare something.
    pub fn users_files(&self) -> BTreeSet<PathBuf> {
        let by_file = self.by_file.borrow();
        by_file.iter().filter(|(_, owner)| **owner == Owner::User).map(|(file, _)| file.into()).collect()
    }
}
