//! Lists what a source declares, from the preprocessor's output. It shares no code with the generator.
//!
//! It only finds names and how to spell them. What they mean is always left to the compiler.

use super::records::{
    Definition, Member, data_members, declared_name, definition, members_of, named_tags, types_in,
};
use super::spellings::Spellings;
use super::tokens::{SPACES, Token, before, source, split, tokenize, words};
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

pub enum Declaration {
    /// A type, with the paths of its members if this name is the one that defines a struct or union.
    Type(Vec<Member>),
    Enumerator,
    Variable,
    Function(Function),
}

pub struct Function {
    pub parameters: usize,
    /// Whether any of its declarations is inline or static.
    pub is_inline: bool,
    /// Whether any of them is not, which in C gives it a symbol.
    pub has_plain_declaration: bool,
    is_on_device: bool,
    has_c_linkage: bool,
    /// Its type, which picks it out from among its overloads.
    pub prototype: String,
}

#[derive(Default)]
pub struct Inventory {
    /// Of the API and of the other headers that it includes, apart from the system's.
    pub declarations: BTreeMap<String, Declaration>,
    /// The names that the API's own files declare or define.
    pub own: BTreeSet<String>,
    pub macros: BTreeSet<String>,
    pub overloaded: BTreeSet<String>,
    /// The namespaces, such as `outer::inner::`, in which each name occurs.
    pub namespaces: BTreeMap<String, BTreeSet<String>>,
    pub files: BTreeSet<PathBuf>,
    /// The names of the types that are declared inside a struct or union.
    pub nested_types: BTreeSet<String>,
    /// The keyword of each struct, union or enum. It is needed where a function or a variable has the same name.
    pub keywords: BTreeMap<String, String>,
    pub spellings: Spellings,
    /// The names in declarations that the host cannot reach.
    on_device: BTreeSet<String>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Owner {
    Api,
    Other,
    System,
}

/// Stands in the token stream where the file changes.
const OWNERS: [(Owner, char); 2] = [(Owner::Api, '@'), (Owner::Other, '`')];

/// Where a statement stands.
#[derive(Clone, Default)]
struct Scope {
    namespace: String,
    has_c_linkage: bool,
}

impl Inventory {
    /// Reads the output of `-E`, with `-dD` if macros are wanted.
    pub fn scan(preprocessed: &str, owner_of: &dyn Fn(&Path) -> Owner) -> Self {
        let mut inventory = Self::default();
        let (mut owner, mut code) = (Owner::System, String::new());
        for line in preprocessed.lines() {
            if let Some(file) = marked_file(line) {
                let file = PathBuf::from(file.replace(r"\\", r"\"));
                owner = owner_of(&file);
                inventory.files.insert(file);
                code.extend(OWNERS.iter().filter(|(known, _)| *known == owner).map(|(_, mark)| mark));
            } else if let Some(definition) = line.strip_prefix("#define ") {
                let name = definition.split(' ').next().unwrap_or_default();
                if owner == Owner::Api && !name.contains('(') {
                    inventory.macros.insert(name.into());
                }
            } else if owner != Owner::System && !line.trim_start().starts_with('#') {
                code.extend([line, "\n"]);
            }
        }
        inventory.statements(tokenize(&code), &Scope::default(), &mut owner);
        inventory
    }

    pub fn is_on_device(&self, name: &str) -> bool {
        match self.declarations.get(name) {
            Some(Declaration::Function(function)) => function.is_on_device,
            _ => self.on_device.contains(name),
        }
    }

    fn statements(&mut self, tokens: Vec<Token>, scope: &Scope, owner: &mut Owner) {
        let mut statement: Vec<Token> = vec![];
        for token in tokens {
            let opens_namespace = || statement.iter().take(2).any(|token| token.word() == Some("namespace"));
            match token {
                Token::Group('{', inner) if matches!(statement[..], [Token::Word(_), Token::Literal(_)]) => {
                    let has_c_linkage = std::mem::take(&mut statement)[1] == Token::Literal("\"C\"".into());
                    self.statements(inner, &Scope { has_c_linkage, ..scope.clone() }, owner);
                }
                Token::Group('{', inner) if opens_namespace() => {
                    let names =
                        words(&statement).into_iter().filter(|word| !["inline", "namespace"].contains(word));
                    let namespace = names.fold(scope.namespace.clone(), |outer, name| outer + name + "::");
                    statement.clear();
                    if !namespace.starts_with("std::") && !namespace.starts_with('_') {
                        self.statements(inner, &Scope { namespace, ..scope.clone() }, owner);
                    }
                }
                Token::Group('{', _) if is_function(&statement) => {
                    self.statement(&std::mem::take(&mut statement), scope, *owner == Owner::Api);
                    without_owners(token, owner);
                }
                Token::Mark(';') => {
                    self.statement(&std::mem::take(&mut statement), scope, *owner == Owner::Api)
                }
                _ => statement.extend(without_owners(token, owner)),
            }
        }
    }

    fn declare(&mut self, name: &str, declaration: Declaration, scope: &Scope, is_own: bool) {
        self.namespaces.entry(name.into()).or_default().insert(scope.namespace.clone());
        if let Declaration::Type(members) = &declaration
            && !members.is_empty()
        {
            self.spellings.add_members(name, members.iter().map(|member| member.path.as_str()));
        }
        let is_better = match (self.declarations.get_mut(name), &declaration) {
            (Some(_), Declaration::Type(members)) => !members.is_empty(),
            (Some(Declaration::Function(old)), Declaration::Function(new))
                if old.prototype == new.prototype =>
            {
                old.is_inline |= new.is_inline;
                old.has_plain_declaration |= new.has_plain_declaration;
                old.has_c_linkage |= new.has_c_linkage;
                old.is_on_device &= new.is_on_device;
                false
            }
            (Some(Declaration::Function(old)), Declaration::Function(new)) => {
                self.overloaded.insert(name.into());
                (new.has_c_linkage, !new.is_inline) > (old.has_c_linkage, !old.is_inline)
            }
            _ => true,
        };
        if is_better {
            self.declarations.insert(name.into(), declaration);
        }
        self.own.extend(is_own.then(|| name.into()));
    }

    fn statement(&mut self, tokens: &[Token], scope: &Scope, is_own: bool) {
        let is_in =
            |spaces: &[&str]| tokens.iter().filter_map(Token::word).any(|word| spaces.contains(&word));
        let is_on_device = is_in(&SPACES[2..]) && !is_in(&SPACES[..2]);
        let is_space = |token: &&Token| token.word().is_some_and(|word| SPACES.contains(&word));
        let tokens = &Vec::from_iter(tokens.iter().filter(|token| !is_space(token)).cloned())[..];
        if is_on_device {
            self.on_device.extend(split(tokens, ',').filter_map(declared_name).map(String::from));
        }
        let has = |word| tokens.iter().any(|token| token.word() == Some(word));
        if has("template") {
            // The words `class` before the last are its parameters'.
            let head = tokens.iter().rposition(|token| matches!(token.word(), Some("struct" | "class")));
            if let Some(Definition { tag: Some(tag), body, .. }) = definition(&tokens[head.unwrap_or(0)..]) {
                self.spellings.add_members(tag, data_members(body).iter().map(|member| member.path.as_str()));
            }
            let called = tokens.windows(2).filter(|pair| matches!(pair[1], Token::Group('(', _)));
            return self.overloaded.extend(called.filter_map(|pair| pair[0].word()).map(String::from));
        }
        if let [Token::Word(using), Token::Word(name), Token::Mark('='), ..] = tokens
            && using == "using"
        {
            self.spellings.add_alias(name, &tokens[3..]);
            return self.declare(name, Declaration::Type(vec![]), scope, is_own);
        }
        let definition = definition(tokens);
        let mut members = vec![];
        if let Some(Definition { keyword, tag, body, .. }) = definition {
            if keyword != "enum" {
                members = members_of(body, "", false);
                self.nested_types.extend(types_in(body).into_iter().map(String::from));
            } else if !has("class") && !has("struct") {
                for enumerator in split(body, ',').filter_map(|entry| entry[0].word()) {
                    self.declare(enumerator, Declaration::Enumerator, scope, is_own);
                }
            }
            if let Some(tag) = tag {
                self.keywords.insert(tag.into(), keyword.into());
                self.spellings.add_members(tag, data_members(body).iter().map(|member| member.path.as_str()));
                self.declare(tag, Declaration::Type(std::mem::take(&mut members)), scope, is_own);
            }
        }
        // A struct that is only named, as behind a handle.
        for tag in named_tags(tokens) {
            if !self.declarations.contains_key(tag) {
                self.declare(tag, Declaration::Type(vec![]), scope, false);
            }
        }

        if has("typedef") {
            let first = definition.map_or(before(tokens, ','), |_| &[]);
            let specifiers =
                Vec::from_iter(first.iter().filter(|token| token.word() != declared_name(first)).cloned());
            for declarator in split(definition.map_or(tokens, |found| found.after), ',') {
                let Some(name) = declared_name(declarator) else { continue };
                let tag = definition.and_then(|found| found.tag).map(|tag| Token::Word(tag.into()));
                self.spellings.add_alias(name, &[&specifiers, tag.as_slice(), declarator].concat());
                let is_plain = declarator.iter().all(|token| token.word().is_some());
                self.declare(
                    name,
                    Declaration::Type(if is_plain { members.clone() } else { vec![] }),
                    scope,
                    is_own,
                );
            }
        } else if let Some((name, function, parts)) = function(tokens, scope) {
            self.spellings.add_declaration(name, &parts, parameter_name);
            self.declare(name, Declaration::Function(Function { is_on_device, ..function }), scope, is_own);
        } else if let Some(name) = declared_name(before(definition.map_or(tokens, |found| found.after), '='))
        {
            self.spellings.add_declaration(name, &[before(tokens, '=').into()], parameter_name);
            if has("extern") || has("const") || has("constexpr") {
                self.declare(name, Declaration::Variable, scope, is_own);
            }
        }
    }
}

/// The file that the preprocessor's output goes on in, if this line says so.
fn marked_file(line: &str) -> Option<&str> {
    line.split('"').nth(1).filter(|_| line.starts_with("# ") || line.starts_with("#line "))
}

/// Takes the marks of [`OWNERS`] out of a token, and follows them.
fn without_owners(token: Token, owner: &mut Owner) -> Option<Token> {
    if let Token::Group(bracket, inner) = token {
        return Some(Token::Group(
            bracket,
            inner.into_iter().filter_map(|token| without_owners(token, owner)).collect(),
        ));
    }
    let Some((marked, _)) = OWNERS.iter().find(|(_, mark)| token == Token::Mark(*mark)) else {
        return Some(token);
    };
    *owner = *marked;
    None
}

/// Whether braces after these tokens are a function's body.
fn is_function(statement: &[Token]) -> bool {
    let is_operator = statement.iter().any(|token| token.word() == Some("operator"));
    let has_parameters = |tokens: &[Token]| tokens.iter().any(|token| matches!(token, Token::Group('(', _)));
    let is_template = statement.first().and_then(Token::word) == Some("template");
    is_operator || has_parameters(if is_template { statement } else { before(statement, '=') })
}

/// Its name, what is known of it, and the tokens of its result and of each parameter.
fn function<'a>(tokens: &'a [Token], scope: &Scope) -> Option<(&'a str, Function, Vec<Vec<Token>>)> {
    const SPECIFIERS: [&str; 7] =
        ["extern", "static", "inline", "__inline", "__inline__", "constexpr", "__extension__"];
    let arrow = tokens.windows(2).position(|pair| pair == [Token::Mark('-'), Token::Mark('>')]);
    let (tokens, trailing) = arrow.map_or((tokens, None), |at| (&tokens[..at], Some(&tokens[at + 2..])));
    let tokens = tokens.strip_suffix(&[Token::Word("noexcept".into())]).unwrap_or(tokens);
    let [start @ .., Token::Word(name), Token::Group('(', parameters)] = tokens else { return None };
    let is_member = start.last().is_none_or(|last| [Token::Mark(':'), Token::Mark('~')].contains(last));
    if is_member || start.iter().any(|token| *token == Token::Mark('=') || token.word() == Some("operator")) {
        return None;
    }
    let is_result = |token: &&Token| {
        !matches!(token, Token::Literal(_)) && token.word().is_none_or(|word| !SPECIFIERS.contains(&word))
    };
    let result: Vec<_> = trailing.unwrap_or(start).iter().filter(is_result).cloned().collect();
    let is_void = |parameter: &&[Token]| *parameter == [Token::Word("void".into())];
    let parameters: Vec<_> = split_parameters(parameters)
        .into_iter()
        .map(|part| before(part, '='))
        .filter(|part| !is_void(part))
        .collect();
    // Two declarations of one function may name its parameters differently.
    let unnamed = |parameter: &&[Token]| {
        let name = parameter_name(parameter);
        let mut tokens = parameter.to_vec();
        if let Some(at) = tokens.iter().rposition(|token| name.is_some() && token.word() == name) {
            tokens.remove(at);
        }
        source(&tokens)
    };
    let is_inline = words(start).iter().any(|word| SPECIFIERS[1..6].contains(word));
    let function = Function {
        parameters: parameters.len(),
        is_inline,
        has_plain_declaration: !is_inline,
        is_on_device: false,
        has_c_linkage: scope.has_c_linkage || start.contains(&Token::Literal("\"C\"".into())),
        prototype: format!(
            "{}(*)({})",
            source(&result),
            Vec::from_iter(parameters.iter().map(unnamed)).join(",")
        ),
    };
    Some((name, function, [result].into_iter().chain(parameters.into_iter().map(Vec::from)).collect()))
}

/// At the commas that are outside a template's arguments.
fn split_parameters(tokens: &[Token]) -> Vec<&[Token]> {
    let (mut depth, mut is_in_default) = (0, false);
    let parts = tokens.split(|token| {
        match token {
            Token::Mark('=') => is_in_default = true,
            Token::Mark('<') if !is_in_default => depth += 1,
            Token::Mark('>') if !is_in_default => depth -= 1,
            Token::Mark(',') if depth == 0 => is_in_default = false,
            _ => {}
        }
        *token == Token::Mark(',') && depth == 0
    });
    parts.filter(|part| !part.is_empty()).collect()
}

/// A parameter's name is its last word, if a type stands before that.
fn parameter_name(parameter: &[Token]) -> Option<&str> {
    const QUALIFIERS: [&str; 8] =
        ["const", "volatile", "struct", "union", "enum", "class", "__restrict__", "__restrict"];
    const TYPES: [&str; 8] = ["int", "char", "short", "long", "double", "unsigned", "signed", "__int128"];
    if parameter.iter().any(|token| matches!(token, Token::Group('(', _))) {
        return declared_name(parameter);
    }
    let end = parameter.iter().position(|token| matches!(token, Token::Group(..))).unwrap_or(parameter.len());
    let [start @ .., Token::Word(name)] = &parameter[..end] else { return None };
    let has_type = start.iter().filter_map(Token::word).any(|word| !QUALIFIERS.contains(&word));
    let is_name =
        !QUALIFIERS.iter().chain(&TYPES).any(|word| word == name) && start.last() != Some(&Token::Mark(':'));
    (has_type && is_name).then_some(name)
}

#[cfg(test)]
#[path = "inventory_tests.rs"]
mod tests;
