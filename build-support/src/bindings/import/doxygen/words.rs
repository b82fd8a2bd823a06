//! One word of a comment: its names are marked for linking, its tags followed, and the rest escaped.

use super::Page;
use crate::bindings::model::NAME_MARK;

/// The HTML and DocBook that vendors write. Any other word in angle brackets is text, as in `vector<T>`.
const TAGS: &str = "a b br code colspec em entry h3 h4 i li ol p pre row small strong sub sup table tbody td tgroup th thead tr tt ul";

impl Page {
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
        // As in `(\p name`, where the command is no word of its own.
        if let Some(start) = ["\\p", "\\c", "@p"].iter().find_map(|command| word.strip_suffix(command)) {
            self.add_word(start);
            let text = self.text();
            return text.truncate(text.trim_end_matches(' ').len());
        }
        if word.contains("://") {
            return self.text().extend(["`", &word.replace('`', ""), "` "]);
        }
        let is_name = |c: char| c.is_ascii_alphanumeric() || c == '_';
        let (mut rest, mut follows_name) = (word, false);
        while let Some(first) = rest.chars().next() {
            // `::name` and `#name` are Doxygen's links.
            let linked = rest
                .strip_prefix("::")
                .or(rest.strip_prefix('#'))
                .filter(|name| !follows_name && name.starts_with(is_name));
            let from = linked.unwrap_or(rest);
            let (name, after) = from.split_at(from.find(|c| !is_name(c)).unwrap_or(from.len()));
            if !name.is_empty() {
                let is_camel_case =
                    || name.starts_with(char::is_lowercase) && name.contains(char::is_uppercase);
                let is_marked = linked.is_some()
                    || name.contains('_')
                    || is_camel_case()
                    || name.strip_prefix("CU").is_some_and(|rest| rest.contains(char::is_lowercase));
                let mark = if is_marked { NAME_MARK } else { "" };
                self.text().extend([mark, name, mark]);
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
                text.extend(is_markup.then_some('\\').into_iter().chain([first]));
                rest = &rest[first.len_utf8()..];
                follows_name &= first == ':';
            }
        }
        let text = self.text();
        text.extend((!text.ends_with([' ', '\n']) && !text.is_empty()).then_some(' '));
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
