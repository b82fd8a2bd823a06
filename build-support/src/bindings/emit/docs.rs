//! Documentation as source: one attribute for each item, with its names linked.

use super::Module;
use crate::bindings::model::NAME_MARK;

/// Whole lines, to stand above an item. A `///` for each line of a long text would be a token for macros to match.
pub fn docs(text: &str, indentation: &str) -> String {
    match text {
        "" => String::new(),
        _ if text.contains('\n') => format!("{indentation}#[doc = r#\"{}\"#]\n", text.replace("\"#", "\" #")),
        _ => format!("{indentation}/// {text}\n"),
    }
}

impl Module<'_> {
    /// Makes each marked name a link if these bindings or upstream ones have it, and plain code otherwise.
    pub(super) fn link_names(&mut self) {
        let mut linked = String::with_capacity(self.rust.len());
        for (index, part) in self.rust.split(NAME_MARK).enumerate() {
            let is_name = index % 2 == 1;
            match is_name.then(|| (self.names.kind(part), self.request.upstream(part))) {
                None => linked += part,
                Some((Some(_), _)) => linked.extend(["[`", part, "`]"]),
                Some((_, Some((path, _)))) => linked.extend(["[`", part, "`](", path, "::", part, ")"]),
                Some(_) => linked.extend(["`", part, "`"]),
            }
        }
        self.rust = linked;
    }
}
