//! The comments of declarations and macros, as Markdown.
//!
//! clang attaches none to a macro, to a function that a macro renames or that is declared once for C and once for C++, or to
//! anything in a preprocessor's output. Those are sought in the files.

use super::clang::{Cursor, Place};
use super::doxygen;
use std::collections::BTreeMap;
use std::path::PathBuf;

/// No comment is further than this many bytes from its declaration.
const REACH: usize = 1000;

pub trait Comments {
    fn of_macro(&mut self, place: &Place) -> String;
    fn of_function(&mut self, function: Cursor) -> String;
    /// Of any other declaration.
    fn of_value(&mut self, value: Cursor) -> String;
}

#[derive(Default)]
pub struct HeaderComments {
    bytes: BTreeMap<PathBuf, Vec<u8>>,
}

impl Comments for HeaderComments {
    fn of_macro(&mut self, place: &Place) -> String {
        self.at(place)
    }

    fn of_value(&mut self, value: Cursor) -> String {
        doxygen::markdown_of_raw(&value.comment())
    }

    fn of_function(&mut self, function: Cursor) -> String {
        match function.comment() {
            // clang joins the comment to a heading above it, after which nothing is read.
            attached if attached.is_empty() || attached.contains("group") => Some(self.at(&function.place()))
                .filter(|text| !text.is_empty())
                .unwrap_or_else(|| doxygen::markdown_of_raw(&attached)),
            attached => doxygen::markdown_of_raw(&attached),
        }
    }
}

impl HeaderComments {
    /// The comment of the declaration at `place`.
    fn at(&mut self, place: &Place) -> String {
        let file = (self.bytes.entry(place.file.clone()))
            .or_insert_with_key(|file| std::fs::read(file).unwrap_or_default());
        let Some((before, after)) = file.split_at_checked(place.offset) else { return String::new() };
        let comment = trailing(after).or_else(|| leading(before, after));
        comment.map_or(String::new(), |comment| doxygen::markdown_of_raw(&String::from_utf8_lossy(comment)))
    }
}

fn find(text: &[u8], wanted: &[u8]) -> Option<usize> {
    text.windows(wanted.len()).position(|found| found == wanted)
}

/// `/**< … */` or `///< …`, starting on the declaration's line.
fn trailing(after: &[u8]) -> Option<&[u8]> {
    let line = after.split(|byte| *byte == b'\n').next()?;
    let start = find(line, b"/**<").or(find(line, b"/*!<"));
    let block = start.and_then(|start| Some(&after[start..start + find(&after[start..], b"*/")?]));
    block.or_else(|| Some(&line[find(line, b"///<")?..]))
}

fn leading<'a>(before: &'a [u8], after: &[u8]) -> Option<&'a [u8]> {
    let near = before.len().saturating_sub(REACH);
    let end = near + before[near..].windows(2).rposition(|found| found == b"*/")?;
    let name = after.split(|byte| !byte.is_ascii_alphanumeric() && *byte != b'_').next()?;
    let (gap, name) = (String::from_utf8_lossy(&before[end..]), String::from_utf8_lossy(name));
    // Between the two may be conditions, and the same function's other declaration.
    let (earlier_lines, _) = gap.rsplit_once('\n').unwrap_or_default();
    let is_anothers = earlier_lines.contains("#define")
        || gap.split_once([';', '}']).is_some_and(|(first, _)| !first.contains(&format!("{name}(")));
    let start =
        (0..end).rfind(|at| before[*at] == b'/' && before[*at + 1] == b'*').filter(|_| !is_anothers)?;
    // A plain comment counts only if it stands directly above, and a row of stars is a banner.
    let is_above = gap.matches('\n').count() == 1;
    Some(&before[start..end]).filter(|comment| match comment {
        [_, _, b'*' | b'!', next, ..] => !b"<*".contains(next),
        _ => is_above && before[..start].last().is_none_or(|byte| *byte == b'\n'),
    })
}
