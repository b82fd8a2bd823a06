//! Reads bindgen's output into the model. No other file knows its shapes, and one that is new is an error.

use super::lines::lines;
use crate::bindings::model::{
    Definition, Enum, Enumerator, Field, Function, Item, Linkage, Record, Role, Signature, Type,
};
use crate::error::{Error, Result, error};
use proc_macro2::TokenTree;
use quote::ToTokens;
use std::collections::BTreeMap;
use syn::{Attribute, Expr, Fields, ForeignItem, GenericArgument, Lit, Meta, PathArguments, ReturnType};

#[derive(Default)]
pub struct Output {
    /// In the header's order.
    pub types: Vec<Item>,
    /// Functions and variables, by symbol.
    pub symbols: BTreeMap<String, Item>,
    pub helpers: Vec<(String, String)>,
    /// Each with its enum's name and whether it is scoped. bindgen writes them before the enum or after it.
    enumerators: Vec<(String, bool, Enumerator)>,
}

fn text(syntax: &dyn ToTokens) -> String {
    syntax.to_token_stream().to_string()
}

fn unknown(syntax: &dyn ToTokens) -> Error {
    let start: String = text(syntax).chars().take(200).collect();
    error!(
        "bindgen wrote something that this release does not know: {start}\nPin bindgen to an earlier version, and report it."
    )
}

/// The string of each `#[name = "…"]`.
fn strings<'a>(attributes: &'a [Attribute], name: &'a str) -> impl Iterator<Item = String> + 'a {
    attributes.iter().filter_map(move |attribute| match &attribute.meta {
        Meta::NameValue(syn::MetaNameValue {
            path,
            value: Expr::Lit(syn::ExprLit { lit: Lit::Str(string), .. }),
            ..
        }) if path.is_ident(name) => Some(string.value()),
        _ => None,
    })
}

fn item(name: &syn::Ident, attributes: &[Attribute], definition: Definition) -> Item {
    Item { name: name.to_string(), docs: strings(attributes, "doc").collect(), definition }
}

/// Replaces each index that stands for a comment with that comment.
fn restore_comments(item: &mut Item, comments: &[String]) {
    let restore = |docs: &mut String| {
        *docs = docs.parse().ok().and_then(|index: usize| comments.get(index)).cloned().unwrap_or_default()
    };
    restore(&mut item.docs);
    match &mut item.definition {
        Definition::Record(record) => record.fields.iter_mut().for_each(|field| restore(&mut field.docs)),
        Definition::Enum(of) => of.members.iter_mut().for_each(|member| restore(&mut member.docs)),
        _ => {}
    }
}

fn integer(expression: &Expr) -> Option<i128> {
    match expression {
        Expr::Lit(syn::ExprLit { lit: Lit::Int(number), .. }) => number.base10_parse().ok(),
        Expr::Lit(syn::ExprLit { lit: Lit::Bool(truth), .. }) => Some(truth.value.into()),
        Expr::Unary(syn::ExprUnary { op: syn::UnOp::Neg(_), expr, .. }) => {
            integer(expr).map(|number| -number)
        }
        _ => None,
    }
}

/// Each `#[doc]` in `source` holds an index into `comments`.
pub fn read(source: &str, comments: &[String]) -> Result<Output> {
    let file = syn::parse_file(source).map_err(|cause| error!("bindgen wrote invalid Rust: {cause}"))?;
    let mut figures = BTreeMap::new();
    for item in &file.items {
        if let syn::Item::Const(constant) = item
            && constant.ident == "_"
        {
            read_figures(&constant.expr, &mut figures).ok_or_else(|| unknown(item))?;
        }
    }
    let mut output = Output::default();
    file.items.iter().try_for_each(|item| output.add(item, &figures))?;
    let mut output = output.finish();
    output
        .types
        .iter_mut()
        .chain(output.symbols.values_mut())
        .for_each(|item| restore_comments(item, comments));
    Ok(output)
}

