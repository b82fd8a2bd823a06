//! The comments of a source's declarations, which its preprocessor's output has lost.

use crate::import::clang::{Cursor, Place};
use crate::import::comments::Comments;
use crate::import::doxygen;
use crate::import::paths::enclosing;
use cuda_hip_toolkit::files;
use std::collections::BTreeMap;
use std::path::PathBuf;

#[derive(Default)]
pub struct SourceComments {
    lines: BTreeMap<PathBuf, Vec<String>>,
}

impl Comments for SourceComments {
    fn of_macro(&mut self, place: &Place) -> String {
        self.at(place)
    }

    fn of_function(&mut self, function: Cursor) -> String {
        self.of_value(function)
    }

    fn of_value(&mut self, value: Cursor) -> String {
        let place = value.presumed_place();
        // The comment of a line that has a whole struct is the struct's.
        let shares_its_line = enclosing(value).is_some_and(|outer| {
            (outer.is_record() || outer.is_enum()) && outer.presumed_place().line == place.line
        });
        if shares_its_line { String::new() } else { self.at(&place) }
    }
}

impl SourceComments {
    fn at(&mut self, place: &Place) -> String {
        let lines = self.lines.entry(place.file.clone()).or_insert_with_key(|file| {
            files::read(file).unwrap_or_default().lines().map(|line| line.trim().to_owned()).collect()
        });
        let Some((own, before)) = lines.get(..place.line).and_then(<[_]>::split_last) else {
            return String::new();
        };
        let comment = above(before).or_else(|| trailing(own).map(String::from));
        comment.map_or(String::new(), |comment| doxygen::markdown_of_raw(&comment))
    }
}

/// The comment that ends on the last of these lines, or before a `template` there.
fn above(mut before: &[String]) -> Option<String> {
    if let [rest @ .., last] = before
        && last.starts_with("template")
        && last.ends_with('>')
    {
        before = rest;
    }
    let start = match before.last()? {
        last if last.ends_with("*/") => before.iter().rposition(|line| line.contains("/*"))?,
        _ => before.iter().rposition(|line| !line.starts_with("//")).map_or(0, |code| code + 1),
    };
    Some(before[start..].join("\n")).filter(|comment| comment.starts_with('/'))
}

/// The comment that ends a line. In a line with a string, its marks may be text.
fn trailing(line: &str) -> Option<&str> {
    let start = line.find("//").or(line.rfind("/*").filter(|_| line.ends_with("*/")))?;
    (!line[..start].contains('"')).then(|| &line[start..])
}
