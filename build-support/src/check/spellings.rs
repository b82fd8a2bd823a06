//! What only the text of a declaration tells, because the compiler forgets it: typedefs, and the names of parameters and members.

use super::compilation::Compilation;
use super::inventory::{Declaration, Inventory, Member, parameter_name};
use super::questions::{Question, Subject};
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
    declarations: HashMap<String, Vec<Vec<Part>>>,
    /// The plain names of the members of each struct or template.
    members: HashMap<String, Vec<String>>,
}

struct Part {
    name: Option<String>,
    words: Vec<String>,
}

fn owned_words(tokens: &[Token]) -> Vec<String> {
    words(tokens).into_iter().map(String::from).collect()
}

/// A name as it is compared with another.
fn plain(name: &str) -> String {
    name.trim_start_matches("r#").replace('_', "").to_lowercase()
}

impl Spellings {
    pub fn add_members(&mut self, record: &str, members: &[Member]) {
        let own = members.iter().filter(|member| !member.path.contains('.'));
        self.members.entry(record.into()).or_insert_with(|| own.map(|member| plain(&member.path)).collect());
    }

    /// Those of the type that the compiler calls `name`, such as `geo::Size<float>`.
    pub fn members_of(&self, name: &str) -> &[String] {
        let path = name.split('<').next().unwrap_or(name);
        self.members.get(path.rsplit(':').next().unwrap_or(path)).map_or(&[], Vec::as_slice)
    }

    pub fn add_alias(&mut self, name: &str, tokens: &[Token]) {
        self.aliases.insert(name.into(), owned_words(tokens));
    }

    pub fn add_declaration(&mut self, name: &str, parts: &[Vec<Token>]) {
        let part = |tokens: &Vec<Token>| Part {
            name: parameter_name(tokens).map(String::from),
            words: owned_words(tokens),
        };
        self.declarations.entry(name.into()).or_default().push(parts.iter().map(part).collect());
    }

    pub fn has(&self, name: &str) -> bool {
        self.declarations.contains_key(name)
    }

    /// The words, and all that their typedefs lead to.
    fn behind<'a>(&'a self, words: &'a [String]) -> BTreeSet<&'a String> {
        let (mut found, mut waiting) = (BTreeSet::new(), Vec::from_iter(words));
        while let Some(word) = waiting.pop() {
            if found.insert(word) {
                waiting.extend(self.aliases.get(word).into_iter().flatten());
            }
        }
        found
    }

    fn is_handle(&self, words: &[String]) -> bool {
        let mut typedefs = self.behind(words).into_iter().filter(|word| self.aliases.contains_key(*word));
        typedefs.any(|name| {
            name != "ptrdiff_t" && HANDLE_WORDS.iter().any(|word| name.to_lowercase().contains(word))
        })
    }

    fn with_parts(&self, name: &str, count: usize) -> impl Iterator<Item = &Vec<Part>> {
        self.declarations.get(name).into_iter().flatten().filter(move |parts| parts.len() == count)
    }

    /// A fault for each of Rust's names that C++ has in another place, unless some declaration has none so.
    pub fn misplaced_names(&self, function: &str, in_rust: &[String]) -> Vec<String> {
        let faults = |parts: &Vec<Part>| -> Vec<_> {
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

impl Inventory {
    /// As `Answer::handles` has them.
    pub fn handles(&self, name: &str, subject: &Subject) -> u64 {
        let (spellings, own) = (&self.spellings, [name.to_owned()]);
        let all_if = |is_handle| if is_handle { u64::MAX } else { 0 };
        match subject {
            // A literal or a cast has no typedef to go by.
            Subject::Value | Subject::Expression => u64::MAX,
            Subject::Other => all_if(spellings.is_handle(&own)),
            Subject::Field(field) => {
                let members = spellings.behind(&own).into_iter().flat_map(|record| {
                    match self.declarations.get(record) {
                        Some(Declaration::Type(members)) => &members[..],
                        _ => &[],
                    }
                });
                let mut named = members.filter(|member| member.path.rsplit('.').next() == Some(field));
                all_if(named.any(|member| spellings.is_handle(&member.words)))
            }
            Subject::Linked { parameter_names, .. } => {
                let bits = |parts: &Vec<Part>| match &parts[..] {
                    [only] => all_if(spellings.is_handle(&only.words)),
                    _ => parts
                        .iter()
                        .take(64)
                        .rev()
                        .fold(0, |bits, part| bits << 1 | u64::from(spellings.is_handle(&part.words))),
                };
                spellings
                    .with_parts(name, parameter_names.len() + 1)
                    .map(bits)
                    .fold(0, |all, bits| all | bits)
            }
        }
    }
}

impl Compilation {
    pub fn note_spelling(&mut self, number: usize, question: &Question) {
        let (name, inventory) = (self.name_in(question), &self.inventory);
        let Ok(answer) = &mut self.answers.by_question[number] else { return };
        // A macro may have led to a function of another name.
        let name = answer.symbol.as_deref().filter(|symbol| inventory.spellings.has(symbol)).unwrap_or(name);
        answer.handles = inventory.handles(name, &question.subject);
        let Subject::Linked { parameter_names, .. } = &question.subject else {
            // Generated bindings reach an inline function through a wrapper, and not by its symbol.
            answer.symbol.take_if(|_| answer.is_inline && question.is_function);
            return;
        };
        answer.objections.extend(inventory.spellings.misplaced_names(name, parameter_names));
        let is_declared_plainly = matches!(inventory.declarations.get(name), Some(Declaration::Function(function)) if function.has_plain_declaration);
        if inventory.is_on_device(name) {
            answer.objections.push(": it is on the device in C++, where the host cannot reach it".into());
        } else if answer.is_inline && !is_declared_plainly {
            answer.objections.push(": it is inline in C++, so no library need have its symbol".into());
        }
    }
}
