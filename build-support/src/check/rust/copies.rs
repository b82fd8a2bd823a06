//! What the test declares again, because it cannot reach the original or a test build has another.

use super::conditions::differs_in_tests;
use super::declarations::{Construct, Copied, Module};
use super::syntax::{attributes_of, cfg, has, is_private, text, uses};
use super::types::is_bit_field_method;
use std::collections::{HashMap, HashSet};
use syn::visit::Visit;
use syn::visit_mut::VisitMut;
use syn::{Attribute, ImplItem, Item, UseTree};

/// Leaves only the attributes that shape an item. Others could need what the copies lack.
struct Bare;

impl VisitMut for Bare {
    fn visit_attributes_mut(&mut self, attributes: &mut Vec<Attribute>) {
        // A union's members must be `Copy`.
        let is_copy = has(attributes, "derive", &|word| word == "Copy");
        attributes.retain(|attribute| {
            ["cfg", "repr"].iter().any(|name| attribute.path().is_ident(name))
                || has(std::slice::from_ref(attribute), "cfg_attr", &|word| word == "repr")
        });
        attributes.extend(is_copy.then(|| syn::parse_quote!(#[derive(Clone, Copy)])));
    }
}

/// The name of an item that can be copied, and whether it or a part of it is private.
fn name_and_privacy(item: &Item) -> Option<(String, bool)> {
    let any_private = |fields: &mut dyn Iterator<Item = &syn::Field>| {
        fields.filter(|field| is_private(&field.vis)).count() > 0
    };
    let (name, visibility, has_private_part) = match item {
        Item::Type(alias) => (&alias.ident, &alias.vis, false),
        Item::Const(constant) if constant.ident != "_" => (&constant.ident, &constant.vis, false),
        Item::Fn(function) if function.sig.constness.is_some() => (&function.sig.ident, &function.vis, false),
        Item::Enum(item) => (&item.ident, &item.vis, false),
        Item::Struct(record) => (&record.ident, &record.vis, any_private(&mut record.fields.iter())),
        Item::Union(record) => (&record.ident, &record.vis, any_private(&mut record.fields.named.iter())),
        Item::ExternCrate(import) => {
            (import.rename.as_ref().map_or(&import.ident, |(_, name)| name), &import.vis, false)
        }
        _ => return None,
    };
    Some((name.to_string(), is_private(visibility) || has_private_part))
}

impl Module {
    /// The test stands outside the module, so it needs the module's imports and its own copy of what is private.
    pub fn copy_what_is_hidden<'a>(&mut self, items: impl Iterator<Item = &'a Item> + Clone) {
        let is_conditional = |item: &Item| match item {
            Item::Struct(_) | Item::Union(_) | Item::Enum(_) => differs_in_tests(&text(item)),
            Item::Type(_) | Item::Const(_) | Item::Use(_) => differs_in_tests(&cfg(attributes_of(item))),
            _ => false,
        };
        // In a test build, any item here may be made of one that differs.
        let copies_all = !self.is_reachable || items.clone().any(is_conditional);
        let named = items.clone().filter_map(|item| Some((item, name_and_privacy(item)?)));
        let (mut copied, mut partly_public) = (HashSet::new(), vec![]);
        for (item, (name, _)) in named.filter(|(_, (_, is_private))| copies_all || *is_private) {
            self.copy(item.clone(), &name);
            if let Item::Struct(syn::ItemStruct { vis, .. }) | Item::Union(syn::ItemUnion { vis, .. }) = item
            {
                partly_public.push((name.clone(), !copies_all && !is_private(vis)));
            }
            copied.insert(name);
        }
        for (name, is_public) in partly_public {
            *self.copied_records.entry(name).or_insert(true) &= is_public;
        }
        for item in items {
            match item {
                Item::Use(import) if copies_all || is_private(&import.vis) => {
                    let root = if import.leading_colon.is_some() { "::" } else { "" };
                    let start = format!("{}{} use {root}", cfg(&import.attrs), text(&import.vis));
                    self.copy_imports(&import.tree, &start, &[]);
                }
                Item::Impl(block @ syn::ItemImpl { trait_: None, .. }) => self.copy_impl(block, &copied),
                _ => {}
            }
        }
    }

    fn copy(&mut self, mut item: Item, name: &str) {
        Bare.visit_item_mut(&mut item);
        let needs = uses(|uses| uses.visit_item(&item)).names;
        self.copies.push(Copied { name: Some(name.into()), source: text(&item), needs });
    }

    /// A copied type keeps its constants, and the methods of bindgen's bit fields.
    fn copy_impl(&mut self, block: &syn::ItemImpl, copied: &HashSet<String>) {
        let owner = text(&block.self_ty).split(' ').next().unwrap_or_default().to_owned();
        let mut block = block.clone();
        block.items.retain(|item| match item {
            ImplItem::Fn(method) => {
                method.sig.constness.is_some()
                    || is_bit_field_method(method)
                    || owner.starts_with("__Bindgen")
            }
            _ => matches!(item, ImplItem::Const(_)),
        });
        if copied.contains(&owner) && !block.items.is_empty() {
            self.copy(Item::Impl(block), &owner);
        }
    }

    /// Each name is imported on its own, because the test may lack what the others lead to.
    fn copy_imports(&mut self, tree: &UseTree, start: &str, path: &[String]) {
        let (name, last) = match tree {
            UseTree::Path(step) => {
                return self.copy_imports(&step.tree, start, &[path, &[step.ident.to_string()]].concat());
            }
            UseTree::Group(group) => {
                return group.items.iter().for_each(|tree| self.copy_imports(tree, start, path));
            }
            UseTree::Name(name) if name.ident == "self" => (path.last().cloned(), None),
            UseTree::Name(name) => (Some(name.ident.to_string()), None),
            UseTree::Rename(alias) => (Some(alias.rename.to_string()), Some(alias.ident.to_string())),
            UseTree::Glob(_) => (None, None),
        };
        let steps: String = path.iter().map(|step| format!("{step} :: ")).collect();
        let source = format!("{start}{steps}{{{}}};", text(tree));
        self.copies.push(Copied { name, source, needs: path.iter().cloned().chain(last).collect() });
    }

    fn all_modules(&self) -> Vec<&Self> {
        [self].into_iter().chain(self.children.iter().flat_map(Self::all_modules)).collect()
    }

    /// Most of a module is ordinary Rust, and a copy of that may not compile away from its neighbours. So only what the
    /// declarations for C lead to is kept.
    pub fn drop_what_is_unused(&mut self) {
        let (mut needs, mut waiting) = (HashMap::<_, Vec<_>>::new(), vec![]);
        for module in self.all_modules() {
            for copy in &module.copies {
                match &copy.name {
                    Some(name) => needs.entry(name.as_str()).or_default().extend(&copy.needs),
                    None => waiting.extend(copy.needs.iter().map(String::as_str)),
                }
            }
            let values: HashSet<_> = (module.declarations.iter())
                .filter(|found| {
                    !matches!(
                        found.kind,
                        Construct::Function { .. } | Construct::Variable { .. } | Construct::Import(_)
                    )
                })
                .map(|found| found.name.as_str())
                .collect();
            for declaration in module.declarations.iter().filter(|declaration| !declaration.is_incidental) {
                let own = declaration.name.as_str();
                let texts = match &declaration.kind {
                    Construct::Function { signature: of_type, .. } | Construct::Variable { of_type, .. } => {
                        vec![of_type.as_str()]
                    }
                    Construct::Record { fields, .. } => {
                        fields.iter().map(|field| field.of_type.as_str()).chain([own]).collect()
                    }
                    Construct::Generic { parameters, bounds, fields, .. } => fields
                        .iter()
                        .map(|field| field.of_type.as_str())
                        .chain([own, parameters, bounds])
                        .collect(),
                    Construct::Import(path) if !values.contains(path.trim_start_matches("self::")) => vec![],
                    Construct::Unchecked(_) => vec![],
                    Construct::Newtype { inner, .. } | Construct::BitField { of_type: inner, .. } => {
                        vec![inner, own]
                    }
                    _ => vec![own],
                };
                let texts = texts.into_iter().chain(declaration.mentions.iter().map(String::as_str));
                waiting.extend(
                    texts.flat_map(|text| text.split(|c: char| !c.is_alphanumeric() && !"_#".contains(c))),
                );
            }
        }
        let mut used = HashSet::new();
        while let Some(name) = waiting.pop() {
            if !used.contains(name) {
                used.insert(name.to_owned());
                waiting.extend(needs.get(name).into_iter().flatten().map(|name: &&String| name.as_str()));
            }
        }
        self.keep_only(&used);
    }

    fn keep_only(&mut self, used: &HashSet<String>) {
        self.copies.retain(|copy| copy.name.as_ref().is_none_or(|name| used.contains(name)));
        self.declarations
            .retain(|declaration| !declaration.is_incidental || used.contains(&declaration.name));
        self.children.iter_mut().for_each(|child| child.keep_only(used));
    }
}
