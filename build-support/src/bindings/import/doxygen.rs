//! Reduces a Doxygen comment to its summary, as Markdown that rustdoc takes literally.

/// Commands that begin a comment about a file or a group, not about the item that follows.
const ABOUT_SOMETHING_ELSE: [&str; 5] = ["file", "defgroup", "addtogroup", "name", "mainpage"];
/// Commands that only style or link the next word.
const INLINE: [&str; 7] = ["p", "c", "e", "a", "b", "em", "ref"];

fn command(word: &str) -> Option<&str> {
    word.strip_prefix(['\\', '@'])
}

pub fn summary(comment: &str) -> String {
    // Nothing after the first paragraph that follows `\brief` is needed, and it can run to pages.
    let brief = comment.find("\\brief").or_else(|| comment.find("@brief"));
    let (before, text) = brief.map_or(("", comment), |at| (&comment[..at], &comment[at + "@brief".len()..]));
    if before.split_whitespace().filter_map(command).any(|name| ABOUT_SOMETHING_ELSE.contains(&name)) {
        return String::new();
    }
    let paragraph = text
        .trim_start_matches(['<', '!', '*'])
        .trim_start()
        .lines()
        .take_while(|line| !line.trim().is_empty());
    let mut words = vec![];
    for word in paragraph.flat_map(str::split_whitespace) {
        match command(word) {
            Some(name) if INLINE.contains(&name) => {}
            Some("deprecated") if words.is_empty() => words.push("Deprecated:".into()),
            Some(_) => break,
            None => words.push(escape(word, words.is_empty())),
        }
    }
    words.join(" ")
}

fn escape(word: &str, starts_line: bool) -> String {
    if word.contains("://") {
        return format!("`{}`", word.replace('`', ""));
    }
    let mut escaped = String::new();
    let mut previous = ' ';
    // A leading `::` is Doxygen's link.
    for c in word.trim_start_matches("::").replace("(::", "(").chars() {
        let is_markup = "\\`*[]<>#|~&".contains(c) || (c == '_' && !previous.is_alphanumeric());
        if is_markup || (starts_line && matches!(c, '-' | '+')) {
            escaped.push('\\');
        }
        escaped.push(c);
        previous = c;
    }
    escaped
}

/// The summary of a comment that still has its marks.
pub fn of_raw(comment: &str) -> String {
    let lines = comment
        .trim_end_matches("*/")
        .lines()
        .map(|line| line.trim_start().trim_start_matches(['/', '*', '!']));
    summary(&lines.collect::<Vec<_>>().join("\n"))
}

#[cfg(test)]
mod tests {
    use super::summary;

    #[test]
    fn keeps_the_summary_alone() {
        for (comment, expected) in [
            (" \\brief Frees \\p ptr\n from ::allocate\n\n Details.\n", "Frees ptr from allocate"),
            (" \\ingroup x\n \\brief   Compiles.\n \\param a the thing", "Compiles."),
            ("@brief Copies. @param [in] n", "Copies."),
            ("< Size in bytes", "Size in bytes"),
            (" \\defgroup G Title\n \\brief Of the group", ""),
            (" \\addtogroup G\n @{", ""),
        ] {
            assert_eq!(summary(comment), expected);
        }
    }

    #[test]
    fn markup_stays_text() {
        assert_eq!(summary("a[i] *p <T> __x__ a_b"), r"a\[i\] \*p \<T\> \_\_x_\_ a_b");
        assert_eq!(summary("- see https://example.com/a_b"), r"\- see `https://example.com/a_b`");
    }
}
