//! Reads a Rust file's declarations from its syntax.

use super::declarations::{Construct, Field, Module};
use super::forms;
use super::syntax::{
    Uses, cfg, cpp_name, has, is_exported, is_private, pointer_to, text, uses, without_unaligned,
};
use crate::error::{Result, error};
use crate::files;
use std::path::Path;
use syn::visit::Visit;
use syn::{Attribute, Fields, ForeignItem, ImplItem, Item, UseTree};

pub fn read(file: &Path, is_generated: bool) -> Result<Module> {
    let syntax = syn::parse_file(&files::read(file)?)
        .map_err(|cause| error!("{} is not valid Rust: {cause}", file.display()))?;
    let mut module = Module { is_reachable: true, cfg: cfg(&syntax.attrs), ..Module::default() };
    syntax.items.iter().for_each(|item| module.add(item, is_generated));
    Ok(module)
}

impl Module {
    fn add(&mut self, item: &Item, is_generated: bool) {
        if !is_generated {
            self.copy_if_hidden(item);
        }
        let generic = Construct::Unchecked("it is generic");
        let is_generic = |generics: &syn::Generics| generics.params.len() > generics.lifetimes().count();
        let is_repr_c = |attributes| has(attributes, "repr", &|word| word == "C");
        match item {
            Item::ForeignMod(block) => {
                let first = self.declarations.len();
                block.items.iter().for_each(|item| self.add_foreign(item, &block.abi));
                self.declarations[first..].iter_mut().for_each(|added| added.cfg += &cfg(&block.attrs));
            }
            // bindgen's helper types, such as the storage of bit fields.
            Item::Struct(record) if is_generic(&record.generics) && text(&record.ident).starts_with("__") => {
            }
            Item::Struct(record) if is_generic(&record.generics) && is_repr_c(&record.attrs) => {
                self.declare(&record.ident, &record.attrs, generic, vec![])
            }
            Item::Struct(record) if is_generic(&record.generics) => {}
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
                Construct::Alias,
                uses(|uses| uses.visit_type(&alias.ty)).types,
            ),
            Item::Const(constant) if constant.ident != "_" => self.declare(
                &constant.ident,
                &constant.attrs,
                Construct::Constant,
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
            Item::Macro(call)
                if call.ident.is_some() || (is_generated && forms::add(self, &call.mac).is_ok()) => {}
            Item::Macro(call) => self.add_macro(&call.mac, &call.attrs),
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
                self.declare(text(item), &[], Construct::Unchecked("its syntax is not known"), vec![])
            }
            _ => {}
        }
    }

    fn add_macro(&mut self, call: &syn::Macro, attributes: &[Attribute]) {
        let name = text(&call.path).replace(' ', "") + "!";
        self.declare(name, attributes, Construct::Unchecked("what a macro declares cannot be seen"), vec![]);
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
            ForeignItem::Macro(call) => self.add_macro(&call.mac, &call.attrs),
            other => self.declare(text(other), &[], Construct::Unchecked("its syntax is not known"), vec![]),
        }
    }

    fn add_function(&mut self, function: &syn::ItemFn, is_generated: bool) {
        let syn::ItemFn { attrs, sig, block, .. } = function;
        self.add_nested(attrs, uses(|uses| uses.visit_block(block)));
        if is_generated {
            let kind = Construct::Function {
                signature: pointer_to(sig, &quote::quote!(extern "C")),
                symbol: None,
                is_variadic: false,
                is_constructor: sig.constness.is_some(),
            };
            self.declare(&sig.ident, attrs, kind, uses(|uses| uses.visit_signature(sig)).types);
        } else if is_exported(attrs) {
            self.add_signature(attrs, sig, &sig.abi, "export_name");
        }
    }

    fn add_nested(&mut self, attributes: &[Attribute], body: Uses) {
        for name in body.foreign {
            self.declare(name, attributes, Construct::Unchecked("it is declared inside a function"), vec![]);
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
            format!(" {} ", without_unaligned(&field.ty))
                .replace(" Self ", &format!(" {name} "))
                .trim()
                .to_owned()
        };
        let kind = match held[..] {
            _ if has(attributes, "cfg_attr", &|word| word == "repr") => {
                Construct::Unchecked("its `repr` depends on a `cfg_attr`")
            }
            [] if is_repr("C") || is_repr("transparent") => Construct::Opaque,
            [inner] if is_repr("transparent") || (is_repr("C") && inner.ident.is_none()) => {
                Construct::Newtype { inner: spelled(inner), is_signed: None }
            }
            _ if !is_repr("C") => Construct::RustOnly("it lacks `#[repr(C)]`"),
            _ if matches!(fields, Fields::Unnamed(_)) => Construct::Unchecked("its fields have no names"),
            _ => {
                let field = |field: &&syn::Field| Field {
                    name: text(&field.ident),
                    cfg: cfg(&field.attrs),
                    of_type: spelled(field),
                    cpp_name: cpp_name(&field.attrs),
                    is_unaligned: without_unaligned(&field.ty) != text(&field.ty),
                };
                Construct::Record { fields: held.iter().map(field).collect(), is_union }
            }
        };
        let is_for_c = !matches!(kind, Construct::RustOnly(_));
        let mentions =
            uses(|uses| held.iter().filter(|_| is_for_c).for_each(|field| uses.visit_type(&field.ty))).types;
        self.declare(name, attributes, kind, mentions);
    }

    fn add_enum(&mut self, item: &syn::ItemEnum) {
        let kind = match item.variants.iter().all(|variant| variant.fields.is_empty()) {
            _ if item.variants.is_empty() => Construct::Opaque,
            _ if !item.attrs.iter().any(|attribute| attribute.path().is_ident("repr")) => {
                Construct::RustOnly("it lacks a `#[repr]`")
            }
            false => Construct::Unchecked("its variants have fields"),
            true => Construct::Enum(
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
                (ImplItem::Const(constant), Some(Construct::Newtype { .. }))
                    if [&owner, "Self"].contains(&text(&constant.ty).as_str()) =>
                {
                    if self.copied_records.contains_key(&owner) {
                        self.copies +=
                            &format!("{} impl {owner} {{ {} }}\n", cfg(&block.attrs), text(constant));
                    }
                    let attributes = [&block.attrs[..], &constant.attrs].concat();
                    self.declare(
                        format!("{owner}::{}", constant.ident),
                        &attributes,
                        Construct::Constant,
                        vec![],
                    );
                }
                (ImplItem::Fn(method), Some(Construct::Record { .. }))
                    if uses(|uses| uses.visit_block(&method.block))
                        .fields
                        .iter()
                        .any(|field| field.starts_with("_bitfield_")) =>
                {
                    if let (Some(name), Some(syn::FnArg::Typed(value))) =
                        (text(&method.sig.ident).strip_prefix("set_"), method.sig.inputs.last())
                    {
                        self.declare(
                            name,
                            &block.attrs,
                            Construct::BitField {
                                record: owner.clone(),
                                of_type: text(&value.ty),
                                raw_setter: None,
                            },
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
            UseTree::Name(name) => self.declare(
                &name.ident,
                attributes,
                Construct::Import(format!("{prefix}{}", name.ident)),
                vec![],
            ),
            UseTree::Rename(alias) => self.declare(
                &alias.rename,
                attributes,
                Construct::Import(format!("{prefix}{}", alias.ident)),
                vec![],
            ),
            UseTree::Glob(_) => {}
        }
    }
}
