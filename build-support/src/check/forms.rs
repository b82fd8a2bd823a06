//! Reads the macros that generated bindings are written in.

use super::declarations::{Kind, Module};
use super::syntax::{pointer_to, text, uses};
use syn::parse::{ParseStream, Parser};
use syn::punctuated::Punctuated;
use syn::visit::Visit;
use syn::{Attribute, Ident, LitStr, Result, Token, Type};

/// Fails for a macro that is none of them.
pub fn add(module: &mut Module, call: &syn::Macro) -> Result<()> {
    let read = match text(&call.path).as_str() {
        "enumeration" | "status" => enumeration,
        "function" => function,
        "kernel" => kernel,
        "variable" => variable,
        "accessors" => accessors,
        // These declare nothing that C has.
        "zeroed_default" | "union_debug" | "other_names" | "layout" => return Ok(()),
        _ => return Err(syn::Error::new_spanned(call, "unknown")),
    };
    (|input: ParseStream| read(module, input)).parse2(call.tokens.clone())
}

/// `Name(u32) [scoped] { MEMBER = 1, }`
fn enumeration(module: &mut Module, input: ParseStream) -> Result<()> {
    Attribute::parse_outer(input)?;
    let name: Ident = input.parse()?;
    let (integer, body);
    syn::parenthesized!(integer in input);
    let scope = input.parse::<Option<Ident>>()?.map_or(String::new(), |_| format!("{name}::"));
    syn::braced!(body in input);
    let mut is_signed = false;
    while !body.is_empty() {
        Attribute::parse_outer(&body)?;
        module.declare(format!("{scope}{}", body.parse::<Ident>()?), &[], Kind::Constant, vec![]);
        body.parse::<Token![=]>()?;
        is_signed |= body.parse::<syn::LitInt>()?.base10_parse::<i32>().map_or(true, |value| value < 0);
        body.parse::<Token![,]>()?;
    }
    let inner = text(&integer.parse::<Type>()?);
    module.declare(name, &[], Kind::Newtype { inner, is_signed: Some(is_signed) }, vec![]);
    Ok(())
}

/// `[extern "ABI"] fn name(parameter: Type) -> Type = fallback [, "symbol"]`
fn function(module: &mut Module, input: ParseStream) -> Result<()> {
    Attribute::parse_outer(input)?;
    let signature: syn::Signature = input.parse()?;
    input.parse::<Token![=]>()?;
    input.parse::<Ident>()?;
    let symbol = input.parse::<Option<Token![,]>>()?.map(|_| input.parse::<LitStr>()).transpose()?;
    let attributes = Vec::from_iter(symbol.map(|symbol| syn::parse_quote!(#[link_name = #symbol])));
    module.add_signature(
        &attributes,
        &signature,
        &signature.abi.clone().unwrap_or(syn::parse_quote!(extern "C")),
        "link_name",
    );
    Ok(())
}

/// `name(parameter: super::Type) = c"name in a module", "symbol"`
fn kernel(module: &mut Module, input: ParseStream) -> Result<()> {
    Attribute::parse_outer(input)?;
    let (name, parameters): (Ident, proc_macro2::Group) = (input.parse()?, input.parse()?);
    let signature: syn::Signature =
        syn::parse_str(&format!("fn {name}{parameters}").replace("super ::", "").replace("super::", ""))?;
    input.parse::<Token![=]>()?;
    let in_module = input.parse::<syn::LitCStr>()?.value();
    input.parse::<Token![,]>()?;
    let symbol = input.parse::<LitStr>()?.value();
    if in_module.to_bytes() != symbol.as_bytes() {
        return Err(input.error("only a name that is the symbol can be checked"));
    }
    let kind = Kind::Kernel { signature: pointer_to(&signature, &quote::quote!(extern "C")), symbol };
    module.declare(name, &[], kind, uses(|uses| uses.visit_signature(&signature)).types);
    Ok(())
}

/// `name: *mut Type = "symbol"`
fn variable(module: &mut Module, input: ParseStream) -> Result<()> {
    Attribute::parse_outer(input)?;
    let name = input.parse()?;
    input.parse::<Token![:]>()?;
    let pointer: syn::TypePtr = input.parse()?;
    input.parse::<Token![=]>()?;
    let symbol: LitStr = input.parse()?;
    let is_mutable = matches!(pointer.mutability, syn::PointerMutability::Mut(_));
    module.add_variable(
        &name,
        &[syn::parse_quote!(#[link_name = #symbol])],
        "link_name",
        &pointer.elem,
        is_mutable,
    );
    Ok(())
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
