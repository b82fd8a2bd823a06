//! Paths that start with `crate::`. Such a path may lead through a private module, which only the test's mirror of the crate
//! opens, so the test has it start at that mirror's root.

use proc_macro2::{Group, Ident, TokenStream, TokenTree};
use syn::visit_mut::{self, VisitMut};

/// What the test calls that root.
const ROOT: &str = "__root";

pub struct FromMirrorsRoot;

fn redirect(first: &mut Ident) {
    if first == "crate" {
        *first = Ident::new(ROOT, first.span());
    }
}

impl VisitMut for FromMirrorsRoot {
    fn visit_path_mut(&mut self, path: &mut syn::Path) {
        path.segments.iter_mut().take(1).for_each(|first| redirect(&mut first.ident));
        visit_mut::visit_path_mut(self, path);
    }

    fn visit_use_path_mut(&mut self, path: &mut syn::UsePath) {
        redirect(&mut path.ident);
        visit_mut::visit_use_path_mut(self, path);
    }

    fn visit_visibility_mut(&mut self, _: &mut syn::Visibility) {}

    /// A macro's input is only tokens.
    fn visit_token_stream_mut(&mut self, stream: &mut TokenStream) {
        let mut tokens = Vec::from_iter(std::mem::take(stream));
        for at in 0..tokens.len() {
            match &mut tokens[at..] {
                [TokenTree::Ident(word), TokenTree::Punct(colon), ..] if colon.as_char() == ':' => {
                    redirect(word)
                }
                [TokenTree::Group(group), ..] => {
                    let mut inside = group.stream();
                    self.visit_token_stream_mut(&mut inside);
                    *group = Group::new(group.delimiter(), inside);
                }
                _ => {}
            }
        }
        stream.extend(tokens);
    }
}

/// The text of a type as the user wrote it, without spaces.
pub fn compact(of_type: &str) -> String {
    let words = of_type.split_whitespace().map(|word| if word == ROOT { "crate" } else { word });
    words.collect()
}

/// A path as the user wrote it.
pub fn as_written(path: &syn::Path) -> String {
    let word = |segment: &syn::PathSegment| {
        if segment.ident == ROOT { "crate".into() } else { segment.ident.to_string() }
    };
    let start = if path.leading_colon.is_some() { "::" } else { "" };
    format!("{start}{}", Vec::from_iter(path.segments.iter().map(word)).join("::"))
}
