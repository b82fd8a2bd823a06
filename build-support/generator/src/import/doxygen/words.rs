//! One word of a comment: its names are marked for linking, its tags followed, and the rest escaped.

use super::page::Page;
use crate::model::NAME_MARK;

/// The HTML and DocBook that vendors write. Any other word in angle brackets is text, as in `vector<T>`.
const TAGS: &str = "a b br code colspec em entry h3 h4 i li ol p pre row small strong sub sup table tbody td tgroup th thead tr tt ul";

/// The name that `text` starts with, and the rest.
fn split_name(text: &str) -> (&str, &str) {
    let end = text.bytes().position(|byte| !byte.is_ascii_alphanumeric() && byte != b'_');
    text.split_at(end.unwrap_or(text.len()))
}

/// Whether a word is spelt as no English one is: `with_underscore`, `camelCase` or `CUname`.
fn looks_like_code(name: &str) -> bool {
    let has = |is_wanted: fn(&u8) -> bool| name.as_bytes().iter().any(is_wanted);
    match name.as_bytes() {
        bytes if bytes.contains(&b'_') => true,
        [b'a'..=b'z', ..] => has(u8::is_ascii_uppercase),
        [b'C', b'U', ..] => has(u8::is_ascii_lowercase),
        _ => false,
    }
}

impl Page {
    fn add_name(&mut self, name: &str, is_link: bool) {
        let text = self.text();
        if is_link || looks_like_code(name) {
            *text += NAME_MARK;
            *text += name;
            *text += NAME_MARK;
        } else {
            *text += name
        }
    }

    /// Punctuation that belongs to the word before.
    pub(super) fn attach(&mut self, rest: &str) {
        if !rest.is_empty() {
            let text = self.text();
            text.truncate(text.trim_end_matches(' ').len());
            self.add_word(rest);
        }
    }

    pub(super) fn add_word(&mut self, word: &str) {
        if self.is_in_tag {
            let after = word.split_once('>').map(|(_, after)| after);
            self.is_in_tag = after.is_none();
            return after.map_or((), |after| self.add_word(after));
        }
        // Most words are one name, and need none of the tests below.
        let is_link = matches!(word.as_bytes(), [b':', b':', ..]);
        let (name, after) = split_name(if is_link { &word[2..] } else { word });
        if !name.is_empty() && matches!(after.as_bytes(), [] | [b',']) {
            self.add_name(name, is_link);
            return self.text().push_str(if after.is_empty() { " " } else { ", " });
        }
        // As in `(\p name`, where the command is no word of its own.
        if let Some(start) = ["\\p", "\\c", "@p"].iter().find_map(|command| word.strip_suffix(command)) {
            self.add_word(start);
            let text = self.text();
            return text.truncate(text.trim_end_matches(' ').len());
        }
        if word.contains("://") {
            return self.text().extend(["`", &word.replace('`', ""), "` "]);
        }
        let (mut rest, mut follows_name) = (word, false);
        while let Some(first) = rest.chars().next() {
            // `::name` and `#name` are Doxygen's links.
            let linked = rest
                .strip_prefix("::")
                .or(rest.strip_prefix('#'))
                .filter(|name| !follows_name && !split_name(name).0.is_empty());
            let (name, after) = split_name(linked.unwrap_or(rest));
            if !name.is_empty() {
                self.add_name(name, linked.is_some());
                (rest, follows_name) = (after, true);
            } else if let Some(after) = self.add_tag(rest).or(rest.strip_prefix("\\n")) {
                rest = after;
            } else {
                let text = self.text();
                let is_markup = "\\`*[]<>#|~&!".contains(first)
                    || ("-+=".contains(first) && (text.is_empty() || text.ends_with('\n')))
                    || ("(:".contains(first) && text.ends_with(NAME_MARK))
                    // "1." or "1)" would start a list, inside which the next lines are badly indented.
                    || (".)".contains(first) && text.rsplit('\n').next().is_some_and(|line| line.parse::<u32>().is_ok()));
                if is_markup {
                    text.push('\\');
                }
                text.push(first);
                rest = &rest[first.len_utf8()..];
                follows_name &= first == ':';
            }
        }
        let text = self.text();
        if !matches!(text.as_bytes(), [] | [.., b' ' | b'\n']) {
            text.push(' ');
        }
    }

    /// Rows and items become those of a list. It returns what follows the tag.
    fn add_tag<'a>(&mut self, text: &'a str) -> Option<&'a str> {
        let (tag, after) = text.strip_prefix('<')?.split_once('>').unwrap_or((&text[1..], ""));
        let name = tag.trim_matches('/').to_lowercase();
        TAGS.split(' ').find(|known| *known == name)?;
        self.is_in_tag = !text.contains('>');
        match (name.as_str(), tag.starts_with('/')) {
            ("tr" | "row" | "li", false) => self.start(self.section, 1, "- "),
            ("td" | "th" | "entry", false) if !self.text().ends_with("- ") => self.text().push_str("\\| "),
            ("br", _) => self.text().push(' '),
            _ => {}
        }
        Some(after)
    }
}
