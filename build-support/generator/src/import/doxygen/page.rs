//! The sections of a comment, and the commands that fill them.

/// Commands that begin a comment about a file or a group, not about the item that follows.
const ABOUT_SOMETHING_ELSE: [&str; 5] = ["file", "defgroup", "addtogroup", "name", "mainpage"];
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Section {
    #[default]
    Description,
    Deprecation,
    Parameters,
    Results,
    Notes,
    SeeAlso,
}

/// What each [`Section`] starts with.
const HEADINGS: [&str; 6] = [
    "",
    "**Deprecated.** ",
    "# Parameters\n\n",
    "# Returns\n\n",
    "# Notes\n\nThe vendor's manual adds its standard notes, which the header only names: ",
    "# See also\n\n",
];

#[derive(Default)]
pub struct Page {
    sections: [String; 6],
    pub section: Section,
    is_deprecated: bool,
    is_in_code: bool,
    /// Among the attributes of a tag.
    pub is_in_tag: bool,
    /// The indentation of the outermost list that is open.
    list: Option<usize>,
}

fn command(word: &str) -> Option<(&str, &str)> {
    let [b'\\' | b'@', ..] = word.as_bytes() else { return None };
    let rest = &word[1..];
    let end = rest.find(|c: char| !c.is_ascii_alphabetic() && !"_{}".contains(c)).unwrap_or(rest.len());
    (end > 0).then(|| rest.split_at(end))
}

/// `comment` is without its marks.
pub fn markdown(comment: &str) -> String {
    let mut page = Page::default();
    for line in comment.trim_start_matches(['<', '!', '*']).lines() {
        let first = command(line.trim_ascii_start());
        if first.is_some_and(|(name, _)| ABOUT_SOMETHING_ELSE.contains(&name)) {
            break;
        }
        page.add_line(line);
    }
    if page.is_in_code {
        page.add_line("\\endcode");
    }
    let is_there = |index: &usize| {
        !page.sections[*index].trim().is_empty()
            || (*index == Section::Deprecation as usize && page.is_deprecated)
    };
    let section =
        |index: usize| format!("{}{}", HEADINGS[index], page.sections[index].trim()).trim_end().to_owned();
    (0..HEADINGS.len()).filter(is_there).map(section).collect::<Vec<_>>().join("\n\n")
}

/// The same, of a comment that still has its marks.
pub fn markdown_of_raw(comment: &str) -> String {
    let without_mark = |line| match str::trim_start(line) {
        marked if marked.starts_with(['/', '*']) => {
            marked.trim_start_matches('/').trim_start_matches('*').trim_start_matches('!')
        }
        _ => line,
    };
    let unclosed = comment.strip_suffix("*/").map_or(comment, |inside| inside.trim_end_matches('*'));
    markdown(&unclosed.lines().map(without_mark).collect::<Vec<_>>().join("\n"))
}

impl Page {
    pub fn text(&mut self) -> &mut String {
        &mut self.sections[self.section as usize]
    }

    /// Goes on in `section`, after that many line breaks.
    pub fn start(&mut self, section: Section, breaks: usize, prefix: &str) {
        self.section = section;
        let text = self.text();
        let had = text.len() - text.trim_end_matches('\n').len();
        text.truncate(text.trim_end().len());
        *text += "\n\n".split_at(breaks.max(had).min(2)).0;
        *text += prefix;
    }

