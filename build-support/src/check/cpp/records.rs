//! Finds the definitions of types among a statement's tokens, and the members in them.

use super::tokens::{Token, before, split, words};

#[derive(Clone)]
pub struct Member {
    /// From the outermost struct inwards, as in `res.array`.
    pub path: String,
    /// In a nested type that has a name, the same through that, as in `_payload_t.value`.
    pub by_type: Option<String>,
    pub is_in_anonymous: bool,
    pub is_bit_field: bool,
    /// The words of its type.
    pub words: Vec<String>,
}

/// The types that a record's body defines, at any depth.
pub fn types_in(body: &[Token]) -> Vec<&str> {
    let definitions = split(body, ';').filter_map(definition);
    definitions.flat_map(|found| found.tag.into_iter().chain(types_in(found.body))).collect()
}

pub fn named_tags(tokens: &[Token]) -> Vec<&str> {
    let is_used = |three: &&[Token]| {
        matches!(three[0].word(), Some("struct" | "union")) && !matches!(three[2], Token::Group('{', _))
    };
    let mut tags: Vec<_> = tokens.windows(3).filter(is_used).filter_map(|three| three[1].word()).collect();
    match tokens {
        [Token::Word(keyword), Token::Word(tag)]
            if ["struct", "union", "class"].contains(&keyword.as_str()) =>
        {
            tags.push(tag)
        }
        _ => {}
    }
    for token in tokens {
        if let Token::Group(_, inner) = token {
            tags.extend(named_tags(inner));
        }
    }
    tags
}

#[derive(Clone, Copy)]
pub struct Definition<'a> {
    pub keyword: &'a str,
    pub tag: Option<&'a str>,
    pub body: &'a [Token],
    pub after: &'a [Token],
}

/// `struct tag : base { body } after`, or the same of a class, union or enum.
pub fn definition(tokens: &[Token]) -> Option<Definition<'_>> {
    let is_keyword = |word: &str| ["struct", "class", "union", "enum"].contains(&word);
    let start = tokens.iter().position(|token| token.word().is_some_and(is_keyword))?;
    let end = start
        + tokens[start..].iter().position(|token| matches!(token, Token::Group(..) | Token::Mark('=')))?;
    let Token::Group('{', body) = &tokens[end] else { return None };
    let tag = words(before(&tokens[start..end], ':')).into_iter().find(|word| !is_keyword(word));
    Some(Definition { keyword: tokens[start].word()?, tag, body, after: &tokens[end + 1..] })
}

/// `x` in `int x[2]`, `int x : 1`, `void (*x)(int)` and `int (x)(int)`.
pub fn declared_name(declarator: &[Token]) -> Option<&str> {
    let mut name = None;
    for (index, token) in declarator.iter().enumerate() {
        let is_scope = |at: usize| declarator.get(at) == Some(&Token::Mark(':'));
        match token {
            Token::Word(word) => name = Some(word.as_str()),
            Token::Group('(', inner)
                if (inner.contains(&Token::Mark('*')) || inner.len() == 1)
                    && matches!(declarator.get(index + 1), Some(Token::Group(..))) =>
            {
                return words(inner).pop();
            }
            Token::Mark(':') if is_scope(index + 1) || is_scope(index.wrapping_sub(1)) => {}
            Token::Mark('*' | '&' | '<' | '>') | Token::Literal(_) => {}
            _ => break,
        }
    }
    name
}

pub fn members_of(body: &[Token], outer: &str, is_in_anonymous: bool) -> Vec<Member> {
    let mut members = vec![];
    for statement in split(body, ';') {
        let nested = definition(statement);
        let inner = nested.filter(|found| found.keyword != "enum").map_or(&[][..], |found| found.body);
        let declarators = nested.map_or(statement, |found| found.after);
        if declarators.is_empty() && nested.is_some_and(|found| found.tag.is_none()) {
            members.extend(members_of(inner, outer, true));
        }
        for declarator in split(declarators, ',') {
            let is_bit_field = declarator.contains(&Token::Mark(':'));
            // A bit field that is only padding has a type and no name.
            let is_type = |name: &&str| {
                is_bit_field
                    && (name.ends_with("_t") || ["int", "unsigned", "char", "short", "long"].contains(name))
            };
            let Some(name) = declared_name(declarator).filter(|name| !is_type(name)) else { continue };
            let of_type = if nested.is_some() { vec![] } else { words(before(statement, ',')) };
            let words = of_type.into_iter().map(String::from).collect();
            members.push(Member {
                path: format!("{outer}{name}"),
                by_type: None,
                is_in_anonymous,
                is_bit_field,
                words,
            });
            let (start, tag) = (format!("{outer}{name}."), nested.and_then(|found| found.tag));
            for mut member in members_of(inner, &start, false) {
                let inside = member.by_type.take().unwrap_or_else(|| member.path[start.len() - 1..].into());
                members.push(Member { by_type: tag.map(|tag| format!("_{tag}{inside}")), ..member });
            }
        }
    }
    members
}

/// The members of a class that take room in it, whatever their access.
pub fn data_members(body: &[Token]) -> Vec<Member> {
    const OTHERS: [&str; 7] =
        ["static", "using", "typedef", "friend", "template", "operator", "static_assert"];
    let (mut kept, mut statement) = (vec![], vec![]);
    for token in body {
        statement.push(token.clone());
        let start = before(&statement, '=');
        let has_other = start.iter().filter_map(Token::word).any(|word| OTHERS.contains(&word));
        // In a pointer to a function, a second bracket follows the first.
        let first = start.iter().position(|token| matches!(token, Token::Group('(', _)));
        let is_method =
            first.is_some_and(|at| !matches!(start.get(at + 1), Some(Token::Group('(' | '[', _))));
        let is_label = matches!(&statement[..], [Token::Word(word), Token::Mark(':')] if ["public", "protected", "private"].contains(&word.as_str()));
        match token {
            Token::Mark(';') if !has_other && !is_method => kept.append(&mut statement),
            Token::Mark(';') => statement.clear(),
            Token::Group('{', _) if has_other || is_method => statement.clear(),
            _ if is_label => statement.clear(),
            _ => {}
        }
    }
    members_of(&kept, "", false)
}
