//! The comments of a source's declarations, which its preprocessor's output has lost.

use crate::import::clang::{Cursor, Place};
use crate::import::comments::Comments;
use crate::import::doxygen;
use cuda_hip_toolkit::files;
use std::collections::BTreeMap;
use std::path::PathBuf;

#[derive(Default)]
pub struct SourceComments {
    lines: BTreeMap<PathBuf, Vec<String>>,
}

impl Comments for SourceComments {
    fn of_macro(&mut self, _: &Place) -> String {
        String::new()
    }

    fn of_function(&mut self, function: Cursor) -> String {
        self.of_value(function)
    }

    /// The comment that ends on the line above it.
    fn of_value(&mut self, value: Cursor) -> String {
        let place = value.presumed_place();
        let lines = self.lines.entry(place.file.clone()).or_insert_with_key(|file| {
            files::read(file).unwrap_or_default().lines().map(|line| line.trim().to_owned()).collect()
        });
        let mut before = lines.get(..place.line.saturating_sub(1)).unwrap_or_default();
        if let [rest @ .., last] = before
            && last.starts_with("template")
            && last.ends_with('>')
        {
            before = rest;
        }
        let start = match before.last() {
            Some(last) if last.ends_with("*/") => before.iter().rposition(|line| line.contains("/*")),
            _ => Some(before.iter().rposition(|line| !line.starts_with("//")).map_or(0, |code| code + 1)),
        };
        let comment = before[start.unwrap_or(before.len())..].join("\n");
        if comment.starts_with('/') { doxygen::markdown_of_raw(&comment) } else { String::new() }
    }
}