/// Reads `{ ["Size of T"][size_of::<T>() - 16usize]; … }` as labels and numbers.
fn read_figures(assertions: &Expr, figures: &mut BTreeMap<String, usize>) -> Option<()> {
    let Expr::Block(block) = assertions else { return None };
    for statement in &block.block.stmts {
        let syn::Stmt::Expr(Expr::Index(assertion), _) = statement else { return None };
        let (Expr::Array(labels), Expr::Binary(difference)) = (&*assertion.expr, &*assertion.index) else {
            return None;
        };
        let Expr::Lit(syn::ExprLit { lit: Lit::Str(label), .. }) = labels.elems.first()? else { return None };
        figures.insert(label.value(), integer(&difference.right)?.try_into().ok()?);
    }
    Some(())
}

impl Output {
    fn add(&mut self, syntax: &syn::Item, figures: &BTreeMap<String, usize>) -> Result<()> {
        match syntax {
            syn::Item::Struct(syn::ItemStruct { ident, generics, .. })
            | syn::Item::Union(syn::ItemUnion { ident, generics, .. })
            | syn::Item::Type(syn::ItemType { ident, generics, .. })
                if !generics.params.is_empty() =>
            {
                self.helpers.push((ident.to_string(), format!("#[doc(hidden)]\n{}", lines(syntax, 0))))
            }
            syn::Item::Struct(newtype) if matches!(newtype.fields, Fields::Unnamed(_)) => {
                let definition = newtype.fields.iter().next().and_then(|field| enumeration(&text(&field.ty)));
                self.types.push(item(
                    &newtype.ident,
                    &newtype.attrs,
                    definition.unwrap_or(Definition::Alias(Type::Unknown(text(&newtype.ident)))),
                ));
            }
            syn::Item::Struct(syn::ItemStruct { ident, attrs, fields, .. }) => self.types.push(item(
                ident,
                attrs,
                record(ident, attrs, fields.iter().collect(), false, figures)
                    .ok_or_else(|| unknown(syntax))?,
            )),
            syn::Item::Union(syn::ItemUnion { ident, attrs, fields, .. }) => self.types.push(item(
                ident,
                attrs,
                record(ident, attrs, fields.named.iter().collect(), true, figures)
                    .ok_or_else(|| unknown(syntax))?,
            )),
            syn::Item::Type(alias) => {
                self.types.push(item(&alias.ident, &alias.attrs, Definition::Alias(of_type(&alias.ty))))
            }
            // `pub use self::cudaError_enum as CUresult;`
            syn::Item::Use(import) => {
                let syn::UseTree::Path(path) = &import.tree else { return Err(unknown(syntax)) };
                let syn::UseTree::Rename(alias) = &*path.tree else { return Err(unknown(syntax)) };
                self.types.push(item(
                    &alias.rename,
                    &[],
                    Definition::Alias(Type::Named(alias.ident.to_string())),
                ));
            }
            // Macros and constant variables are evaluated by the compiler, so only enumerators are wanted here.
            syn::Item::Const(constant) => {
                self.add_enumerator(&constant.ident, &constant.attrs, &constant.expr, false)
            }
            syn::Item::Impl(block) => self.add_impl(block).ok_or_else(|| unknown(syntax))?,
            syn::Item::ForeignMod(block) => {
                let abi = block.abi.name.as_ref().map_or("C".into(), syn::LitStr::value);
                block
                    .items
                    .iter()
                    .try_for_each(|foreign| self.add_foreign(foreign, &abi).ok_or_else(|| unknown(foreign)))?
            }
            _ => return Err(unknown(syntax)),
        }
        Ok(())
    }

    fn add_enumerator(&mut self, name: &syn::Ident, attributes: &[Attribute], value: &Expr, is_scoped: bool) {
        let Expr::Call(call) = value else { return };
        let Some(value) = call.args.first().and_then(integer) else { return };
        self.enumerators.push((
            text(&call.func),
            is_scoped,
            Enumerator { name: name.to_string(), docs: strings(attributes, "doc").collect(), value },
        ));
    }

    fn add_impl(&mut self, block: &syn::ItemImpl) -> Option<()> {
        let syn::Type::Path(path) = &*block.self_ty else { return None };
        let name = path.path.segments.last()?.ident.to_string();
        if self.helpers.iter().any(|(helper, _)| *helper == name) {
            self.helpers.push((name, lines(block, 0)));
            return Some(());
        }
        for member in block.items.iter().filter(|_| block.trait_.is_none()) {
            match member {
                syn::ImplItem::Const(constant) => {
                    self.add_enumerator(&constant.ident, &constant.attrs, &constant.expr, true)
                }
                syn::ImplItem::Fn(method) => {
                    let Definition::Record(record) =
                        &mut self.types.iter_mut().rfind(|item| item.name == name)?.definition
                    else {
                        return None;
                    };
                    record.bit_field_methods += &(lines(method, 1) + "\n");
                    record.bit_field_types.extend(
                        Some(result(&method.sig.output)).filter(|result| matches!(result, Type::Named(_))),
                    );
                }
                _ => return None,
            }
        }
        Some(())
    }

