//! Small questions about Rust syntax: attributes, visibility, signatures, and the types that something uses.

use proc_macro2::{TokenStream, TokenTree};
use quote::ToTokens;
use syn::visit::Visit;
use syn::{Attribute, Expr, ExprLit, Item, Lit, Meta, Signature};

pub fn text(syntax: &dyn ToTokens) -> String {
    syntax.to_token_stream().to_string()
}

/// The `#[cfg]` attributes as source, with inner ones as outer.
pub fn cfg(attributes: &[Attribute]) -> String {
    let conditions = attributes.iter().filter(|attribute| attribute.path().is_ident("cfg"));
    conditions.map(|attribute| format!("#[{}] ", text(&attribute.meta))).collect()
}

pub fn attributes_of(item: &Item) -> &[Attribute] {
    match item {
        Item::Const(syn::ItemConst { attrs, .. })
        | Item::Enum(syn::ItemEnum { attrs, .. })
        | Item::ExternCrate(syn::ItemExternCrate { attrs, .. })
        | Item::Fn(syn::ItemFn { attrs, .. })
        | Item::ForeignMod(syn::ItemForeignMod { attrs, .. })
        | Item::Impl(syn::ItemImpl { attrs, .. })
        | Item::Macro(syn::ItemMacro { attrs, .. })
        | Item::Mod(syn::ItemMod { attrs, .. })
        | Item::Static(syn::ItemStatic { attrs, .. })
        | Item::Struct(syn::ItemStruct { attrs, .. })
        | Item::Type(syn::ItemType { attrs, .. })
        | Item::Union(syn::ItemUnion { attrs, .. })
        | Item::Use(syn::ItemUse { attrs, .. }) => attrs,
        _ => &[],
    }
}

/// Whether a macro's input has an `extern` block or an exported item in it.
pub fn may_declare_for_c(call: &syn::Macro) -> bool {
    fn has_any(tokens: TokenStream) -> bool {
        let tokens = Vec::from_iter(tokens);
        (0..tokens.len()).any(|at| match &tokens[at..] {
            [TokenTree::Group(group), ..] => has_any(group.stream()),
            [TokenTree::Ident(word), TokenTree::Group(_), ..]
            | [TokenTree::Ident(word), TokenTree::Literal(_), TokenTree::Group(_), ..]
                if word == "extern" =>
            {
                true
            }
            [TokenTree::Ident(word), ..] => word == "no_mangle" || word == "export_name",
            _ => false,
        })
    }
    has_any(call.tokens.clone())
}

/// The name in `#[doc(alias = "geo::Point")]`.
pub fn cpp_name(attributes: &[Attribute]) -> Option<String> {
    let mut arguments = attributes.iter().filter(|attribute| attribute.path().is_ident("doc"));
    arguments.find_map(|attribute| match attribute.parse_args().ok()? {
        syn::MetaNameValue { path, value: Expr::Lit(ExprLit { lit: Lit::Str(name), .. }), .. }
            if path.is_ident("alias") =>
        {
            Some(name.value())
        }
        _ => None,
    })
}

/// A field's type without the wrapper by which generated bindings take its alignment away.
pub fn without_unaligned(of_type: &syn::Type) -> String {
    if let syn::Type::Path(syn::TypePath { path, .. }) = of_type
        && let Some(syn::PathSegment { ident, arguments: syn::PathArguments::AngleBracketed(list) }) =
            path.segments.first()
        && let Some(syn::GenericArgument::Type(inner)) = list.args.first()
    {
        match ident.to_string().as_str() {
            "__Unaligned" => return text(inner),
            "__IncompleteArrayField" => return format!("{ident} < {} >", without_unaligned(inner)),
            _ => {}
        }
    }
    text(of_type)
}

/// Whether an attribute of this name has this word in it.
pub fn has(attributes: &[Attribute], name: &str, wanted: &dyn Fn(&str) -> bool) -> bool {
    let named = attributes.iter().filter(|attribute| attribute.path().is_ident(name));
    named
        .into_iter()
        .any(|attribute| text(&attribute.meta).split(|c: char| !c.is_alphanumeric() && c != '_').any(wanted))
}

