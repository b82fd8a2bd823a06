//! Lists what a Rust file declares for C, from its syntax. Types stay text, for rustc to resolve.

use super::forms;
use crate::error::{Result, error};
use crate::files;
use quote::ToTokens;
use std::path::Path;
use syn::visit::Visit;
use syn::{
    Attribute, Expr, ExprLit, Fields, ForeignItem, ImplItem, Item, Lit, Meta, Signature, Type, UseTree,
};

#[derive(Default)]
pub struct Module {
    pub name: String,
    pub cfg: String,
    /// Whether the test can import from it. What it cannot reach is declared again in `copies`.
    pub is_reachable: bool,
    pub copies: String,
    pub declarations: Vec<Declaration>,
    pub children: Vec<Module>,
}

#[derive(Clone)]
pub struct Declaration {
    pub name: String,
    /// Its `#[cfg]` attributes.
    pub cfg: String,
    pub kind: Kind,
    /// The paths of the types that it uses.
    pub mentions: Vec<String>,
}

#[derive(Clone)]
pub enum Kind {
    /// The type of a pointer to it, and its symbol unless Rust has its body.
    Function {
        signature: String,
        symbol: Option<String>,
        is_variadic: bool,
    },
    Kernel {
        signature: String,
        symbol: String,
    },
    Variable {
        of_type: String,
        symbol: String,
        is_mutable: bool,
    },
    /// Its name may be a path, as in `Mode::Fast`.
    Constant,
    Alias,
    Record {
        fields: Vec<Field>,
        is_union: bool,
    },
    Opaque,
    /// Each variant's name and `#[cfg]` attributes.
    Enum(Vec<(String, String)>),
    Newtype {
        inner: String,
        is_signed: Option<bool>,
    },
    /// The setter of a bit field of this record.
    BitField {
        record: String,
        of_type: String,
    },
    /// The methods that reach a member of an anonymous union.
    Accessor {
        record: String,
        path: String,
        of_type: String,
    },
    /// `pub use` of this path.
    Import(String),
    RustOnly(&'static str),
    Unchecked(&'static str),
}

#[derive(Clone)]
pub struct Field {
    pub name: String,
    pub cfg: String,
    pub of_type: String,
}

pub fn text(syntax: &dyn ToTokens) -> String {
    syntax.to_token_stream().to_string()
}

pub fn read(file: &Path, is_generated: bool) -> Result<Module> {
    let syntax = syn::parse_file(&files::read(file)?)
        .map_err(|cause| error!("{} is not valid Rust: {cause}", file.display()))?;
    let mut module = Module { is_reachable: true, cfg: cfg(&syntax.attrs), ..Module::default() };
    syntax.items.iter().for_each(|item| module.add(item, is_generated));
    Ok(module)
}

fn cfg(attributes: &[Attribute]) -> String {
    let conditions = attributes.iter().filter(|attribute| attribute.path().is_ident("cfg"));
    conditions.map(|attribute| format!("#[{}] ", text(&attribute.meta))).collect()
}

/// Whether an attribute of this name has this word in it.
fn has(attributes: &[Attribute], name: &str, wanted: &dyn Fn(&str) -> bool) -> bool {
    let named = attributes.iter().filter(|attribute| attribute.path().is_ident(name));
    named
        .into_iter()
        .any(|attribute| text(&attribute.meta).split(|c: char| !c.is_alphanumeric() && c != '_').any(wanted))
}

/// The symbol that the attribute `key` gives, or else the item's own name.
pub fn symbol(attributes: &[Attribute], key: &str, name: &syn::Ident) -> Option<String> {
    if has(attributes, "cfg_attr", &|word| word == key) {
        return None;
    }
    let mut metas = attributes.iter().map(|attribute| match attribute.path().is_ident("unsafe") {
        true => attribute.parse_args().unwrap_or(attribute.meta.clone()),
        false => attribute.meta.clone(),
    });
    match metas.find(|meta| meta.path().is_ident(key)) {
        None => Some(name.to_string().trim_start_matches("r#").into()),
        // LLVM takes the first byte as an order to leave the rest as it is.
        Some(Meta::NameValue(syn::MetaNameValue {
            value: Expr::Lit(ExprLit { lit: Lit::Str(literal), .. }),
            ..
        })) => Some(literal.value().trim_start_matches('\u{1}').into()),
        Some(_) => None,
    }
}

const COMPUTED_SYMBOL: Kind = Kind::Unchecked("its symbol is not a plain string");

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

fn is_private(visibility: &syn::Visibility) -> bool {
    !["pub", "pub (crate)"].contains(&text(visibility).as_str())
}

/// Finds the types that an item uses, and the `extern` blocks in its body.
#[derive(Default)]
pub struct Uses {
    pub types: Vec<String>,
    foreign: Vec<String>,
}

impl Visit<'_> for Uses {
    fn visit_type_path(&mut self, found: &syn::TypePath) {
        let is_plain =
            found.qself.is_none() && found.path.segments.iter().all(|segment| segment.arguments.is_none());
        // These have no size to ask for.
        let last = found.path.segments.last().map(|segment| segment.ident.to_string()).unwrap_or_default();
        if is_plain && !["Self", "str", "CStr"].contains(&last.as_str()) {
            self.types.push(text(found));
        }
        syn::visit::visit_type_path(self, found);
    }

    fn visit_foreign_item_fn(&mut self, function: &syn::ForeignItemFn) {
        self.foreign.push(function.sig.ident.to_string());
    }
}

pub fn uses(visit: impl FnOnce(&mut Uses)) -> Uses {
    let mut uses = Uses::default();
    visit(&mut uses);
    uses
}

impl Module {
    pub fn declare(
        &mut self,
        name: impl ToString,
        attributes: &[Attribute],
        kind: Kind,
        mentions: Vec<String>,
    ) {
        self.declarations.push(Declaration { name: name.to_string(), cfg: cfg(attributes), kind, mentions });
    }