    fn add_foreign(&mut self, foreign: &ForeignItem, abi: &str) -> Option<()> {
        let symbol = |attributes, name: &syn::Ident| {
            strings(attributes, "link_name")
                .next()
                .map_or(name.to_string(), |symbol| symbol.trim_start_matches('\u{1}').into())
        };
        let (symbol, item) = match foreign {
            ForeignItem::Fn(syn::ForeignItemFn { attrs, sig, .. }) => {
                let mut parameters = vec![];
                for input in &sig.inputs {
                    let syn::FnArg::Typed(parameter) = input else { return None };
                    parameters.push((text(&parameter.pat), of_type(&parameter.ty)));
                }
                let signature = Signature {
                    abi: abi.into(),
                    parameters,
                    is_variadic: sig.variadic.is_some(),
                    result: result(&sig.output),
                };
                let symbol = symbol(attrs, &sig.ident);
                let function =
                    Function { signature, linkage: Linkage::Symbol(symbol.clone()), is_deprecated: false };
                (symbol, item(&sig.ident, attrs, Definition::Function(function)))
            }
            ForeignItem::Static(syn::ForeignItemStatic { attrs, ident, mutability, ty, .. }) => {
                let (symbol, is_const) =
                    (symbol(attrs, ident), matches!(mutability, syn::StaticMutability::None));
                (
                    symbol.clone(),
                    item(ident, attrs, Definition::Variable { of_type: of_type(ty), is_const, symbol }),
                )
            }
            _ => return None,
        };
        self.symbols.insert(symbol, item);
        Some(())
    }

    /// Gives each enum its members.
    fn finish(mut self) -> Self {
        let indexes: BTreeMap<_, _> =
            self.types.iter().enumerate().map(|(index, item)| (item.name.clone(), index)).collect();
        for (owner, is_scoped, member) in std::mem::take(&mut self.enumerators) {
            if let Some(Definition::Enum(enumeration)) =
                indexes.get(&owner).map(|index| &mut self.types[*index].definition)
            {
                enumeration.is_scoped = is_scoped;
                enumeration.is_anonymous = owner.starts_with("_bindgen_ty_");
                enumeration.members.push(member);
            }
        }
        self
    }
}

fn enumeration(integer: &str) -> Option<Definition> {
    let (sign, bits) = if integer == "bool" { ("u", "8") } else { integer.split_at_checked(1)? };
    Some(Definition::Enum(Enum {
        bits: bits.parse().ok()?,
        is_signed: sign == "i",
        is_scoped: false,
        is_anonymous: false,
        members: vec![],
    }))
}

