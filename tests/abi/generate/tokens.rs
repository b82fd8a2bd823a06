//! Splits preprocessed C into token trees.

use std::iter::Peekable;
use std::str::Chars;

#[derive(Clone, Debug, PartialEq)]
pub enum Token {
    Word(String),
    Literal,
    Mark(char),
    /// The opening bracket, and what it encloses.
    Group(char, Vec<Token>),
}

impl Token {
    pub fn word(&self) -> Option<&str> {
        if let Self::Word(word) = self { Some(word) } else { None }
    }
}

/// Attributes are left out.
pub fn tokenize(text: &str) -> Vec<Token> {
    until_closed(&mut text.chars().peekable())
}

fn until_closed(text: &mut Peekable<Chars>) -> Vec<Token> {
    let mut tokens: Vec<Token> = vec![];
    while let Some(first) = text.next() {
        let token = match first {
            ')' | ']' | '}' => break,
            '(' | '[' | '{' => Token::Group(first, until_closed(text)),
            '"' | '\'' => {
                while let Some(next) = text.next().filter(|next| *next != first) {
                    if next == '\\' {
                        text.next();
                    }
                }
                Token::Literal
            }
            _ if first.is_alphanumeric() || first == '_' => {
                let rest = std::iter::from_fn(|| text.next_if(|next| next.is_alphanumeric() || *next == '_'));
                let word: String = [first].into_iter().chain(rest).collect();
                if first.is_ascii_digit() { Token::Literal } else { Token::Word(word) }
            }
            _ if first.is_whitespace() => continue,
            _ => Token::Mark(first),
        };
        let is_attribute = |word| ["__attribute__", "_Alignas", "__asm__"].contains(&word);
        if matches!(token, Token::Group('(', _))
            && tokens.last().and_then(Token::word).is_some_and(is_attribute)
        {
            tokens.pop();
        } else {
            tokens.push(token);
        }
    }
    tokens
}

pub fn split(tokens: &[Token], at: char) -> impl Iterator<Item = &[Token]> {
    tokens.split(move |token| *token == Token::Mark(at)).filter(|part| !part.is_empty())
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
