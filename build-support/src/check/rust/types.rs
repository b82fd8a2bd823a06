//! Reads a Rust file's types, and what their `impl` blocks declare for C.

use super::conditions::alternatives;
use super::declarations::{Construct, Field, Module};
use super::syntax::{cfg, cpp_name, has, is_exported, may_declare_for_c, text, uses, without_unaligned};
use std::collections::HashSet;
use syn::visit::Visit;
use syn::visit_mut::VisitMut;
use syn::{Attribute, Fields, ImplItem, Item};

const GENERIC: Construct = Construct::Unchecked("it is generic");
const UNNAMED_FIELDS: Construct = Construct::Unchecked("its fields have no names");

fn is_generic(generics: &syn::Generics) -> bool {
    generics.params.len() > generics.lifetimes().count()
}

fn is_empty(field: &syn::Field) -> bool {
    let of_type = text(&field.ty);
    of_type == "()"
        || ["PhantomData", "PhantomPinned"].iter().any(|marker| of_type.contains(marker))
        || ["; 0]", "; 0usize]"].iter().any(|end| of_type.ends_with(end))
}

fn is_marker(field: &syn::Field) -> bool {
    is_empty(field) && field.ident.as_ref().is_none_or(|name| text(name).starts_with('_'))
}

fn as_field(field: &syn::Field, of_type: String) -> Field {
    Field {
        name: text(&field.ident),
        cfg: cfg(&field.attrs),
        of_type,
        cpp_name: cpp_name(&field.attrs),
        is_unaligned: without_unaligned(&field.ty) != text(&field.ty),
    }
}

/// Writes a type in the place of `Self`, which means nothing where the test spells a type.
struct WithoutSelf<'a>(&'a syn::Type);

impl VisitMut for WithoutSelf<'_> {
    fn visit_type_mut(&mut self, of_type: &mut syn::Type) {
        match of_type {
            syn::Type::Path(found) if found.path.is_ident("Self") => *of_type = self.0.clone(),
            _ => syn::visit_mut::visit_type_mut(self, of_type),
        }
    }
}

impl Module {
    pub fn add_type(&mut self, item: &Item, attributes: &[Attribute]) {
        match item {
            // bindgen's helper types, such as the storage of bit fields.
            Item::Struct(record) if is_generic(&record.generics) && text(&record.ident).starts_with("__") => {
            }
            Item::Struct(record)
                if is_generic(&record.generics) && !has(attributes, "repr", &|word| word == "C") => {}
            Item::Struct(record) if is_generic(&record.generics) => {
                self.add_generic(&record.ident, attributes, &record.generics, &record.fields)
            }
            Item::Struct(record) => self.add_record(&record.ident, attributes, &record.fields, false),
            Item::Union(record) if is_generic(&record.generics) => self.add_generic(
                &record.ident,
                attributes,
                &record.generics,
                &Fields::Named(record.fields.clone()),
            ),
            Item::Type(alias) if is_generic(&alias.generics) => {
                self.declare(&alias.ident, attributes, GENERIC, vec![])
            }
            Item::Union(record) => {
                self.add_record(&record.ident, attributes, &Fields::Named(record.fields.clone()), true)
            }
            Item::Enum(item) if !is_generic(&item.generics) => self.add_enum(item, attributes),
            Item::Type(alias) => {
                let mentions = uses(|uses| uses.visit_type(&alias.ty)).types;
                self.declare(&alias.ident, attributes, Construct::Alias, mentions);
            }
            _ => {}
        }
    }

