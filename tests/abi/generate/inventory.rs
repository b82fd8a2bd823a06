//! Lists what a header declares, from the output of the host's preprocessor. It shares no code with bindgen.

use super::tokens::{Token, split, tokenize, words};
use std::collections::{BTreeMap, BTreeSet};

pub enum Declaration {
    /// With its members, if this name is the one that defines a struct or union.
    Type(Vec<Member>),
    Enumerator,
    Function(Function),
}

pub struct Function {
    pub parameters: usize,
    pub is_inline: bool,
    /// The structs and unions that it takes or returns by value.
    pub by_value: Vec<String>,
}

#[derive(Clone)]
pub struct Member {
    /// From the outermost struct inwards.
    pub path: Vec<Step>,
    pub is_bit_field: bool,
}

#[derive(Clone)]
pub struct Step {
    pub name: String,
    pub is_in_anonymous: bool,
    /// The path goes on through the first element of this array.
    pub is_indexed: bool,
}

#[derive(Default)]
pub struct Inventory {
    /// Of the API and of the other toolkit headers that it includes.
    pub declarations: BTreeMap<String, Declaration>,
    /// The names that the API's own files declare or define.
    pub own: BTreeSet<String>,
    pub macros: BTreeSet<String>,
    pub nested_tags: BTreeSet<String>,
    records: BTreeSet<String>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Origin {
    Own,
    Toolkit,
    System,
}

/// Stands in the token stream where the file changes.
const ORIGINS: [(Origin, char); 2] = [(Origin::Own, '@'), (Origin::Toolkit, '`')];

impl Inventory {
    /// Reads the output of `-E -dD`.
    pub fn scan(preprocessed: &str, origin_of: &dyn Fn(&str) -> Origin) -> Self {
        let mut inventory = Self::default();
        let (mut origin, mut code, mut depth) = (Origin::System, String::new(), 0);
        for line in preprocessed.lines() {
            if let Some(marker) = line.strip_prefix("# ") {
                origin = origin_of(marker.split('"').nth(1).unwrap_or_default());
                code.extend(
                    ORIGINS.iter().filter(|(known, _)| *known == origin && depth == 0).map(|(_, mark)| mark),
                );
            } else if let Some(definition) = line.strip_prefix("#define ") {
                let name = definition.split(' ').next().unwrap_or_default();
                if origin == Origin::Own && !name.contains('(') {
                    inventory.macros.insert(name.into());
                }
            } else if origin != Origin::System && !line.trim_start().starts_with('#') {
                depth +=
                    line.matches(['{', '(']).count() as isize - line.matches(['}', ')']).count() as isize;
                code += line;
                code.push('\n');
            }
        }
        let mut statement = vec![];
        for token in tokenize(&code) {
            let is_body =
                matches!((&token, statement.last()), (Token::Group('{', _), Some(Token::Group('(', _))));
            if let Some((marked, _)) = ORIGINS.iter().find(|(_, mark)| token == Token::Mark(*mark)) {
                origin = *marked;
            } else if is_body || token == Token::Mark(';') {
                inventory.statement(&std::mem::take(&mut statement), origin == Origin::Own);
            } else {
                statement.push(token);
            }
        }
        inventory
    }

    fn declare(&mut self, name: &str, declaration: Declaration, is_own: bool) {
        let adds_nothing = matches!(&declaration, Declaration::Type(members) if members.is_empty());
        if !(adds_nothing && self.declarations.contains_key(name)) {
            self.declarations.insert(name.into(), declaration);
        }
        self.own.extend(is_own.then(|| name.into()));
    }

