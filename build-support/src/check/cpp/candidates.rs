//! The ways in which C++ may spell the name in a question.

use super::compilation::{Compilation, Role};
use super::inventory::{Declaration, Inventory};
use super::question::{Question, Subject};
use super::tokens::words_in;

impl Compilation {
    /// The name that C++ is asked about. A declaration with a `link_name` may be called anything in Rust.
    pub fn name_in<'a>(&self, question: &'a Question) -> &'a str {
        let is_declared = |name: &str| self.inventory.spellings.has(name);
        match &question.subject {
            Subject::Linked { symbol, .. } if !is_declared(&question.root) && is_declared(symbol) => symbol,
            _ => &question.root,
        }
    }

    /// The lines to try for a question, last first, or `None` if it is not for this compilation.
    pub fn candidates(&self, question: &Question) -> Option<Vec<String>> {
        let (root, module) = (self.name_in(question), &question.module);
        let target = self.expansion(root);
        let declaration = self.inventory.declarations.get(target);
        let is_asked = match self.role {
            Role::Usual => !question.is_per_thread,
            Role::PerThread => question.is_per_thread,
            Role::Data => !question.is_function,
        };
        let keyword = self.inventory.keywords.get(root);
        let is_type = keyword.is_some() || matches!(declaration, Some(Declaration::Type(_)));
        if !is_asked || (question.is_optional && !is_type) {
            return None;
        }
        if matches!(question.subject, Subject::Expression) {
            return Some(question.forms.clone());
        }
        // GCC takes a hundredth of a second over each unknown name, to suggest another. It escapes one that is not ASCII.
        let is_known = |text: &str| words_in(text).all(|word| self.words.contains(word) || !word.is_ascii());
        let mut forms = question.forms.clone();
        forms.retain(|form| !form.starts_with("CUDA_HIP_") || is_known(form));
        if let Some(Declaration::Function(function)) =
            declaration.filter(|_| question.is_function && !forms.is_empty())
        {
            // The compiler accepts the cast only if one of the overloads has exactly that type.
            let cast = format!("CUDA_HIP_ADDRESS(@, static_cast<{}>(&$))", function.prototype);
            forms.insert(if self.inventory.overloaded.contains(target) { 0 } else { forms.len() }, cast);
        }
        let mut names = self.inventory.paths_of(root);
        names.sort_by_key(|name| name.strip_suffix(root) != Some(module));
        if names.is_empty() {
            names = self.inventory.bindgen_spellings(module, root);
            // The scan lists no macro, and a macro would be what a constant's own name means.
            names.insert(
                if matches!(question.subject, Subject::Value) { 0 } else { names.len() },
                root.into(),
            );
        }
        names.retain(|name| is_known(name));
        // A function or a variable hides a type of its name, as `stat` does.
        let line = |name: &String, form: &String| match keyword.filter(|_| self.inventory.spellings.has(root))
        {
            Some(keyword) if !form.contains("&$") && !matches!(question.subject, Subject::Value) => {
                form.replace('$', &format!("std::remove_cv_t<{keyword} {name}>"))
            }
            _ => form.replace('$', name),
        };
        let lines = names.iter().flat_map(|name| forms.iter().map(move |form| line(name, form)));
        Some(lines.rev().collect())
    }
}

impl Inventory {
    /// The name in each namespace that declares it.
    fn paths_of(&self, name: &str) -> Vec<String> {
        self.namespaces
            .get(name)
            .into_iter()
            .flatten()
            .map(|namespace| format!("{namespace}{name}"))
            .collect()
    }

    /// bindgen joins a name to its namespaces, its records and its enum with `_`, or makes a module of the enum.
    fn bindgen_spellings(&self, module: &str, name: &str) -> Vec<String> {
        let is_type = |name: &str| matches!(self.declarations.get(name), Some(Declaration::Type(_)));
        let mut paths = vec![];
        if let Some(owner) = module.rsplit("::").nth(1) {
            let owners =
                if is_type(owner) { self.paths_of(owner) } else { self.bindgen_spellings("", owner) };
            paths.extend(
                owners
                    .into_iter()
                    .map(|owner| if name == "Type" { owner } else { format!("{owner}::{name}") }),
            );
        }
        let starts = [0].into_iter().chain(name.match_indices('_').map(|(at, _)| at + 1));
        for (namespaces, rest) in starts.map(|start| name.split_at(start)) {
            let ends = rest.match_indices('_').map(|(at, _)| at).rev().filter(|end| is_type(&rest[..*end]));
            for (outer, inner) in
                [(rest, "")].into_iter().chain(ends.map(|end| (&rest[..end], &rest[end + 1..])))
            {
                let mut found = self.paths_of(outer);
                found.retain(|path| path[..path.len() - outer.len()].replace("::", "_") == namespaces);
                for path in found {
                    match inner {
                        "" => paths.push(path),
                        _ => paths.extend(
                            self.nested_spellings(inner).iter().map(|inner| format!("{path}::{inner}")),
                        ),
                    }
                }
            }
        }
        paths
    }

    fn nested_spellings(&self, name: &str) -> Vec<String> {
        let splits = name.match_indices('_').map(|(at, _)| (&name[..at], &name[at + 1..]));
        let mut paths = vec![];
        for (outer, inner) in splits.filter(|(outer, _)| self.nested_types.contains(*outer)) {
            paths.extend(self.nested_spellings(inner).iter().map(|inner| format!("{outer}::{inner}")));
        }
        paths.insert(if self.nested_types.contains(name) { 0 } else { paths.len() }, name.into());
        paths
    }
}