    fn add_record(&mut self, name: &syn::Ident, attributes: &[Attribute], fields: &Fields, is_union: bool) {
        let is_void = |field: &syn::Field| {
            matches!(field.ty, syn::Type::Path(_)) && text(&field.ty).ends_with("c_void")
        };
        let stored: Vec<_> = fields.iter().filter(|field| !is_marker(field)).collect();
        let is_repr = |wanted: &str| has(attributes, "repr", &|word| word == wanted);
        let own_type = syn::parse_quote!(#name);
        let spelled = |field: &syn::Field| {
            let mut of_type = field.ty.clone();
            WithoutSelf(&own_type).visit_type_mut(&mut of_type);
            without_unaligned(&of_type)
        };
        let kind = match stored[..] {
            _ if (is_repr("C") || is_repr("transparent"))
                && stored.iter().all(|field| is_void(field) || is_empty(field)) =>
            {
                Construct::Opaque
            }
            [inner] if is_repr("transparent") || (is_repr("C") && inner.ident.is_none()) => {
                Construct::Newtype { inner: spelled(inner) }
            }
            _ if !is_repr("C") => Construct::RustOnly("it lacks `#[repr(C)]`"),
            _ if matches!(fields, Fields::Unnamed(_)) => UNNAMED_FIELDS,
            _ => Construct::Record {
                fields: stored.iter().map(|field| as_field(field, spelled(field))).collect(),
                is_union,
            },
        };
        let is_for_c = !matches!(kind, Construct::RustOnly(_));
        let mentions =
            uses(|uses| stored.iter().filter(|_| is_for_c).for_each(|field| uses.visit_type(&field.ty)))
                .types;
        self.declare(name, attributes, kind, mentions);
    }

    fn add_generic(
        &mut self,
        name: &syn::Ident,
        attributes: &[Attribute],
        generics: &syn::Generics,
        fields: &Fields,
    ) {
        if !matches!(fields, Fields::Named(_)) {
            return self.declare(name, attributes, UNNAMED_FIELDS, vec![]);
        }
        let stored = || fields.iter().filter(|field| !is_marker(field));
        let own =
            generics.type_params().map(|it| &it.ident).chain(generics.const_params().map(|it| &it.ident));
        let own = Vec::from_iter(own.map(syn::Ident::to_string));
        let mentions = uses(|uses| stored().for_each(|field| uses.visit_type(&field.ty))).types;
        let (mut instances, mentions): (Vec<_>, _) = mentions.into_iter().partition(|path| {
            path.split(|c: char| !c.is_alphanumeric() && c != '_').any(|word| own.iter().any(|it| it == word))
        });
        instances.retain(|path| path.contains('<'));
        let (parameters, arguments, bounds) = generics.split_for_impl();
        let kind = Construct::Generic {
            parameters: text(&parameters),
            arguments: text(&arguments),
            bounds: text(&bounds),
            fields: stored().map(|field| as_field(field, text(&field.ty))).collect(),
            instances,
        };
        self.declare(name, attributes, kind, mentions);
    }

    fn add_enum(&mut self, item: &syn::ItemEnum, attributes: &[Attribute]) {
        let kind = match item.variants.iter().all(|variant| variant.fields.is_empty()) {
            _ if item.variants.is_empty() => Construct::Opaque,
            _ if !has(attributes, "repr", &|_| true) => Construct::RustOnly("it lacks a `#[repr]`"),
            false => Construct::Unchecked("its variants have fields"),
            true => Construct::Enum(
                item.variants.iter().map(|variant| (text(&variant.ident), cfg(&variant.attrs))).collect(),
            ),
        };
        self.declare(&item.ident, attributes, kind, vec![]);
    }

    pub fn add_exports_of_impl(&mut self, block: &syn::ItemImpl, attributes: &[Attribute]) {
        for item in &block.items {
            match item {
                ImplItem::Fn(method) => {
                    for attributes in alternatives(&[attributes, &method.attrs].concat()) {
                        if is_exported(&attributes) {
                            self.add_method(&method.sig, &attributes, &block.self_ty);
                        }
                    }
                }
                ImplItem::Macro(call) if may_declare_for_c(&call.mac) => {
                    self.add_macro(&call.mac, attributes)
                }
                _ => {}
            }
        }
    }

    fn add_method(&mut self, signature: &syn::Signature, attributes: &[Attribute], owner: &syn::Type) {
        let mut signature = signature.clone();
        if let Some(first @ syn::FnArg::Receiver(_)) = signature.inputs.first_mut() {
            let written = text(first);
            let of_type = match written.split_once(':') {
                Some((_, of_type)) => of_type.into(),
                None if written.starts_with('&') => written.replace("self", "Self"),
                None => "Self".into(),
            };
            let Ok(typed) = syn::parse_str(&format!("_: {of_type}")) else {
                return self.declare(
                    &signature.ident,
                    attributes,
                    Construct::Unchecked("its receiver is not known"),
                    vec![],
                );
            };
            *first = typed;
        }
        WithoutSelf(owner).visit_signature_mut(&mut signature);
        self.add_signature(attributes, &signature, &signature.abi, "export_name");
    }

    /// Enumerators as associated constants, and the methods that bindgen gives a bit field.
    pub fn add_members_of_impls<'a>(&mut self, items: impl Iterator<Item = &'a Item>) {
        let is_enum = |kind: &Construct| matches!(kind, Construct::Newtype { .. } | Construct::Enum(_));
        let enums: HashSet<_> = self
            .declarations
            .iter()
            .filter(|found| is_enum(&found.kind))
            .map(|found| found.name.clone())
            .collect();
        for item in items {
            let Item::Impl(block @ syn::ItemImpl { trait_: None, .. }) = item else { continue };
            let owner = text(&block.self_ty);
            for member in &block.items {
                match member {
                    ImplItem::Const(constant)
                        if enums.contains(&owner)
                            && [&owner, "Self"].contains(&text(&constant.ty).as_str()) =>
                    {
                        let attributes = [&block.attrs[..], &constant.attrs].concat();
                        self.declare(
                            format!("{owner}::{}", constant.ident),
                            &attributes,
                            Construct::Constant,
                            vec![],
                        );
                    }
                    ImplItem::Fn(method) if is_bit_field_method(method) => self.add_bit_field(block, method),
                    _ => {}
                }
            }
        }
    }

    fn add_bit_field(&mut self, block: &syn::ItemImpl, setter: &syn::ImplItemFn) {
        let setter_name = text(&setter.sig.ident);
        let (Some(name), Some(syn::FnArg::Typed(value)), Some(syn::FnArg::Receiver(_))) =
            (setter_name.strip_prefix("set_"), setter.sig.inputs.last(), setter.sig.inputs.first())
        else {
            return;
        };
        let mut methods = block.items.iter().filter_map(|item| match item {
            ImplItem::Fn(method) => Some(text(&method.sig.ident)),
            _ => None,
        });
        let getter = methods.find(|getter| {
            getter.trim_start_matches("r#").trim_end_matches('_') == name.trim_end_matches('_')
        });
        let (record, of_type) = (text(&block.self_ty), text(&value.ty));
        self.declare(
            name,
            &block.attrs,
            Construct::BitField { record, of_type, getter, raw_setter: None },
            vec![],
        );
    }
}

pub fn is_bit_field_method(method: &syn::ImplItemFn) -> bool {
    uses(|uses| uses.visit_block(&method.block)).fields.iter().any(|field| field.starts_with("_bitfield_"))
}