    fn statement(&mut self, tokens: &[Token], is_own: bool) {
        let has = |word| tokens.iter().any(|token| token.word() == Some(word));
        let definition = definition(tokens);
        let mut members = vec![];
        if let Some(Definition { keyword, tag, body, .. }) = definition {
            if keyword == "enum" {
                for enumerator in split(body, ',').filter_map(|entry| entry[0].word()) {
                    self.declare(enumerator, Declaration::Enumerator, is_own);
                }
            } else {
                members = members_of(body, &[], false);
                self.records.extend(tag.map(String::from));
                self.nested_tags.extend(
                    split(body, ';').filter_map(|member| Some(self::definition(member)?.tag?.into())),
                );
            }
            if let Some(tag) = tag {
                self.declare(tag, Declaration::Type(std::mem::take(&mut members)), is_own);
            }
        } else {
            // A struct that is only named, as behind a handle.
            for pair in tokens.windows(2).filter(|pair| pair[0].word() == Some("struct")) {
                pair[1]
                    .word()
                    .into_iter()
                    .for_each(|tag| self.declare(tag, Declaration::Type(vec![]), false));
            }
        }

        if has("typedef") {
            let is_record =
                definition.is_some_and(|found| found.keyword != "enum") || self.by_value(tokens).is_some();
            for declarator in split(definition.map_or(tokens, |found| found.after), ',') {
                let Some(name) = declared_name(declarator) else { continue };
                let is_plain = declarator.iter().all(|token| token.word().is_some());
                self.records.extend((is_record && is_plain).then(|| name.into()));
                self.declare(
                    name,
                    Declaration::Type(if is_plain { members.clone() } else { vec![] }),
                    is_own,
                );
            }
        } else if let [returns @ .., Token::Word(name), Token::Group('(', parameters)] = tokens {
            let parameters: Vec<_> = split(parameters, ',')
                .filter(|parameter| *parameter != [Token::Word("void".into())])
                .collect();
            let by_value =
                parameters.iter().chain([&returns]).filter_map(|tokens| self.by_value(tokens)).collect();
            let function = Function { parameters: parameters.len(), is_inline: has("static"), by_value };
            self.declare(name, Declaration::Function(function), is_own);
        }
    }

    fn by_value(&self, tokens: &[Token]) -> Option<String> {
        let is_direct = tokens.iter().all(|token| token.word().is_some());
        tokens
            .iter()
            .filter_map(Token::word)
            .find(|word| is_direct && self.records.contains(*word))
            .map(String::from)
    }
}

#[derive(Clone, Copy)]
struct Definition<'a> {
    keyword: &'a str,
    tag: Option<&'a str>,
    body: &'a [Token],
    after: &'a [Token],
}

/// `struct tag { body } after`, or the same of a union or enum.
fn definition(tokens: &[Token]) -> Option<Definition<'_>> {
    let start = tokens.iter().position(|token| matches!(token.word(), Some("struct" | "union" | "enum")))?;
    match &tokens[start..] {
        [Token::Word(keyword), Token::Word(tag), Token::Group('{', body), after @ ..] => {
            Some(Definition { keyword, tag: Some(tag), body, after })
        }
        [Token::Word(keyword), Token::Group('{', body), after @ ..] => {
            Some(Definition { keyword, tag: None, body, after })
        }
        _ => None,
    }
}

/// `x` in `int x[2]`, `int x : 1` and `void (*x)(int)`.
fn declared_name(declarator: &[Token]) -> Option<&str> {
    let mut name = None;
    for token in declarator {
        match token {
            Token::Word(word) => name = Some(word.as_str()),
            Token::Group('(', inner) if inner.first() == Some(&Token::Mark('*')) => {
                return words(inner).pop();
            }
            Token::Mark('*') => {}
            _ => break,
        }
    }
    name
}

fn members_of(body: &[Token], outer: &[Step], is_in_anonymous: bool) -> Vec<Member> {
    let mut members = vec![];
    for statement in split(body, ';') {
        let nested = definition(statement);
        let inner = nested.filter(|found| found.keyword != "enum").map_or(&[][..], |found| found.body);
        let declarators = nested.map_or(statement, |found| found.after);
        if declarators.is_empty() {
            members.extend(members_of(inner, outer, true));
        }
        for declarator in split(declarators, ',') {
            let Some(name) = declared_name(declarator) else { continue };
            let path =
                |is_indexed| [outer, &[Step { name: name.into(), is_in_anonymous, is_indexed }]].concat();
            members.push(Member { path: path(false), is_bit_field: declarator.contains(&Token::Mark(':')) });
            if !declarator.contains(&Token::Mark('*')) {
                members.extend(members_of(
                    inner,
                    &path(matches!(declarator.last(), Some(Token::Group('[', _)))),
                    false,
                ));
            }
        }
    }
    members
}