    fn add(&mut self, item: &Item, is_generated: bool) {
        if !is_generated {
            self.copy_if_hidden(item);
        }
        let generic = Kind::Unchecked("it is generic");
        let is_generic = |generics: &syn::Generics| generics.params.len() > generics.lifetimes().count();
        match item {
            Item::ForeignMod(block) => {
                let first = self.declarations.len();
                block.items.iter().for_each(|item| self.add_foreign(item, &block.abi));
                self.declarations[first..].iter_mut().for_each(|added| added.cfg += &cfg(&block.attrs));
            }
            // bindgen's helper types, such as the storage of bit fields.
            Item::Struct(record) if is_generic(&record.generics) && text(&record.ident).starts_with("__") => {
            }
            Item::Struct(record) if is_generic(&record.generics) => {
                if has(&record.attrs, "repr", &|word| word == "C") {
                    self.declare(&record.ident, &record.attrs, generic, vec![]);
                }
            }
            Item::Struct(record) => self.add_record(&record.ident, &record.attrs, &record.fields, false),
            Item::Union(record) if is_generic(&record.generics) => {
                self.declare(&record.ident, &record.attrs, generic, vec![])
            }
            Item::Union(record) => {
                self.add_record(&record.ident, &record.attrs, &Fields::Named(record.fields.clone()), true)
            }
            Item::Enum(item) if !is_generic(&item.generics) => self.add_enum(item),
            Item::Type(alias) if is_generic(&alias.generics) => {
                self.declare(&alias.ident, &alias.attrs, generic, vec![])
            }
            Item::Type(alias) => self.declare(
                &alias.ident,
                &alias.attrs,
                Kind::Alias,
                uses(|uses| uses.visit_type(&alias.ty)).types,
            ),
            Item::Const(constant) if constant.ident != "_" => self.declare(
                &constant.ident,
                &constant.attrs,
                Kind::Constant,
                uses(|uses| uses.visit_type(&constant.ty)).types,
            ),
            Item::Fn(function) => self.add_function(function, is_generated),
            Item::Static(variable) if is_exported(&variable.attrs) => {
                let is_mutable = matches!(variable.mutability, syn::StaticMutability::Mut(_));
                self.add_variable(&variable.ident, &variable.attrs, "export_name", &variable.ty, is_mutable);
            }
            Item::Impl(block) => self.add_impl(block),
            Item::Use(import) if !is_private(&import.vis) => {
                self.add_imports(&import.tree, "", &import.attrs)
            }
            Item::Macro(call) if call.ident.is_none() => {
                if !(is_generated && forms::add(self, &call.mac).is_ok()) {
                    let name = text(&call.mac.path).replace(' ', "") + "!";
                    self.declare(
                        name,
                        &call.attrs,
                        Kind::Unchecked("what a macro declares cannot be seen"),
                        vec![],
                    );
                }
            }
            Item::Mod(syn::ItemMod { ident, attrs, vis, content: Some((_, items)), .. }) => {
                let is_reachable = self.is_reachable && !is_private(vis);
                let mut child =
                    Module { name: ident.to_string(), cfg: cfg(attrs), is_reachable, ..Module::default() };
                // A module of tests declares nothing for C, and may hold this check.
                if child.cfg.replace(' ', "") != "#[cfg(test)]" {
                    items.iter().for_each(|item| child.add(item, is_generated));
                    self.children.push(child);
                }
            }
            Item::Verbatim(_) => {
                self.declare(text(item), &[], Kind::Unchecked("its syntax is not known"), vec![])
            }
            _ => {}
        }
    }