    fn add_line(&mut self, line: &str) {
        if self.is_in_code {
            let end = ["\\endcode", "@endcode", "\\endverbatim", "@endverbatim"]
                .iter()
                .find_map(|end| line.split_once(end));
            let code = end.map_or(line, |(code, _)| code).trim_end().replace("```", "'''");
            self.text().extend([code.as_str(), if code.is_empty() && end.is_some() { "" } else { "\n" }]);
            self.is_in_code = end.is_none();
            return self.text().extend(end.map(|_| "```\n\n"));
        }
        // A comparison such as `x <a` looks like the start of a tag, and must not swallow more than its line.
        self.is_in_tag = false;
        let mut words = line.split_ascii_whitespace().peekable();
        if words.peek().is_none() {
            self.list = None;
            return self.start(Section::Description, 2, "");
        }
        if words.next_if(|word| matches!(word.as_bytes(), b"-" | b"-#" | b"*" | b"+")).is_some() {
            let indentation = line.len() - line.trim_start().len();
            let is_nested =
                indentation > *self.list.get_or_insert(indentation) || self.section == Section::Parameters;
            self.start(self.section, 1, if is_nested { "  - " } else { "- " });
        }
        while let Some(word) = words.next() {
            let Some((name, rest)) = command(word) else {
                self.add_word(word);
                continue;
            };
            match name {
                "brief" | "short" | "details" | "par" => self.start(Section::Description, 2, ""),
                "deprecated" => {
                    self.is_deprecated = true;
                    self.start(Section::Deprecation, 1, "");
                }
                "param" | "tparam" => {
                    let direction = if rest.is_empty() {
                        words.next_if(|word| word.starts_with('[')).unwrap_or("")
                    } else {
                        rest
                    };
                    let (name, direction) =
                        (words.next().unwrap_or("").replace('`', ""), direction.trim_matches(['[', ']']));
                    words.next_if(|word| ["-", ":"].contains(word));
                    let direction =
                        if direction.is_empty() { String::new() } else { format!(" ({direction})") };
                    self.start(
                        Section::Parameters,
                        1,
                        &format!("- `{}`{direction}: ", name.trim_end_matches([':', ','])),
                    );
                }
                "return" | "returns" | "result" => self.start(Section::Results, 2, ""),
                "retval" => self.start(Section::Results, 1, "- "),
                "sa" | "see" => self.start(Section::SeeAlso, 1, ""),
                "note" | "remark" | "remarks" => self.start(Section::Description, 2, "**Note:** "),
                "warning" | "attention" | "bug" => self.start(Section::Description, 2, "**Warning:** "),
                "code" | "verbatim" | "code{" => {
                    self.start(self.section, 2, "```text\n");
                    self.is_in_code = true;
                    return Some(line.split_once(word).unwrap_or_default().1)
                        .filter(|rest| !rest.trim().is_empty())
                        .map_or((), |rest| self.add_line(rest));
                }
                "p" | "c" | "a" => {
                    let word = words.next().unwrap_or("");
                    let code = word.trim_end_matches(['.', ',', ';', ':', ')']);
                    let code = if code.contains('(') && word[code.len()..].starts_with(')') {
                        &word[..=code.len()]
                    } else {
                        code
                    };
                    if code.is_empty() || code.contains(['`', '<']) || code.starts_with([':', '#']) {
                        self.add_word(word);
                    } else {
                        self.text().extend(["`", code, "`", &word[code.len()..], " "]);
                    }
                }
                // `\ref name(parameters) "label"`, of which the name is enough.
                "ref" => {
                    let mut target = words.next().unwrap_or("");
                    self.add_word(target.split('(').next().unwrap_or(""));
                    let mut is_open = target.contains('(');
                    while is_open && !target.contains(')') {
                        (target, is_open) = words.next().map_or(("", false), |word| (word, true));
                    }
                    if words.peek().is_some_and(|word| word.starts_with('"')) {
                        let mut quotes = 0;
                        let last = words.find(|word| {
                            quotes += word.matches('"').count();
                            quotes > 1
                        });
                        self.attach(last.and_then(|word| word.rsplit('"').next()).unwrap_or(""));
                    }
                }
                "link" => drop(words.next()),
                "ingroup" | "enum" | "struct" | "typedef" | "def" | "fn" | "cond" | "anchor" => return,
                "b" | "e" | "em" | "n" | "endlink" | "endcond" | "{" | "}" => self.attach(rest),
                _ if name.starts_with("note") => {
                    let notes = &mut self.sections[Section::Notes as usize];
                    notes.extend([
                        if notes.is_empty() { "" } else { ",\n" },
                        "`",
                        name["note".len()..].trim_start_matches('_'),
                        "`",
                    ]);
                }
                _ => self.add_word(&word[1..]),
            }
        }
        let text = self.text();
        text.truncate(text.trim_end_matches(' ').len());
        // A list's mark stays with the words that follow it.
        match text.as_bytes() {
            [.., b'\n'] => {}
            [.., b'|'] | [.., b'\n', b'-'] => text.push(' '),
            _ => text.push('\n'),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn page(comment: &str) -> String {
        markdown(comment).replace(crate::model::NAME_MARK, "^")
    }

    #[test]
    fn a_function_gets_its_sections_in_order() {
        let comment = " \\ingroup x\n \\brief Frees \\p ptr.\n\n From ::allocate():\n - one\n   - two\n\n \\param ptr - The\n memory\n \
                       @param[out] n size\n \\return\n #OK\n \\notefnerr\n \\note_sync\n \\deprecated Old.\n\n \
                       \\sa \\ref ::get(int*, T) \"get (C API)\", putIt";
        let expected = "Frees `ptr`.\n\nFrom ^allocate^\\():\n- one\n  - two\n\n**Deprecated.** Old.\n\n# Parameters\n\n- `ptr`: The\nmemory\n\
                        - `n` (out): size\n\n# Returns\n\n^OK^\n\n# Notes\n\nThe vendor's manual adds its standard notes, which the header \
                        only names: `fnerr`,\n`sync`\n\n# See also\n\n^get^, ^putIt^";
        assert_eq!(page(comment), expected);
    }

    #[test]
    fn a_comment_on_a_group_is_no_items() {
        assert_eq!(page(" \\defgroup G Title\n \\brief Of the group") + &page(" \\addtogroup G\n @{"), "");
        assert_eq!(page("CUDA's CUstream (\\p s)"), "CUDA's ^CUstream^ (s)");
        assert_eq!(page("< Size in bytes"), "Size in bytes");
    }

    #[test]
    fn markup_stays_text_and_code_is_no_test() {
        assert_eq!(
            page("a[i] *p <T> __x__\n=== https://example.com/a_b"),
            "a\\[i\\] \\*p \\<T\\> ^__x__^\n\\=== `https://example.com/a_b`"
        );
        assert_eq!(
            page("So:\n\n        indented\n \\code\n  f(*p);\n \\endcode"),
            "So:\n\nindented\n\n```text\n  f(*p);\n```"
        );
        assert_eq!(
            page(" <table class=\"x\">\n<tr><td><b>A</b></td>\n<td>B</td></tr>\n</table>"),
            "- A\n\\| B"
        );
    }
}
