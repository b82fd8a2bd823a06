//! Documentation as source: one attribute for each item, with its names linked.

use super::module::Module;
use crate::model::{Docs, NAME_MARK};

/// Whole lines, to stand above an item. Its name in C++ is an alias, which rustdoc searches and `Check` asks about.
pub fn docs(Docs { text, cpp_name }: &Docs, indentation: &str) -> String {
    let alias = cpp_name.as_ref().filter(|name| !name.contains(['"', '\'']));
    markdown(text, indentation)
        + &alias.map_or(String::new(), |name| format!("{indentation}#[doc(alias = {name:?})]\n"))
}

/// rustc refuses a lone carriage return in documentation, and the marks that change the direction of text.
fn is_refused(character: char) -> bool {
    matches!(character, '\r' | '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// A long text is one attribute, because a `///` for each line would be a token for macros to match.
pub fn markdown(text: &str, indentation: &str) -> String {
    let text = if text.is_ascii() && !text.contains('\r') { text } else { &text.replace(is_refused, "") };
    // rustc resolves every link in every build, and most are in the last sections, which hover text can do without.
    let (text, rest) =
        text.split_at(text.find("\n\n# Returns").or(text.find("\n\n# See also")).unwrap_or(text.len()));
    let literal = |text: &str| format!("r#\"{}\"#", text.replace("\"#", "\" #"));
    let always = match text {
        "" => String::new(),
        _ if text.contains('\n') => format!("{indentation}#[doc = {}]\n", literal(text)),
        _ => format!("{indentation}/// {text}\n"),
    };
    if rest.is_empty() {
        always
    } else {
        format!("{always}{indentation}#[cfg_attr(doc, doc = {})]\n", literal(rest))
    }
}

impl Module<'_> {
    /// Makes each marked name a link if these bindings or upstream ones have it, and plain code otherwise.
    pub(super) fn link_names(&mut self) {
        let mut linked = String::with_capacity(self.contents.rust.len());
        for (index, part) in self.contents.rust.split(NAME_MARK).enumerate() {
            let is_name = index % 2 == 1;
            match is_name.then(|| (self.contents.names.kind(part), self.context.upstream.find(part))) {
                None => linked += part,
                Some((Some(_), _)) => linked = linked + "[`" + part + "`]",
                Some((_, Some((path, _)))) => linked += &format!("[`{part}`]({path}::{part})"),
                Some(_) => linked = linked + "`" + part + "`",
            }
        }
        self.contents.rust = linked;
    }
}