    /// The test stands outside the module, so it needs the module's imports and its own copy of what is private.
    fn copy_if_hidden(&mut self, item: &Item) {
        let mut item = item.clone();
        let has_private = |fields: &mut dyn Iterator<Item = &syn::Field>| {
            fields.filter(|field| is_private(&field.vis)).count() > 0
        };
        let (attributes, is_hidden, type_name) = match &mut item {
            Item::Use(import) => (&mut import.attrs, is_private(&import.vis), None),
            Item::Type(alias) => (&mut alias.attrs, is_private(&alias.vis), None),
            Item::Const(constant) if constant.ident != "_" => {
                (&mut constant.attrs, is_private(&constant.vis), None)
            }
            Item::Fn(function) if function.sig.constness.is_some() => {
                (&mut function.attrs, is_private(&function.vis), None)
            }
            Item::Enum(item) => {
                item.variants
                    .iter_mut()
                    .for_each(|variant| variant.attrs.retain(|attribute| attribute.path().is_ident("cfg")));
                (
                    &mut item.attrs,
                    is_private(&item.vis),
                    item.generics.params.is_empty().then_some(&item.ident),
                )
            }
            Item::Struct(record) => {
                let is_hidden = is_private(&record.vis) || has_private(&mut record.fields.iter());
                record
                    .fields
                    .iter_mut()
                    .for_each(|field| field.attrs.retain(|attribute| attribute.path().is_ident("cfg")));
                (&mut record.attrs, is_hidden, record.generics.params.is_empty().then_some(&record.ident))
            }
            Item::Union(record) => {
                let is_hidden = is_private(&record.vis) || has_private(&mut record.fields.named.iter());
                (&mut record.attrs, is_hidden, record.generics.params.is_empty().then_some(&record.ident))
            }
            _ => return,
        };
        if self.is_reachable && !is_hidden {
            return;
        }
        // A union's members must be `Copy`. Other derives could need what the copies lack.
        let copy = if type_name.is_some() && has(attributes, "derive", &|word| word == "Copy") {
            "#[derive(Clone, Copy)] "
        } else {
            ""
        };
        let shapes_it =
            |attribute: &Attribute| ["cfg", "repr"].iter().any(|name| attribute.path().is_ident(name));
        attributes.retain(|attribute| {
            shapes_it(attribute) || has(std::slice::from_ref(attribute), "cfg_attr", &|word| word == "repr")
        });
        self.copies += &format!("{copy}{}\n", text(&item));
    }

