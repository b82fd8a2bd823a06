//! Lays out the code that is taken from bindgen as it is: its helper types, and the methods of bit fields.

use proc_macro2::{Delimiter, TokenStream, TokenTree};
use quote::ToTokens;

/// One statement or member on each line, at that depth.
pub fn lines(syntax: &dyn ToTokens, depth: usize) -> String {
    let (mut done, mut line) = (vec![], TokenStream::new());
    let indented =
        |line: &mut TokenStream, end: &str| format!("{}{}{end}", "    ".repeat(depth), std::mem::take(line));
    for token in syntax.to_token_stream() {
        match token {
            TokenTree::Group(group) if group.delimiter() == Delimiter::Brace => done.extend([
                indented(&mut line, " {"),
                lines(&group.stream(), depth + 1),
                indented(&mut line, "}"),
            ]),
            TokenTree::Punct(mark) if mark.as_char() == ';' => done.push(indented(&mut line, ";")),
            TokenTree::Group(group)
                if group.delimiter() == Delimiter::Parenthesis && group.to_string().len() > 100 =>
            {
                done.extend([
                    indented(&mut line, " ("),
                    lines(&group.stream(), depth + 1),
                    indented(&mut line, ")"),
                ])
            }
            TokenTree::Punct(mark) if mark.as_char() == ',' && line.to_string().len() > 30 => {
                done.push(indented(&mut line, ","))
            }
            TokenTree::Group(attribute) if line.to_string() == "#" => {
                done.push(indented(&mut line, &attribute.to_string()))
            }
            other => line.extend([other]),
        }
    }
    done.extend((!line.is_empty()).then(|| indented(&mut line, "")));
    done.join("\n")
}
