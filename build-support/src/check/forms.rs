//! Reads the macros that generated bindings are written in.

use super::declarations::{Kind, Module, text};
use syn::parse::{ParseStream, Parser};
use syn::punctuated::Punctuated;
use syn::{Attribute, Ident, Result, Token, Type};

/// Fails for a macro that is none of them.
pub fn add(module: &mut Module, call: &syn::Macro) -> Result<()> {
    let read = match text(&call.path).as_str() {
        "enumeration" | "status" => enumeration,
        "function" => function,
        "accessors" => accessors,
        // These declare nothing that C has.
        "zeroed_default" | "union_debug" => return Ok(()),
        _ => return Err(syn::Error::new_spanned(call, "unknown")),
    };
    (|input: ParseStream| read(module, input)).parse2(call.tokens.clone())
}

/// `Name(u32) { MEMBER = 1, }`
fn enumeration(module: &mut Module, input: ParseStream) -> Result<()> {
    Attribute::parse_outer(input)?;
    let name: Ident = input.parse()?;
    let (integer, body);
    syn::parenthesized!(integer in input);
    syn::braced!(body in input);
    let mut is_signed = false;
    while !body.is_empty() {
        Attribute::parse_outer(&body)?;
        module.declare(body.parse::<Ident>()?, &[], Kind::Constant, vec![]);
        body.parse::<Token![=]>()?;
        is_signed |= body.parse::<syn::LitInt>()?.base10_parse::<i32>().map_or(true, |value| value < 0);
        body.parse::<Token![,]>()?;
    }
    let inner = text(&integer.parse::<Type>()?);
    module.declare(name, &[], Kind::Newtype { inner, is_signed: Some(is_signed) }, vec![]);
    Ok(())
}

/// `fn name(parameter: Type) -> Type = fallback`
fn function(module: &mut Module, input: ParseStream) -> Result<()> {
    let attributes = Attribute::parse_outer(input)?;
    module.add_signature(&attributes, &input.parse()?, &quote::quote!(extern "C"), "link_name");
    input.parse::<proc_macro2::TokenStream>().map(drop)
}

/// `Record, get, set, get_mut, path.to.member: Type`
fn accessors(module: &mut Module, input: ParseStream) -> Result<()> {
    let mut names = vec![];
    for _ in 0..4 {
        names.push(input.parse::<Ident>()?.to_string());
        input.parse::<Token![,]>()?;
    }
    let path = text(&Punctuated::<Ident, Token![.]>::parse_separated_nonempty(input)?);
    input.parse::<Token![:]>()?;
    let of_type = text(&input.parse::<Type>()?);
    module.declare(&names[1], &[], Kind::Accessor { record: names[0].clone(), path, of_type }, vec![]);
    Ok(())
}
