//! What only the text of a declaration tells, because the compiler forgets it: typedefs, and the names of parameters and members.

use super::tokens::{Token, words};
use std::collections::{BTreeSet, HashMap};

/// An integer's typedef is a handle if its name has one of these, as `CUdeviceptr` and `cudaTextureObject_t` do. Nothing
/// else in C++ tells a handle from a count.
const HANDLE_WORDS: [&str; 5] = ["ptr", "pointer", "address", "handle", "object"];

#[derive(Default)]
pub struct Spellings {
    /// The words that each typedef is made of.
    aliases: HashMap<String, Vec<String>>,
    /// Every declaration of a name: a variable's one part, or a function's result and parameters.
    declarations: HashMap<String, Vec<Vec<Declarator>>>,
    /// The plain names of the members of each struct or template.
    members: HashMap<String, Vec<String>>,
}

/// A variable, or a function's result or parameter.
pub struct Declarator {
    name: Option<String>,
    pub words: Vec<String>,
}

fn owned_words(tokens: &[Token]) -> Vec<String> {
    words(tokens).into_iter().map(String::from).collect()
}

/// A name as it is compared with another.
fn plain(name: &str) -> String {
    name.trim_start_matches("r#").replace('_', "").to_lowercase()
}

impl Spellings {
    pub fn add_members<'a>(&mut self, record: &str, paths: impl Iterator<Item = &'a str>) {
        let own = paths.filter(|path| !path.contains('.'));
        self.members.entry(record.into()).or_insert_with(|| own.map(plain).collect());
    }

    /// Those of the type that the compiler calls `name`, such as `geo::Size<float>`.
    pub fn members_of(&self, name: &str) -> &[String] {
        let path = name.split('<').next().unwrap_or(name);
        self.members.get(path.rsplit(':').next().unwrap_or(path)).map_or(&[], Vec::as_slice)
    }

    pub fn add_alias(&mut self, name: &str, tokens: &[Token]) {
        self.aliases.insert(name.into(), owned_words(tokens));
    }

    /// `name_in` finds the name in a part's tokens.
    pub fn add_declaration(
        &mut self,
        name: &str,
        parts: &[Vec<Token>],
        name_in: fn(&[Token]) -> Option<&str>,
    ) {
        let part = |tokens: &Vec<Token>| Declarator {
            name: name_in(tokens).map(String::from),
            words: owned_words(tokens),
        };
        self.declarations.entry(name.into()).or_default().push(parts.iter().map(part).collect());
    }

    pub fn has(&self, name: &str) -> bool {
        self.declarations.contains_key(name)
    }

    /// The words, and all that their typedefs lead to.
    pub fn behind<'a>(&'a self, words: &'a [String]) -> BTreeSet<&'a String> {
        let (mut found, mut waiting) = (BTreeSet::new(), Vec::from_iter(words));
        while let Some(word) = waiting.pop() {
            if found.insert(word) {
                waiting.extend(self.aliases.get(word).into_iter().flatten());
            }
        }
        found
    }

    pub fn is_handle(&self, words: &[String]) -> bool {
        let mut typedefs = self.behind(words).into_iter().filter(|word| self.aliases.contains_key(*word));
        typedefs.any(|name| {
            name != "ptrdiff_t" && HANDLE_WORDS.iter().any(|word| name.to_lowercase().contains(word))
        })
    }

    pub fn with_parts(&self, name: &str, count: usize) -> impl Iterator<Item = &Vec<Declarator>> {
        self.declarations.get(name).into_iter().flatten().filter(move |parts| parts.len() == count)
    }

    /// A fault for each of Rust's names that C++ has in another place, unless some declaration has none so.
    pub fn misplaced_names(&self, function: &str, in_rust: &[String]) -> Vec<String> {
        let faults = |parts: &Vec<Declarator>| -> Vec<_> {
            let in_cpp: Vec<_> = parts[1..].iter().map(|part| part.name.as_deref().map(plain)).collect();
            let moved = in_rust.iter().enumerate().filter(|(at, name)| in_cpp[*at] != Some(plain(name)));
            let fault = |(at, name): (usize, &String)| {
                let other = in_cpp.iter().position(|own| *own == Some(plain(name)))?;
                Some(format!(
                    ", parameter {}: `{name}` in Rust, which is parameter {} in C++",
                    at + 1,
                    other + 1
                ))
            };
            moved.filter_map(fault).collect()
        };
        let named = self
            .with_parts(function, in_rust.len() + 1)
            .filter(|parts| parts[1..].iter().any(|part| part.name.is_some()));
        named.map(faults).min_by_key(Vec::len).unwrap_or_default()
    }
}
