//! `#[cfg]` and `#[cfg_attr]`. Only rustc knows which conditions hold, so the test repeats them on its rows.

use super::syntax::text;
use proc_macro2::{Group, TokenStream, TokenTree};
use syn::punctuated::Punctuated;
use syn::visit_mut::VisitMut;
use syn::{Attribute, Meta, Token, parse_quote};

/// What stands for `test` in a condition. It never holds, because the check is of the crate as its users build it.
fn in_tests() -> TokenStream {
    quote::quote!(any(any()))
}

pub struct WithoutTest;

impl VisitMut for WithoutTest {
    fn visit_attribute_mut(&mut self, attribute: &mut Attribute) {
        fn replace(tokens: TokenStream) -> TokenStream {
            let each = tokens.into_iter().map(|token| match token {
                TokenTree::Ident(word) if word == "test" => in_tests(),
                TokenTree::Group(group) => {
                    TokenTree::from(Group::new(group.delimiter(), replace(group.stream()))).into()
                }
                other => other.into(),
            });
            each.collect()
        }
        if let Meta::List(list) = &mut attribute.meta
            && (list.path.is_ident("cfg") || list.path.is_ident("cfg_attr"))
        {
            list.tokens = replace(std::mem::take(&mut list.tokens));
        }
    }
}

/// Whether a test build has something else than this source, or may have nothing.
pub fn differs_in_tests(source: &str) -> bool {
    source.contains(&text(&in_tests()))
}

pub fn is_only_in_tests(attributes: &[Attribute]) -> bool {
    let is_test = |list: &syn::MetaList| list.path.is_ident("cfg") && text(&list.tokens) == text(&in_tests());
    attributes.iter().any(|attribute| attribute.meta.require_list().is_ok_and(is_test))
}

/// The attributes once for each way in which a `cfg_attr` may change what C sees, each with a `cfg` for that way.
pub fn alternatives(attributes: &[Attribute]) -> Vec<Vec<Attribute>> {
    const MATTER: [&str; 7] = ["no_mangle", "export_name", "link_name", "unsafe", "repr", "path", "cfg"];
    for (index, attribute) in
        attributes.iter().enumerate().filter(|(_, found)| found.path().is_ident("cfg_attr"))
    {
        let Ok(parts) = attribute.parse_args_with(Punctuated::<Meta, Token![,]>::parse_terminated) else {
            continue;
        };
        let (condition, added) = (parts.first(), Vec::from_iter(parts.iter().skip(1)));
        if added.iter().any(|meta| MATTER.iter().chain(&["cfg_attr"]).any(|name| meta.path().is_ident(name)))
        {
            let others = [&attributes[..index], &attributes[index + 1..]].concat();
            let mut with = [others.clone(), vec![parse_quote!(#[cfg(#condition)])]].concat();
            with.extend(added.iter().map(|meta| parse_quote!(#[#meta])));
            let without = [others, vec![parse_quote!(#[cfg(not(#condition))])]].concat();
            return [alternatives(&with), alternatives(&without)].concat();
        }
    }
    vec![attributes.into()]
}
