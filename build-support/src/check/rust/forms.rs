//! Reads the macros that generated bindings are written in.

use super::declarations::{Construct, Module};
use super::syntax::{pointer_to, text, uses};
use syn::parse::{ParseStream, Parser};
use syn::punctuated::Punctuated;
use syn::visit::Visit;
use syn::visit_mut::VisitMut;
use syn::{Attribute, Ident, LitStr, Result, Token, Type};

/// Fails for a macro that is none of them.
pub fn add(module: &mut Module, call: &syn::Macro) -> Result<()> {
    let read = match text(&call.path).as_str() {
        "enumeration" | "status" => enumeration,
        "function" => function,
        "kernel" => kernel,
        "variable" => variable,
        "accessors" => accessors,
        "bit_fields" => bit_fields,
        // These declare nothing that C has.
        "zeroed_default" | "given_default" | "union_debug" | "other_names" | "layout" | "failure"
        | "shared_arguments" => return Ok(()),
        _ => return Err(syn::Error::new_spanned(call, "unknown")),
    };
    (|input: ParseStream| read(module, input)).parse2(call.tokens.clone())
}

/// `Name(u32) [scoped] { MEMBER = 1, }`
fn enumeration(module: &mut Module, input: ParseStream) -> Result<()> {
    let attributes = Attribute::parse_outer(input)?;
    let name: Ident = input.parse()?;
    let (integer, body);
    syn::parenthesized!(integer in input);
    let scope = input.parse::<Option<Ident>>()?.map_or(String::new(), |_| format!("{name}::"));
    syn::braced!(body in input);
    while !body.is_empty() {
        let attributes = Attribute::parse_outer(&body)?;
        module.declare(
            format!("{scope}{}", body.parse::<Ident>()?),
            &attributes,
            Construct::Constant,
            vec![],
        );
        body.parse::<Token![=]>()?;
        body.parse::<syn::LitInt>()?;
        body.parse::<Token![,]>()?;
    }
    let inner = text(&integer.parse::<Type>()?);
    module.declare(name, &attributes, Construct::Newtype { inner }, vec![]);
    Ok(())
}

/// `extern "ABI" fn name(parameter: Type) -> Type = fallback, "symbol"`
fn function(module: &mut Module, input: ParseStream) -> Result<()> {
    let mut attributes = Attribute::parse_outer(input)?;
    let signature: syn::Signature = input.parse()?;
    input.parse::<Token![=]>()?;
    input.parse::<Ident>()?;
    input.parse::<Token![,]>()?;
    let symbol: LitStr = input.parse()?;
    attributes.push(syn::parse_quote!(#[link_name = #symbol]));
    module.add_signature(&attributes, &signature, &signature.abi, "link_name");
    Ok(())
}

/// A kernel's types are written as its own module sees them.
struct WithoutSuper;

impl VisitMut for WithoutSuper {
    fn visit_path_mut(&mut self, path: &mut syn::Path) {
        path.segments =
            path.segments.iter().skip_while(|segment| segment.ident == "super").cloned().collect();
        syn::visit_mut::visit_path_mut(self, path);
    }
}

/// `name(parameter: super::Type) in shared[0] = c"name in a module", symbol "symbol"`
fn kernel(module: &mut Module, input: ParseStream) -> Result<()> {
    let attributes = Attribute::parse_outer(input)?;
    let (name, parameters): (Ident, proc_macro2::Group) = (input.parse()?, input.parse()?);
    let mut signature: syn::Signature = syn::parse2(quote::quote!(fn #name #parameters))?;
    WithoutSuper.visit_signature_mut(&mut signature);
    input.parse::<Token![in]>()?;
    input.parse::<Ident>()?;
    input.parse::<proc_macro2::Group>()?;
    input.parse::<Token![=]>()?;
    let in_module = input.parse::<syn::LitCStr>()?.value();
    input.parse::<Token![,]>()?;
    input.parse::<Ident>()?;
    let symbol = input.parse::<LitStr>()?.value();
    if in_module.to_bytes() != symbol.as_bytes() {
        return Err(input.error("only a name that is the symbol can be checked"));
    }
    let kind = Construct::Kernel { signature: pointer_to(&signature, &quote::quote!(extern "C")), symbol };
    module.declare(name, &attributes, kind, uses(|uses| uses.visit_signature(&signature)).types);
    Ok(())
}

/// `name: *mut Type = "symbol"`
fn variable(module: &mut Module, input: ParseStream) -> Result<()> {
    let mut attributes = Attribute::parse_outer(input)?;
    let name = input.parse()?;
    input.parse::<Token![:]>()?;
    let pointer: syn::TypePtr = input.parse()?;
    input.parse::<Token![=]>()?;
    let symbol: LitStr = input.parse()?;
    let is_mutable = matches!(pointer.mutability, syn::PointerMutability::Mut(_));
    attributes.push(syn::parse_quote!(#[link_name = #symbol]));
    module.add_variable(&name, &attributes, "link_name", &pointer.elem, is_mutable);
    Ok(())
}

/// `Record, get, set, [get_mut,] path.to.member: Type`
fn accessors(module: &mut Module, input: ParseStream) -> Result<()> {
    let mut names = vec![];
    while input.peek2(Token![,]) {
        names.push(input.parse::<Ident>()?.to_string());
        input.parse::<Token![,]>()?;
    }
    let [record, get, ..] = &names[..] else {
        return Err(input.error("a record and a method must come first"));
    };
    let mut path = proc_macro2::TokenStream::new();
    while !input.peek(Token![:]) {
        path.extend([input.parse::<proc_macro2::TokenTree>()?]);
    }
    input.parse::<Token![:]>()?;
    let of_type = text(&input.parse::<Type>()?);
    module.declare(
        get,
        &[],
        Construct::Accessor { record: record.clone(), path: text(&path), of_type },
        vec![],
    );
    Ok(())
}

/// `[unsafe] Record.storage: Type, new; get, set, get_raw, set_raw: Type = start, width, is_signed; …`
fn bit_fields(module: &mut Module, input: ParseStream) -> Result<()> {
    let finish_line = || {
        while input.parse::<Option<Token![;]>>()?.is_none() {
            input.parse::<proc_macro2::TokenTree>()?;
        }
        Result::Ok(())
    };
    input.parse::<Option<Token![unsafe]>>()?;
    let record = input.parse::<Ident>()?.to_string();
    finish_line()?;
    while !input.is_empty() {
        let attributes = Attribute::parse_outer(input)?;
        let methods = Punctuated::<Ident, Token![,]>::parse_separated_nonempty(input)?;
        input.parse::<Token![:]>()?;
        let (of_type, raw_setter) = (text(&input.parse::<Type>()?), methods.last().map(Ident::to_string));
        let getter = methods.get(2).map(Ident::to_string);
        finish_line()?;
        module.declare(
            &methods[0],
            &attributes,
            Construct::BitField { record: record.clone(), of_type, getter, raw_setter },
            vec![],
        );
    }
    Ok(())
}
