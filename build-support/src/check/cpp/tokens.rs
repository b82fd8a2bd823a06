//! Splits preprocessed C or C++ into token trees.

use std::iter::Peekable;
use std::str::Chars;

#[derive(Clone, Debug, PartialEq)]
pub enum Token {
    Word(String),
    Literal(String),
    Mark(char),
    /// The opening bracket, and what it encloses.
    Group(char, Vec<Token>),
}

impl Token {
    pub fn word(&self) -> Option<&str> {
        if let Self::Word(word) = self { Some(word) } else { None }
    }
}

/// The words that say where a function runs or a variable lives. Only the first two are within the host's reach.
pub const SPACES: [&str; 6] =
    ["__host__", "__global__", "__device__", "__constant__", "__shared__", "__managed__"];

/// Exception specifications and attributes are left out, but one that names a space becomes its word in [`SPACES`].
pub fn tokenize(text: &str) -> Vec<Token> {
    let (mut text, mut tokens) = (text.chars().peekable(), vec![]);
    // A bracket may close what a file that is not among the text has opened.
    while text.peek().is_some() {
        tokens.extend(until_closed(&mut text));
    }
    tokens
}

fn until_closed(text: &mut Peekable<Chars>) -> Vec<Token> {
    let mut tokens: Vec<Token> = vec![];
    while let Some(first) = text.next() {
        let mut spelling = String::from(first);
        let token = match first {
            ')' | ']' | '}' => break,
            '(' | '[' | '{' => Token::Group(first, until_closed(text)),
            '"' | '\'' => {
                while let Some(next) = text.next().filter(|next| *next != first && *next != '\n') {
                    spelling.extend([next].into_iter().chain(text.next_if(|_| next == '\\')));
                }
                Token::Literal(spelling + &String::from(first))
            }
            _ if first.is_alphanumeric() || first == '_' => {
                let is_number = first.is_ascii_digit();
                let goes_on = |c: &char| c.is_alphanumeric() || *c == '_' || (is_number && ".'".contains(*c));
                spelling.extend(std::iter::from_fn(|| text.next_if(goes_on)));
                if is_number { Token::Literal(spelling) } else { Token::Word(spelling) }
            }
            _ if first.is_whitespace() => continue,
            _ => Token::Mark(first),
        };
        let is_attribute = |word| {
            ["__attribute__", "__declspec", "_Alignas", "alignas", "__asm__", "asm", "throw", "noexcept"]
                .contains(&word)
        };
        match &token {
            Token::Group('(', _) if tokens.last().and_then(Token::word).is_some_and(is_attribute) => {
                tokens.pop();
                let named = words(std::slice::from_ref(&token))
                    .into_iter()
                    .map(|word| format!("__{}__", word.trim_matches('_')));
                tokens.extend(named.filter(|word| SPACES.contains(&word.as_str())).map(Token::Word));
            }
            Token::Group('[', inner) if matches!(inner[..], [Token::Group('[', _)]) => {}
            _ => tokens.push(token),
        }
    }
    tokens
}

pub fn split(tokens: &[Token], at: char) -> impl Iterator<Item = &[Token]> {
    tokens.split(move |token| *token == Token::Mark(at)).filter(|part| !part.is_empty())
}

/// What stands before the first `mark`.
pub fn before(tokens: &[Token], mark: char) -> &[Token] {
    tokens.split(|token| *token == Token::Mark(mark)).next().unwrap_or_default()
}

/// Every word, at any depth.
pub fn words(tokens: &[Token]) -> Vec<&str> {
    tokens
        .iter()
        .flat_map(|token| {
            if let Token::Group(_, inner) = token { words(inner) } else { Vec::from_iter(token.word()) }
        })
        .collect()
}

/// The same of text, in strings and comments too.
pub fn words_in(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty())
}

/// The tokens as source again.
pub fn source(tokens: &[Token]) -> String {
    let spell = |token: &Token| match token {
        Token::Word(text) | Token::Literal(text) => format!(" {text} "),
        Token::Mark(mark) => mark.to_string(),
        Token::Group('(', inner) => format!("({})", source(inner)),
        Token::Group('[', inner) => format!("[{}]", source(inner)),
        Token::Group(_, inner) => format!("{{{}}}", source(inner)),
    };
    tokens.iter().map(spell).collect()
}