    fn add_foreign(&mut self, item: &ForeignItem, abi: &syn::Abi) {
        match item {
            ForeignItem::Fn(syn::ForeignItemFn { attrs, sig, .. }) => {
                self.add_signature(attrs, sig, abi, "link_name")
            }
            ForeignItem::Static(variable) => {
                let is_mutable = matches!(variable.mutability, syn::StaticMutability::Mut(_));
                self.add_variable(&variable.ident, &variable.attrs, "link_name", &variable.ty, is_mutable);
            }
            ForeignItem::Macro(call) => {
                let name = text(&call.mac.path).replace(' ', "") + "!";
                self.declare(
                    name,
                    &call.attrs,
                    Kind::Unchecked("what a macro declares cannot be seen"),
                    vec![],
                );
            }
            other => self.declare(text(other), &[], Kind::Unchecked("its syntax is not known"), vec![]),
        }
    }

    /// `key` is the attribute that would give it another symbol.
    pub fn add_signature(
        &mut self,
        attributes: &[Attribute],
        signature: &Signature,
        abi: &dyn ToTokens,
        key: &str,
    ) {
        let kind =
            symbol(attributes, key, &signature.ident).map_or(COMPUTED_SYMBOL, |symbol| Kind::Function {
                signature: pointer_to(signature, abi),
                symbol: Some(symbol),
                is_variadic: signature.variadic.is_some(),
            });
        self.declare(&signature.ident, attributes, kind, uses(|uses| uses.visit_signature(signature)).types);
    }

    pub fn add_variable(
        &mut self,
        name: &syn::Ident,
        attributes: &[Attribute],
        key: &str,
        of_type: &Type,
        is_mutable: bool,
    ) {
        let kind = symbol(attributes, key, name).map_or(COMPUTED_SYMBOL, |symbol| Kind::Variable {
            of_type: text(of_type),
            symbol,
            is_mutable,
        });
        self.declare(name, attributes, kind, uses(|uses| uses.visit_type(of_type)).types);
    }

    fn add_function(&mut self, function: &syn::ItemFn, is_generated: bool) {
        let syn::ItemFn { attrs, sig, block, .. } = function;
        self.add_nested(attrs, uses(|uses| uses.visit_block(block)));
        if is_generated {
            let kind = Kind::Function {
                signature: pointer_to(sig, &quote::quote!(extern "C")),
                symbol: None,
                is_variadic: false,
            };
            self.declare(&sig.ident, attrs, kind, uses(|uses| uses.visit_signature(sig)).types);
        } else if is_exported(attrs) {
            self.add_signature(attrs, sig, &sig.abi, "export_name");
        }
    }

    fn add_nested(&mut self, attributes: &[Attribute], body: Uses) {
        for name in body.foreign {
            self.declare(name, attributes, Kind::Unchecked("it is declared inside a function"), vec![]);
        }
    }

    fn add_record(&mut self, name: &syn::Ident, attributes: &[Attribute], fields: &Fields, is_union: bool) {
        let is_empty = |field: &&syn::Field| {
            let of_type = text(&field.ty);
            of_type.contains("PhantomData")
                || of_type.contains("PhantomPinned")
                || ["; 0]", "; 0usize]"].iter().any(|end| of_type.ends_with(end))
        };
        let is_marker = |field: &&syn::Field| {
            is_empty(field) && field.ident.as_ref().is_none_or(|name| text(name).starts_with('_'))
        };
        let held: Vec<_> = fields.iter().filter(|field| !is_marker(field)).collect();
        let is_repr = |wanted: &str| has(attributes, "repr", &|word| word == wanted);
        // `Self` means nothing where the test spells the type.
        let spelled = |field: &syn::Field| {
            format!(" {} ", text(&field.ty)).replace(" Self ", &format!(" {name} ")).trim().to_owned()
        };
        let kind = match held[..] {
            _ if has(attributes, "cfg_attr", &|word| word == "repr") => {
                Kind::Unchecked("its `repr` depends on a `cfg_attr`")
            }
            [] if is_repr("C") || is_repr("transparent") => Kind::Opaque,
            [inner] if is_repr("transparent") || (is_repr("C") && inner.ident.is_none()) => {
                Kind::Newtype { inner: spelled(inner), is_signed: None }
            }
            _ if !is_repr("C") => Kind::RustOnly("it lacks `#[repr(C)]`"),
            _ if matches!(fields, Fields::Unnamed(_)) => Kind::Unchecked("its fields have no names"),
            _ => {
                let field = |field: &&syn::Field| Field {
                    name: text(&field.ident),
                    cfg: cfg(&field.attrs),
                    of_type: spelled(field),
                };
                Kind::Record { fields: held.iter().map(field).collect(), is_union }
            }
        };
        let is_for_c = !matches!(kind, Kind::RustOnly(_));
        let mentions =
            uses(|uses| held.iter().filter(|_| is_for_c).for_each(|field| uses.visit_type(&field.ty))).types;
        self.declare(name, attributes, kind, mentions);
    }

