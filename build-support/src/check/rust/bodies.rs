//! Finds the declarations for C that stand inside an item: in a function's body, a `const _` or any other block.

use super::conditions::alternatives;
use super::syntax::{is_exported, may_declare_for_c};
use syn::visit::{self, Visit};
use syn::{Attribute, ImplItem, Item, Stmt};

pub struct Nested {
    pub item: Item,
    /// The attributes of everything around it.
    pub attributes: Vec<Attribute>,
    /// The types, constants and imports of the blocks around it.
    pub scope: Vec<Item>,
}

pub fn nested_in(item: &Item) -> Vec<Nested> {
    let mut finder = Finder::default();
    visit::visit_item(&mut finder, item);
    finder.found
}

#[derive(Default)]
struct Finder<'a> {
    attributes: Vec<&'a Attribute>,
    scope: Vec<&'a Item>,
    found: Vec<Nested>,
}

impl Finder<'_> {
    /// syn visits a node's attributes first, so they stay on the list while its contents are visited.
    fn within(&mut self, visit: impl FnOnce(&mut Self)) {
        let (attributes, scope) = (self.attributes.len(), self.scope.len());
        visit(self);
        self.attributes.truncate(attributes);
        self.scope.truncate(scope);
    }

    fn add(&mut self, item: Item) {
        let attributes = self.attributes.iter().copied().cloned().collect();
        self.found.push(Nested { item, attributes, scope: self.scope.iter().copied().cloned().collect() });
    }
}

impl<'a> Visit<'a> for Finder<'a> {
    fn visit_attribute(&mut self, attribute: &'a Attribute) {
        self.attributes.push(attribute);
    }

    fn visit_item(&mut self, item: &'a Item) {
        let exports = |attributes| alternatives(attributes).iter().any(|attributes| is_exported(attributes));
        let is_for_c = match item {
            Item::ForeignMod(_) => true,
            Item::Fn(function) => exports(&function.attrs),
            Item::Static(variable) => exports(&variable.attrs),
            Item::Impl(block) => {
                block.items.iter().any(|item| matches!(item, ImplItem::Fn(method) if exports(&method.attrs)))
            }
            Item::Macro(call) => call.ident.is_none() && may_declare_for_c(&call.mac),
            _ => false,
        };
        if is_for_c { self.add(item.clone()) } else { self.within(|finder| visit::visit_item(finder, item)) }
    }

    fn visit_item_mod(&mut self, module: &'a syn::ItemMod) {
        self.scope
            .extend(module.content.iter().flat_map(|(_, items)| items).filter(|item| is_nameable(item)));
        visit::visit_item_mod(self, module);
    }

    fn visit_block(&mut self, block: &'a syn::Block) {
        self.within(|finder| {
            let items = block
                .stmts
                .iter()
                .filter_map(|stmt| if let Stmt::Item(item) = stmt { Some(item) } else { None });
            finder.scope.extend(items.filter(|item| is_nameable(item)));
            block.stmts.iter().for_each(|stmt| finder.within(|finder| finder.visit_stmt(stmt)));
        });
    }

    fn visit_macro(&mut self, call: &'a syn::Macro) {
        if !call.path.is_ident("macro_rules") && may_declare_for_c(call) {
            let path = &call.path;
            self.add(syn::parse_quote!(#path!();));
        }
    }

    fn visit_expr(&mut self, expression: &'a syn::Expr) {
        self.within(|finder| visit::visit_expr(finder, expression));
    }

    fn visit_arm(&mut self, arm: &'a syn::Arm) {
        self.within(|finder| visit::visit_arm(finder, arm));
    }

    fn visit_fn_arg(&mut self, _: &'a syn::FnArg) {}

    fn visit_impl_item(&mut self, item: &'a ImplItem) {
        self.within(|finder| visit::visit_impl_item(finder, item));
    }

    fn visit_trait_item(&mut self, item: &'a syn::TraitItem) {
        self.within(|finder| visit::visit_trait_item(finder, item));
    }
}

fn is_nameable(item: &Item) -> bool {
    matches!(
        item,
        Item::Use(_) | Item::Type(_) | Item::Const(_) | Item::Struct(_) | Item::Union(_) | Item::Enum(_)
    )
}