/// `None` if bindgen has not said how C lays it out.
fn record(
    name: &syn::Ident,
    attributes: &[Attribute],
    fields: Vec<&syn::Field>,
    is_union: bool,
    figures: &BTreeMap<String, usize>,
) -> Option<Definition> {
    let has =
        |wanted: &str| fields.iter().any(|field| field.ident.as_ref().is_some_and(|name| name == wanted));
    let size = figures.get(&format!("Size of {name}"));
    // bindgen uses these fields for a type that is only declared, a template, and one that we marked opaque.
    if (size.is_none() && (has("_unused") || has("_address"))) || has("_bindgen_opaque_blob") {
        return Some(Definition::Opaque);
    }
    let (mut packed_to, mut aligned_to) = (None, None);
    for repr in attributes.iter().filter(|attribute| attribute.path().is_ident("repr")) {
        // As in `C, packed(2)`.
        let mut tokens = repr.meta.require_list().ok()?.tokens.clone().into_iter();
        while let Some(word) = tokens.next() {
            let (bytes, end) = match tokens.next() {
                Some(TokenTree::Group(bytes)) => (Some(text(&bytes.stream()).parse().ok()?), tokens.next()),
                end => (None, end),
            };
            match word.to_string().as_str() {
                _ if end.is_some_and(|end| end.to_string() != ",") => return None,
                "C" => {}
                "packed" => packed_to = bytes.or(Some(1)),
                "align" => aligned_to = Some(bytes?),
                _ => return None,
            }
        }
    }
    let mut members = vec![];
    for field in &fields {
        let own = field.ident.as_ref()?.to_string();
        let role = match figures.get(&format!("Offset of field: {name}::{own}")) {
            Some(offset) => Role::Member { offset: *offset },
            None if own.starts_with("__bindgen_anon_") => Role::Anonymous,
            None if own.starts_with("__bindgen_padding_") => Role::Padding,
            None if [
                "_bitfield_",
                "_bindgen_align",
                "_address",
                "_base",
                "vtable_",
                "bindgen_union_field",
                "_phantom",
            ]
            .iter()
            .any(|start| own.starts_with(start)) =>
            {
                Role::Filler
            }
            None => return None,
        };
        members.push(Field {
            name: own,
            docs: strings(&field.attrs, "doc").collect(),
            of_type: of_type(&field.ty),
            role,
        });
    }
    Some(Definition::Record(Record {
        is_union,
        packed_to,
        aligned_to,
        size: *size?,
        alignment: *figures.get(&format!("Alignment of {name}"))?,
        fields: members,
        bit_field_methods: String::new(),
        bit_field_types: vec![],
    }))
}

fn result(output: &ReturnType) -> Type {
    match output {
        ReturnType::Default => Type::Nothing("()"),
        ReturnType::Type(_, result) => of_type(result),
    }
}

fn of_type(syntax: &syn::Type) -> Type {
    let known = match syntax {
        syn::Type::Never(_) => Some(Type::Nothing("!")),
        syn::Type::Ptr(pointer) => Some(Type::Pointer {
            is_const: matches!(pointer.mutability, syn::PointerMutability::Const(_)),
            to: Box::new(of_type(&pointer.elem)),
        }),
        syn::Type::Array(array) => integer(&array.len)
            .map(|length| Type::Array { of: Box::new(of_type(&array.elem)), length: length as usize }),
        syn::Type::Path(path) => of_path(&path.path),
        _ => None,
    };
    known.unwrap_or_else(|| Type::Unknown(text(syntax)))
}

fn of_path(path: &syn::Path) -> Option<Type> {
    const PRIMITIVES: [&str; 15] = [
        "bool", "u8", "u16", "u32", "u64", "u128", "usize", "i8", "i16", "i32", "i64", "i128", "isize",
        "f32", "f64",
    ];
    let last = path.segments.last()?;
    let name = last.ident.to_string();
    let argument = match &last.arguments {
        PathArguments::None if path.segments.len() == 1 && PRIMITIVES.contains(&name.as_str()) => {
            return Some(Type::Primitive(name));
        }
        PathArguments::None if path.segments.len() == 1 => return Some(Type::Named(name)),
        PathArguments::None if name == "c_void" => return Some(Type::Void),
        PathArguments::None => {
            return name.starts_with("c_").then(|| Type::Primitive(format!("::core::ffi::{name}")));
        }
        PathArguments::AngleBracketed(list) if list.args.len() == 1 => &list.args[0],
        _ => return None,
    };
    match (name.as_str(), argument) {
        ("Option", GenericArgument::Type(syn::Type::FnPtr(function))) => {
            let mut parameters = vec![];
            for input in &function.inputs {
                let name = input.name.as_ref().map_or("_".into(), |(name, _)| name.to_string());
                parameters.push((name, of_type(&input.ty)));
            }
            Some(Type::Callback(Box::new(Signature {
                abi: function.abi.as_ref()?.name.as_ref()?.value(),
                parameters,
                is_variadic: function.variadic.is_some(),
                result: result(&function.output),
            })))
        }
        // Every record here is `Copy`, so a union needs no wrapper around one.
        ("ManuallyDrop", GenericArgument::Type(inner)) => Some(of_type(inner)),
        (_, GenericArgument::Type(inner))
            if ["__BindgenBitfieldUnit", "__IncompleteArrayField"].contains(&name.as_str())
                || name.starts_with("__BindgenOpaqueArray") =>
        {
            Some(Type::Helper { name, of: Box::new(of_type(inner)) })
        }
        _ => None,
    }
}