    fn add_enum(&mut self, item: &syn::ItemEnum) {
        let kind = match item.variants.iter().all(|variant| variant.fields.is_empty()) {
            _ if item.variants.is_empty() => Kind::Opaque,
            _ if !item.attrs.iter().any(|attribute| attribute.path().is_ident("repr")) => {
                Kind::RustOnly("it lacks a `#[repr]`")
            }
            false => Kind::Unchecked("its variants have fields"),
            true => Kind::Enum(
                item.variants.iter().map(|variant| (text(&variant.ident), cfg(&variant.attrs))).collect(),
            ),
        };
        self.declare(&item.ident, &item.attrs, kind, vec![]);
    }

    /// Enumerators as associated constants, and the methods that bindgen gives a bit field.
    fn add_impl(&mut self, block: &syn::ItemImpl) {
        self.add_nested(&block.attrs, uses(|uses| uses.visit_item_impl(block)));
        let owner = text(&block.self_ty);
        let kind = self
            .declarations
            .iter()
            .find(|declaration| declaration.name == owner)
            .map(|found| found.kind.clone());
        for item in block.items.iter().filter(|_| block.trait_.is_none()) {
            match (item, &kind) {
                (ImplItem::Const(constant), Some(Kind::Newtype { .. }))
                    if [&owner, "Self"].contains(&text(&constant.ty).as_str()) =>
                {
                    if self.copies.contains(&format!("struct {owner} ")) {
                        self.copies +=
                            &format!("{} impl {owner} {{ {} }}\n", cfg(&block.attrs), text(constant));
                    }
                    let attributes = [&block.attrs[..], &constant.attrs].concat();
                    self.declare(format!("{owner}::{}", constant.ident), &attributes, Kind::Constant, vec![]);
                }
                (ImplItem::Fn(method), Some(Kind::Record { .. }))
                    if text(&method.block).contains("self . _bitfield_") =>
                {
                    if let (Some(name), Some(syn::FnArg::Typed(value))) =
                        (text(&method.sig.ident).strip_prefix("set_"), method.sig.inputs.last())
                    {
                        self.declare(
                            name,
                            &block.attrs,
                            Kind::BitField { record: owner.clone(), of_type: text(&value.ty) },
                            vec![],
                        );
                    }
                }
                _ => {}
            }
        }
    }

    fn add_imports(&mut self, tree: &UseTree, prefix: &str, attributes: &[Attribute]) {
        match tree {
            UseTree::Path(path) => {
                self.add_imports(&path.tree, &format!("{prefix}{}::", path.ident), attributes)
            }
            UseTree::Group(group) => {
                group.items.iter().for_each(|tree| self.add_imports(tree, prefix, attributes))
            }
            UseTree::Name(name) => {
                self.declare(&name.ident, attributes, Kind::Import(format!("{prefix}{}", name.ident)), vec![])
            }
            UseTree::Rename(alias) => self.declare(
                &alias.rename,
                attributes,
                Kind::Import(format!("{prefix}{}", alias.ident)),
                vec![],
            ),
            UseTree::Glob(_) => {}
        }
    }
}

fn is_exported(attributes: &[Attribute]) -> bool {
    ["no_mangle", "export_name"]
        .iter()
        .any(|key| has(attributes, key, &|_| true) || has(attributes, "unsafe", &|word| word == *key))
}