/// The value of the attribute `key`, if there is one and then if that is a plain string.
pub fn string_in(attributes: &[Attribute], key: &str) -> Option<Option<String>> {
    let mut metas = attributes.iter().map(|attribute| match attribute.path().is_ident("unsafe") {
        true => attribute.parse_args().unwrap_or(attribute.meta.clone()),
        false => attribute.meta.clone(),
    });
    Some(match metas.find(|meta| meta.path().is_ident(key))? {
        Meta::NameValue(syn::MetaNameValue {
            value: Expr::Lit(ExprLit { lit: Lit::Str(literal), .. }),
            ..
        }) => Some(literal.value()),
        _ => None,
    })
}

/// The symbol that the attribute `key` gives, or else the item's own name.
pub fn symbol(attributes: &[Attribute], key: &str, name: &syn::Ident) -> Option<String> {
    let symbol = string_in(attributes, key).unwrap_or_else(|| Some(name.to_string()))?;
    // LLVM takes a first byte of 1 as an order to leave the rest as it is.
    Some(symbol.trim_start_matches("r#").trim_start_matches('\u{1}').into())
}

/// Empty for a parameter that has no plain name.
pub fn parameter_names(signature: &Signature) -> Vec<String> {
    let name = |input: &syn::FnArg| match input {
        syn::FnArg::Typed(syn::PatType { pat, .. }) => match &**pat {
            syn::Pat::Ident(binding) => text(&binding.ident),
            _ => String::new(),
        },
        syn::FnArg::Receiver(_) => String::new(),
    };
    signature.inputs.iter().map(name).collect()
}

pub fn pointer_to(signature: &Signature, abi: &dyn ToTokens) -> String {
    let parameters = signature.inputs.iter().map(|input| match input {
        syn::FnArg::Typed(parameter) => cfg(&parameter.attrs) + &text(&parameter.ty),
        receiver => text(receiver),
    });
    let parameters: Vec<_> = parameters.chain(signature.variadic.iter().map(|_| "...".into())).collect();
    let lifetimes: String =
        signature.generics.lifetimes().map(|bound| format!("{},", bound.lifetime)).collect();
    format!("for<{lifetimes}> unsafe {} fn({}) {}", text(abi), parameters.join(", "), text(&signature.output))
}

pub fn is_private(visibility: &syn::Visibility) -> bool {
    match visibility {
        syn::Visibility::Public(_) => false,
        syn::Visibility::Restricted(restricted) => !restricted.path.is_ident("crate"),
        syn::Visibility::Inherited => true,
    }
}

/// An instance of a generic type, as the test can spell it away from where it stands.
fn instance(path: &syn::TypePath) -> Option<String> {
    let written = text(path);
    let words =
        Vec::from_iter(written.split(' ').map(|word| if word.starts_with('\'') { "'_" } else { word }));
    (!words
        .iter()
        .any(|word| ["Self", "fn", "dyn"].contains(&word.trim_matches(|c: char| !c.is_alphabetic()))))
    .then(|| words.join(" "))
}

/// Finds the types and fields that an item uses, and every name in its paths.
#[derive(Default)]
pub struct Uses {
    pub types: Vec<String>,
    pub names: Vec<String>,
    pub fields: Vec<String>,
}

impl Visit<'_> for Uses {
    fn visit_type_path(&mut self, found: &syn::TypePath) {
        let is_plain =
            found.qself.is_none() && found.path.segments.iter().all(|segment| segment.arguments.is_none());
        // The test takes the size of each mentioned type, which these lack.
        let last = found.path.segments.last().map(|segment| segment.ident.to_string()).unwrap_or_default();
        if is_plain && !["Self", "str", "CStr"].contains(&last.as_str()) {
            self.types.push(text(found));
        }
        self.types.extend((!is_plain && found.qself.is_none()).then(|| instance(found)).flatten());
        syn::visit::visit_type_path(self, found);
    }

    fn visit_expr_field(&mut self, found: &syn::ExprField) {
        self.fields.push(text(&found.member));
        syn::visit::visit_expr_field(self, found);
    }

    fn visit_path_segment(&mut self, found: &syn::PathSegment) {
        self.names.push(found.ident.to_string());
        syn::visit::visit_path_segment(self, found);
    }
}

pub fn uses(visit: impl FnOnce(&mut Uses)) -> Uses {
    let mut uses = Uses::default();
    visit(&mut uses);
    uses
}

pub fn is_exported(attributes: &[Attribute]) -> bool {
    ["no_mangle", "export_name"]
        .iter()
        .any(|key| has(attributes, key, &|_| true) || has(attributes, "unsafe", &|word| word == *key))
}
