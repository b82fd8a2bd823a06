//! Finds the comments that clang attaches to nothing: a macro's, and that of a function which a macro renames or which
//! is declared once for C and once for C++.

use super::clang::{Cursor, Place};
use super::doxygen;
use cuda_hip_toolkit::files;
use std::collections::BTreeMap;
use std::path::PathBuf;

/// No comment is further than this many bytes from its declaration.
const REACH: usize = 1000;

#[derive(Default)]
pub struct Comments {
    bytes: BTreeMap<PathBuf, Vec<u8>>,
    lines: BTreeMap<PathBuf, Vec<String>>,
}

impl Comments {
    /// As Markdown.
    pub fn of_function(&mut self, function: Cursor) -> String {
        match function.comment() {
            // clang joins the comment to a heading above it, after which nothing is read.
            attached if attached.is_empty() || attached.contains("group") => Some(self.at(&function.place()))
                .filter(|text| !text.is_empty())
                .unwrap_or_else(|| doxygen::markdown_of_raw(&attached)),
            attached => doxygen::markdown_of_raw(&attached),
        }
    }

    /// The comment that ends on the line above `place`, as Markdown. A preprocessor's output has lost it.
    pub fn above(&mut self, place: &Place) -> String {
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

    /// The comment of the declaration at `place`, as Markdown.
    pub fn at(&mut self, place: &Place) -> String {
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
